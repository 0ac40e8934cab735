"""The files that documents were made from."""

from pathlib import PurePath
from typing import NamedTuple

from hbrain.errors import NotFoundError
from hbrain.memory.handle import Handle
from hbrain.store import documents
from hbrain.store.ids import storable


class Original(NamedTuple):
    name: str
    data: bytes


class Originals(Handle):
    def original(self, id: str) -> Original | None:
        """The file as it was added, or None for a document that was given as text."""
        with self._space.reading() as tx:
            entry = documents.entries_by_id(tx, [storable(id)]).get(storable(id))
        if entry is None:
            raise NotFoundError(f"No document has the id {storable(id)!r}")
        return Original(PurePath(entry.id).name, self._space.blobs.get(entry.blob)) if entry.blob else None
