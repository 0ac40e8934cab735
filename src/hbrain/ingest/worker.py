"""Run a space's jobs on a background thread."""

import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from queue import SimpleQueue

from hbrain.ingest.lease import lease, release_the_dead
from hbrain.ingest.stages import Stages
from hbrain.store import jobs
from hbrain.store.database import failing_clearly
from hbrain.store.jobs import Job, State
from hbrain.store.space import Space

_JOBS_AT_ONCE = 64
_POLL_SECONDS = 0.1


class Worker:
    def __init__(self, space: Space, stages: Stages, purge_index: Callable[[], None]) -> None:
        self._space, self._stages, self._purge_index = space, stages, purge_index
        self._thread = ThreadPoolExecutor(1, thread_name_prefix="hbrain-worker")
        self._stopping = threading.Event()

    def drain(self, awaited: Sequence[str] = ()) -> Future[None]:
        """Do all the work that is free, a killed run's too, and wait for these documents if others hold them."""
        return self._thread.submit(self._drain, awaited)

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
        self._space.database.scrub()
        with self._space.writing() as tx:
            jobs.finish(tx, due)

    def _drain(self, awaited: Sequence[str]) -> None:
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
            finally:
                abandoned.set()
            storing.result()

    def _claims(self, state: State, owner: str) -> Iterator[list[Job]]:
        while not self._stopping.is_set():
            with self._space.writing() as tx:
                claimed = jobs.claim(tx, state, owner, _JOBS_AT_ONCE)
            if not claimed:
                return
            if claimed[0].attempts >= jobs.MAX_ATTEMPTS:
                self._stages.fail(claimed[0], owner, f"the process died {jobs.MAX_ATTEMPTS} times while working on it")
            else:
                yield claimed
