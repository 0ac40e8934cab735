"""The facade. It wires the parts together, and each method hands over to one of them."""

import os
import threading
from collections.abc import Iterable, Mapping
from types import TracebackType
from typing import TYPE_CHECKING, Self

from hbrain.domain.reading import LOCAL_READER
from hbrain.domain.results import AddResult, Answer, Document, ForgetResult, ReindexResult, SearchResult, Status
from hbrain.errors import InputError, NotFoundError, StoreError
from hbrain.settings import Settings
from hbrain.store import documents, jobs
from hbrain.store.catalogue import catalogue
from hbrain.store.ids import path_id, storable
from hbrain.store.space import Space

if TYPE_CHECKING:
    from hbrain.engine import Engine

PathLike = str | os.PathLike[str]


class Memory:
    """One space of a store. Threads may share a `Memory`, and processes may share a store.

    `store` is a folder, made if it is missing. Settings come from `settings`, else from `HBRAIN_*` variables and
    the file `config`, which by default is the config.yaml in the user's config folder.
    """

    def __init__(
        self,
        store: PathLike | None = None,
        space: str | None = None,
        *,
        config: PathLike | None = None,
        settings: Settings | None = None,
    ) -> None:
        self.settings = Settings.load(config, **dict(settings or {}) | _given(store=store, space=space))
        self._space = Space(self.settings.store, self.settings.space)
        self._started: Engine | None = None
        self._starting = threading.Lock()
        self._closed = False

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

    def search(self, question: str, k: int = 10, *, deep: bool = False, learn: bool = True) -> SearchResult:
        """The `k` passages that best answer a question, each with the path that led to it."""
        if deep:
            raise InputError("This version has no deep search")
        with self._engine.index.reading() as (tx, snapshot):
            return self._engine.searcher.search(tx, snapshot, question, k).result

    def ask(self, question: str, *, learn: bool = True) -> Answer:
        """The few sentences that answer a question, with citations. `found` is false if the documents do not say."""
        return self._engine.ask(question)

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
        reader = LOCAL_READER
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
                outdated=sum(count for name, (count, _) in totals.items() if name not in (None, reader)),
            )

    def close(self, *, finish: bool = True) -> None:
        """Let go of the store, after work that was not waited for has finished. Otherwise that stays queued."""
        if self._started:
            self._started.librarian.close(finish=finish)
        self._closed = True
        self._space.database.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: type[BaseException] | None, error: object, trace: TracebackType | None) -> None:
        self.close(finish=kind is None)

    @property
    def _engine(self) -> "Engine":
        """Made on first use, so that listing documents does not wait for numpy and the lexicons to load."""
        if self._closed:
            raise StoreError("This Memory is closed")
        with self._starting:
            if self._started is None:
                from hbrain.engine import Engine

                self._started = Engine(self._space, self.settings)
            return self._started


def _given(**values: object) -> dict[str, object]:
    return {name: value for name, value in values.items() if value is not None}
