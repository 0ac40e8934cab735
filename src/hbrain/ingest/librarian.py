"""All the ways in which a space's documents change, from the queueing of the work to its report."""

import os
import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from typing import Protocol

from hbrain.documents import MinerU, Options
from hbrain.domain.library_results import AddEstimate, CancelResult
from hbrain.domain.llm_results import Estimate
from hbrain.domain.results import AddResult, Failure, ForgetResult, ReindexResult
from hbrain.domain.stored import StoredPassage
from hbrain.errors import DocumentError, InputError, NotFoundError
from hbrain.ingest import upkeep
from hbrain.ingest.intake import Intake, outcomes
from hbrain.ingest.lookout import Lookout
from hbrain.ingest.sources import Sources, Stamps, Submission, expanded, is_folder
from hbrain.ingest.stages import Reader, Stages, draft_of
from hbrain.ingest.watching import watch
from hbrain.ingest.worker import Worker
from hbrain.providers.embedder import Embedder
from hbrain.providers.llm import Llm
from hbrain.reading.llm import LlmReader
from hbrain.settings import Settings
from hbrain.settings.files import FileSettings
from hbrain.store import documents
from hbrain.store.ids import path_id, storable
from hbrain.store.space import Space

Paths = Sequence[str | os.PathLike[str]]


class Follower(Protocol):
    """Something that keeps a copy of the space."""

    def maintain(self) -> None: ...

    def purge(self) -> None: ...


