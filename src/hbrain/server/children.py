"""The server's child processes: what they share, and the one that does the jobs."""

import gc
import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager

from hbrain.ingest.rounds import Rounds
from hbrain.server.problems import log
from hbrain.server.served import ServedMemory
from hbrain.settings import Settings
from hbrain.store.database import Database

SPAWN = multiprocessing.get_context("spawn")
"""A fork would copy locks that other threads hold."""

_NICENESS = 5
_CONSOLIDATION_SECONDS = 3600
_LOOK_SECONDS, _GRACE_SECONDS = 2, 5


def tune_interpreter() -> None:
    # A search lets go of the GIL hundreds of times, and by default waits 5 ms each time for a busy thread to yield it.
    sys.setswitchinterval(0.0005)
    gc.set_threshold(50_000)


def follow_parent() -> None:
    """Leave Ctrl-C to the server, and end at once if it is killed."""

    def watch() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    tune_interpreter()
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=watch, name="hbrain-parent", daemon=True).start()


@contextmanager
def own_worker(settings: Settings) -> Iterator[None]:
    """Keep a worker running at a lower priority. Reading uploads in the server's process would hold up its searches."""
    ended = threading.Event()

    def supervise() -> None:
        while not ended.is_set():
            (worker := SPAWN.Process(target=_work, args=(settings,), name="hbrain-worker")).start()
            while not ended.wait(_LOOK_SECONDS) and worker.is_alive():
                pass
            if not ended.is_set():
                log.warning("The worker process has died, and another takes its place")
            worker.terminate()
            worker.join(_GRACE_SECONDS)
            worker.kill()  # what it had not finished stays queued

    (supervisor := threading.Thread(target=supervise, name="hbrain-supervisor")).start()
    try:
        yield
    finally:
        ended.set()
        supervisor.join()


def _work(settings: Settings) -> None:
    if hasattr(os, "nice"):
        os.nice(_NICENESS)
    follow_parent()
    signal.signal(signal.SIGTERM, lambda *_: sys.exit())
    with closing(Database(settings.store)) as database:
        rounds = Rounds(
            database, lambda name: ServedMemory(space=name, settings=settings), period=_CONSOLIDATION_SECONDS
        )
        rounds.run(threading.Event())
