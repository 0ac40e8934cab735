"""A `Memory` as a server needs it."""

from collections.abc import Iterable
from datetime import UTC, datetime

from hbrain.domain.results import Result
from hbrain.errors import NotFoundError
from hbrain.memory import Memory
from hbrain.store import audit, documents, jobs
from hbrain.store.ids import storable


class Change(Result):
    at: datetime
    by: str
    """The name of the token, or `local`."""
    operation: str
    document: str
    """Empty if it concerned no document, or one that has been forgotten."""


class ServedMemory(Memory):
    def exact(self, *ids: str) -> tuple[str, ...]:
        """Pass a remote caller's ids through here: `Memory` would look an unknown one up as a path on this machine."""
        names = [storable(id) for id in ids if "\0" not in id]
        with self._space.reading() as tx:
            known = {*documents.entries_by_id(tx, names), *jobs.by_document(tx, names)}
        for id in ids:
            if id not in known:
                raise NotFoundError(f"No document has the id {id[:200]!r}")
        return ids

    def record(self, by: str, operation: str, targets: Iterable[str] = ()) -> None:
        with self._space.writing() as tx:
            audit.record(tx, by, operation, targets)

    def changes(self, document: str | None = None, offset: int = 0, limit: int = 100) -> tuple[list[Change], int]:
        """Who changed what, newest first, and how many such records there are."""
        with self._space.reading() as tx:
            records, total = audit.latest(tx, document, offset, limit)
        ids = {audit.fingerprint(one.id): one.id for one in self.documents()}
        return [
            Change(at=datetime.fromtimestamp(at, UTC), by=actor, operation=verb, document=ids.get(target, ""))
            for at, actor, verb, target in records
        ], total
