"""All the ways in which a space's documents change, from the queueing of the work to its report."""

import os
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from typing import Protocol

from hbrain.documents import Options
from hbrain.domain.results import AddResult, Failure, ForgetResult, ReindexResult
from hbrain.errors import InputError
from hbrain.ingest import upkeep
from hbrain.ingest.intake import Intake
from hbrain.ingest.sources import Sources, Submission
from hbrain.ingest.stages import Reader, Stages
from hbrain.ingest.worker import Worker
from hbrain.providers.embedder import Embedder
from hbrain.providers.llm import Llm
from hbrain.settings import Settings
from hbrain.settings.files import FileSettings
from hbrain.store import jobs
from hbrain.store.ids import storable
from hbrain.store.space import Space


class Follower(Protocol):
    """Something that keeps a copy of the space."""

    def maintain(self) -> None: ...

    def purge(self) -> None: ...


class Librarian:
    def __init__(
        self, space: Space, index: Follower, embedder: Embedder, reader: Reader, settings: Settings, llm: Llm | None
    ) -> None:
        self._space, self._index, self._embedder, self._reader = space, index, embedder, reader
        self._options, self._llm = _options(settings.files), llm
        self._worker = Worker(space, Stages(space, embedder, reader, self._options), index.purge)

    def add(
        self, draw: Callable[[Sources], Iterable[Submission]], *, wait: bool, encoding: str | None = None
    ) -> AddResult:
        with self._space.reading() as tx:
            tx.state().require(self._embedder.name)
        sources = Sources(replace(self._options, encoding=encoding))
        intake = Intake(self._space, sources)
        intake.queue(draw(sources))
        self._work(intake.awaited, wait=wait)
        return intake.result()

    def forget(self, names: Sequence[str | os.PathLike[str]], *, wait: bool) -> ForgetResult:
        if not names:
            raise InputError("Name at least one document to forget")
        ids, passages = upkeep.hide(self._space, [storable(name) for name in names])
        if wait:
            self._worker.scrub()
        else:
            self._worker.then(self._worker.scrub)
        return ForgetResult(documents=ids, passages=passages, scrubbed=wait)

    def reindex(self) -> ReindexResult:
        embedded = upkeep.embed_again(self._space, self._embedder)
        outdated = upkeep.queue_rereading(self._space, self._reader.name)
        self._begin_run()
        self._worker.drain(outdated).result()
        self._index.maintain()
        with self._space.reading() as tx:
            left = jobs.by_document(tx, outdated)
        failed = [Failure(source=id, reason=job.reason) for id, job in left.items() if job.state == "failed"]
        return ReindexResult(embedded=embedded, reread=len(outdated) - len(failed), failed=failed)

    def close(self, *, finish: bool) -> None:
        self._worker.close(finish=finish)

    def _work(self, awaited: Sequence[str], *, wait: bool) -> None:
        self._begin_run()
        drained = self._worker.drain(awaited)
        indexed = self._worker.then(self._index.maintain) if awaited else drained
        if wait:
            drained.result()
            # One document does not wait for the cache: its turn may be the one that folds the tail into the base.
            if len(awaited) > 1:
                indexed.result()

    def _begin_run(self) -> None:
        if self._llm:
            self._worker.then(self._llm.begin_run)


def _options(settings: FileSettings) -> Options:
    return Options()
