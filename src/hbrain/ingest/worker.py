"""Run a space's jobs on a background thread."""

import math
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from queue import SimpleQueue

from hbrain.ingest.lease import lease, release_the_dead
from hbrain.ingest.stages import Stages
from hbrain.providers.llm import SpendingCapError
from hbrain.store import jobs
from hbrain.store.failures import failing_clearly
from hbrain.store.jobs import Job, State
from hbrain.store.space import Space

_JOBS_AT_ONCE = 64
_POLL_SECONDS = 0.1


class Worker:
    def __init__(self, space: Space, stages: Stages, purge_index: Callable[[], None]) -> None:
        self._space, self._stages, self._purge_index = space, stages, purge_index
        self._thread = ThreadPoolExecutor(1, thread_name_prefix="hbrain-worker")
        self._stopping = threading.Event()
        self._deadline = math.inf

    def drain(self, awaited: Sequence[str] = (), seconds: float = math.inf) -> Future[None]:
        """Do the work that is free, a killed run's too, and wait for these documents if others hold them.

        After `seconds`, it takes no more.
        """
        return self._thread.submit(self._drain, awaited, seconds)

    def then(self, task: Callable[[], None]) -> Future[None]:
        """Run a task after the work that has been asked for so far."""
        return self._thread.submit(task)

    def close(self, *, finish: bool) -> None:
        """End the thread. What it does not finish stays queued."""
        if not finish:
            self._stopping.set()
        self._thread.shutdown(cancel_futures=not finish)

    def scrub(self) -> None:
        """Erase the bytes of all that has been deleted, if a scrub waits. It is safe to run twice, or at once."""
        with self._space.writing() as tx:
            if not (due := jobs.scrubs(tx)):
                return
            self._space.blobs.keep_only(jobs.blobs_in_use(tx))
        with failing_clearly(self._space.folder):
            self._purge_index()
        self._space.database.scrub(tx.space)
        with self._space.writing() as tx:
            jobs.finish(tx, due)

    def _drain(self, awaited: Sequence[str], seconds: float) -> None:
        self._deadline = time.monotonic() + seconds
        while not self._stopping.is_set():
            release_the_dead(self._space)
            with self._space.reading() as tx:
                due = jobs.counts(tx, due=True)
            if "scrub" in due:
                self.scrub()
            if "pending" in due or "searchable" in due:
                self._run_stages()
            with self._space.reading() as tx:
                if all(job.state == "failed" for job in jobs.by_document(tx, awaited).values()):
                    return
            self._stopping.wait(_POLL_SECONDS)

    def _run_stages(self) -> None:
        """The embedder works outside the GIL, so one thread stores documents while this one reads them."""
        stored: SimpleQueue[bool] = SimpleQueue()
        abandoned = threading.Event()

        def store(owner: str) -> None:
            try:
                for claimed in self._claims("pending", owner):
                    self._stages.store(claimed, owner)
                    stored.put(True)
                    if abandoned.is_set():
                        return
            finally:
                stored.put(False)

        with lease(self._space) as owner, ThreadPoolExecutor(1, thread_name_prefix="hbrain-store") as second:
            storing, more = second.submit(store, owner), True
            try:
                while more:
                    more = stored.get()
                    for claimed in self._claims("searchable", owner):
                        self._stages.understand(claimed, owner)
            except SpendingCapError:
                storing.result()  # making text searchable costs no tokens
                raise
            finally:
                abandoned.set()
            storing.result()

    def _claims(self, state: State, owner: str) -> Iterator[list[Job]]:
        while not self._stopping.is_set() and time.monotonic() < self._deadline:
            with self._space.writing() as tx:
                claimed = jobs.claim(tx, state, owner, _JOBS_AT_ONCE)
            if not claimed:
                return
            if claimed[0].attempts >= jobs.MAX_ATTEMPTS:
                self._stages.fail(claimed[0], owner, f"the process died {jobs.MAX_ATTEMPTS} times while working on it")
            else:
                yield claimed