class Librarian:
    def __init__(
        self,
        space: Space,
        followers: Sequence[Follower],
        embedder: Embedder,
        reader: Reader,
        settings: Settings,
        llm: Llm | None,
    ) -> None:
        self._space, self._followers, self._embedder, self._reader = space, followers, embedder, reader
        self.options, self._llm = _options(settings.files), llm
        self._worker = Worker(space, Stages(space, embedder, reader, self.options), self._purge)
        self._queue_only = settings.storage.queue_only
        self._lookout = Lookout(space, self._maintain, self._purge) if space.team or self._queue_only else None

    def add(
        self, draw: Callable[[Sources], Iterable[Submission]], *, wait: bool, encoding: str | None = None
    ) -> AddResult:
        sources = Sources(replace(self.options, encoding=encoding))
        return self._take(Intake(self._space, sources), draw(sources), wait=wait)

    def sync(self, paths: Paths, *, wait: bool, encoding: str | None, stamps: Stamps | None = None) -> AddResult:
        """Files that still bear their `stamps` are passed over, and the stamps are then brought up to date."""
        sources = Sources(replace(self.options, encoding=encoding), stamps or {})
        folders = [path_id(path) for path in paths if os.fspath(path) and is_folder(expanded(path))]
        result = self._take(Intake(self._space, sources, folders), sources.paths(paths), wait=wait)
        if stamps is not None:
            stamps.clear()
            stamps.update(sources.stamps)
        return result

    def watch(self, paths: Paths, *, encoding: str | None, stop: threading.Event | None) -> Iterator[AddResult]:
        stamps: Stamps = {}
        watched = [expanded(path).absolute() for path in paths]
        store = self._space.database.folder
        return watch(watched, lambda: self.sync(paths, wait=True, encoding=encoding, stamps=stamps), store, stop)

    def estimate(self, paths: Paths, *, encoding: str | None) -> AddEstimate:
        sources = Sources(replace(self.options, encoding=encoding, mineru=None))  # a dry run sends nothing
        intake = Intake(self._space, sources)

        def drafted() -> Iterator[list[StoredPassage]]:
            for submission in intake.preview(sources.paths(paths)):
                try:
                    yield draft_of(submission, sources.options).passages
                except DocumentError as error:
                    sources.fail(submission.id, str(error))

        if isinstance(self._reader, LlmReader):
            cost = self._reader.estimate(drafted())
        else:
            lengths = list(map(len, drafted()))
            cost = Estimate(documents=len(lengths), passages=sum(lengths))
        unchanged = len(intake.result().unchanged)
        return AddEstimate(**dict(cost), unchanged=unchanged, skipped=sources.skipped, failed=sources.failed)

    def forget(self, names: Paths, *, wait: bool) -> ForgetResult:
        try:
            ids, passages = upkeep.hide(self._space, _named(names, "forget"))
        except NotFoundError:
            self.scrub(wait=wait)  # the name may be that of a `forget` that was killed before its scrub
            raise
        self.scrub(wait=wait)
        return ForgetResult(documents=ids, passages=passages, scrubbed=wait)

    def retry(self, names: Paths, *, wait: bool) -> AddResult:
        ids = upkeep.retry(self._space, list(map(storable, names)))
        self._work(ids, wait=wait)
        if not names:
            self.scrub(wait=wait)
        failed, warnings = outcomes(self._space, ids)
        return AddResult(added=[id for id in ids if id not in failed], failed=list(failed.values()), warnings=warnings)

    def cancel(self, names: Paths) -> CancelResult:
        cancelled = upkeep.cancel(self._space, _named(names, "cancel"))
        self._worker.scrub()
        return cancelled

    def reindex(self) -> ReindexResult:
        embedded = upkeep.embed_again(self._space, self._embedder)
        outdated = upkeep.queue_rereading(self._space, self._reader.name)
        self._begin_run()
        self._worker.drain(outdated).result()
        self._maintain()
        failed, _ = outcomes(self._space, outdated)
        with self._space.reading() as tx:  # an LLM that fails leaves the local reading, which is no upgrade
            for entry in documents.entries_by_id(tx, outdated).values():
                if entry.remark and entry.reader != self._reader.name:
                    failed.setdefault(entry.id, Failure(source=entry.id, reason=entry.remark))
        return ReindexResult(embedded=embedded, reread=len(outdated) - len(failed), failed=list(failed.values()))

    def work(self, seconds: float) -> None:
        """Take a turn at the jobs. A failing LLM gets a new chance in each, but its cap is on the sum of all turns."""
        with self._space.reading() as tx:
            tx.state().require(self._embedder.name)
        if self._llm:
            meter = self._llm.meter
            self._llm.begin_run()
            self._llm.meter = meter
        self._worker.drain(seconds=seconds).result()

    def close(self, *, finish: bool) -> None:
        self._worker.close(finish=finish)
        if self._lookout:
            self._lookout.close()

    def _take(self, intake: Intake, submissions: Iterable[Submission], *, wait: bool) -> AddResult:
        with self._space.reading() as tx:
            tx.state().require(self._embedder.name)
        intake.queue(submissions)
        self._work(intake.awaited, wait=wait)
        return intake.result()

    def scrub(self, *, wait: bool) -> None:
        if wait:
            self._worker.scrub()
        else:
            self._worker.then(self._worker.scrub)

    def _work(self, awaited: Sequence[str], *, wait: bool) -> None:
        if self._queue_only and not wait:
            return
        self._begin_run()
        drained = self._worker.drain(awaited)
        indexed = self._worker.then(self._maintain) if awaited else drained
        if wait:
            drained.result()
            # One document does not wait for the cache: its turn may be the one that folds the tail into the base.
            if len(awaited) > 1:
                indexed.result()

    def _maintain(self) -> None:
        for follower in self._followers:
            follower.maintain()

    def _purge(self) -> None:
        for follower in self._followers:
            follower.purge()

    def _begin_run(self) -> None:
        if self._llm:
            self._worker.then(self._llm.begin_run)


def _named(names: Paths, verb: str) -> list[str]:
    if not names:
        raise InputError(f"Name at least one document to {verb}")
    return list(map(storable, names))


def _options(settings: FileSettings) -> Options:
    remote = settings.mineru
    mineru = MinerU(remote.base_url, remote.api_key.get_secret_value() or None, remote.hosted, remote.timeout)
    return Options(mineru=mineru if remote.configured else None, **settings.model_dump(exclude={"mineru"}))
