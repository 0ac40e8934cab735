"""Add, list and forget documents."""

import threading
from collections.abc import Iterable, Iterator, Mapping

from hbrain.domain.library_results import AddEstimate, CancelResult, JobStatus
from hbrain.domain.results import AddResult, Document, ForgetResult, ReindexResult, Status
from hbrain.errors import InputError, NotFoundError
from hbrain.memory.handle import Handle, PathLike
from hbrain.store import documents, jobs, replies
from hbrain.store.catalogue import catalogue
from hbrain.store.ids import path_id, storable
from hbrain.store.mirror_state import mirror_status


class Library(Handle):
    def add(self, *paths: PathLike, wait: bool = True, sync: bool = False, encoding: str | None = None) -> AddResult:
        """Add files and folders, and finish what an interrupted `add` left. The same path again is an update.

        It returns once all is understood, or without `wait` once all is safely queued. With `sync`, documents also
        follow their files' moves and deletions, except in a folder that is missing, unreadable or empty.
        """
        if sync:
            return self._engine.librarian.sync(paths, wait=wait, encoding=encoding)
        return self._engine.librarian.add(lambda sources: sources.paths(paths), wait=wait, encoding=encoding)

    def watch(
        self, *paths: PathLike, encoding: str | None = None, stop: threading.Event | None = None
    ) -> Iterator[AddResult]:
        """Sync folders now and after each change, until the caller leaves the loop or sets `stop`."""
        return self._engine.librarian.watch(paths, encoding=encoding, stop=stop)

    def estimate(self, *paths: PathLike, encoding: str | None = None) -> AddEstimate:
        """What `add` would read, and what an LLM would be paid for it. Nothing is stored, and nothing is sent."""
        return self._engine.librarian.estimate(paths, encoding=encoding)

    def add_texts(self, texts: Iterable[Mapping[str, object]], *, wait: bool = True) -> AddResult:
        """Add records of Markdown `text`, with optional `id`, `title` and `date`. The same id again is an update."""
        if isinstance(texts, str | bytes | Mapping):
            raise InputError('add_texts takes a list of records, such as [{"text": "..."}]')
        return self._engine.librarian.add(lambda sources: sources.texts(texts), wait=wait)

    def add_bytes(self, data: bytes, name: str, *, wait: bool = True, encoding: str | None = None) -> AddResult:
        """Add a file's content. `name` is its id, and its suffix gives the format."""
        return self._engine.librarian.add(
            lambda sources: sources.data(data, name, id=name), wait=wait, encoding=encoding
        )

    def forget(self, *ids: PathLike, wait: bool = True) -> ForgetResult:
        """Erase documents, by id, by the path that they came from, or by a folder's path that ends in a slash.

        They are hidden at once. With `wait`, it returns when no byte of them is left in the store's folder.
        """
        return self._engine.librarian.forget(ids, wait=wait)

    def reindex(self) -> ReindexResult:
        """Bring the space up to the embedder and the reader that the settings name. Searches go on meanwhile."""
        return self._engine.librarian.reindex()

    def jobs(self) -> list[JobStatus]:
        """The work that is queued, running or has failed, oldest first."""
        with self._space.reading() as tx:
            running = jobs.running(tx)
            unfinished = sorted([*jobs.by_document(tx).values(), *jobs.scrubs(tx)], key=lambda job: job.serial)
        return [
            JobStatus(id=job.document or "", state=job.state, reason=job.reason, running=job.serial in running)
            for job in unfinished
        ]

    def retry(self, *ids: PathLike, wait: bool = True) -> AddResult:
        """Run documents' failed or interrupted jobs again, from the stored originals. With no id, run every job."""
        return self._engine.librarian.retry(ids, wait=wait)

    def cancel(self, *ids: PathLike) -> CancelResult:
        """Drop documents' unfinished jobs. What is already searchable stays so."""
        return self._engine.librarian.cancel(ids)

    def documents(self) -> list[Document]:
        """Every document, with those that are still queued or have failed."""
        with self._space.reading() as tx:
            return catalogue(tx)

    def text(self, id: PathLike) -> str:
        """The stored Markdown of a document, which citations point into."""
        with self._space.reading() as tx:
            names = [storable(id), path_id(id)]
            stored = documents.entries_by_id(tx, names)
            if entry := stored.get(names[0]) or stored.get(names[1]):
                return documents.markdown(tx, entry.serial)
            for job in jobs.by_document(tx, names).values():
                raise NotFoundError(f"{job.document} has no text yet: {job.reason or 'it is still queued'}")
        raise NotFoundError(f"No document has the id or path {names[0]!r}")

    def status(self) -> Status:
        """Counts, unfinished jobs, and the models in use."""
        reader = self.settings.llm.reader
        with self._space.reading() as tx:
            state, totals = tx.state(), documents.totals(tx)
            return Status(
                store=str(self.settings.store),
                space=self.settings.space,
                revision=state.revision,
                documents=sum(count for count, _ in totals.values()),
                passages=sum(count for _, count in totals.values()),
                jobs=jobs.counts(tx),
                models={"embedder": state.embedder or self.settings.embedder, "reader": reader},
                tokens=replies.spent(tx),
                mirror=mirror_status(self._space, tx, self.settings),
                outdated=sum(count for name, (count, _) in totals.items() if name not in (None, reader)),
            )
