"""Add, list and forget documents."""

from collections.abc import Iterable, Mapping

from hbrain.domain.results import AddResult, Document, ForgetResult, ReindexResult, Status
from hbrain.errors import InputError, NotFoundError
from hbrain.memory.handle import Handle, PathLike
from hbrain.store import documents, jobs, replies
from hbrain.store.catalogue import catalogue
from hbrain.store.ids import path_id, storable


class Library(Handle):
    def add(self, *paths: PathLike, wait: bool = True, encoding: str | None = None) -> AddResult:
        """Add files and folders, and finish what an interrupted `add` left. The same path again is an update.

        It returns once all is understood, or without `wait` once all is safely queued.
        """
        return self._engine.librarian.add(lambda sources: sources.paths(paths), wait=wait, encoding=encoding)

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
        """Erase documents, by id or by the path that they came from.

        They are hidden at once. With `wait`, it returns when no byte of them is left in the store's folder.
        """
        return self._engine.librarian.forget(ids, wait=wait)

    def reindex(self) -> ReindexResult:
        """Bring the space up to the embedder and the reader that the settings name. Searches go on meanwhile."""
        return self._engine.librarian.reindex()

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
                outdated=sum(count for name, (count, _) in totals.items() if name not in (None, reader)),
            )
