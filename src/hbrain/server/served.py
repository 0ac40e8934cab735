"""A `Memory` as a server or a worker needs it. This module needs none of the `server` extra."""

import re
from collections.abc import Iterable, Sequence
from datetime import UTC, datetime
from itertools import filterfalse
from pathlib import PurePath
from typing import BinaryIO

from hbrain.domain.results import AddResult, Document, Result, Status
from hbrain.errors import NotFoundError
from hbrain.memory import Memory
from hbrain.store import audit, documents, jobs
from hbrain.store.catalogue import described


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
        with self._space.reading() as tx:
            known = {*documents.entries_by_id(tx, ids), *jobs.by_document(tx, ids)}
        for id in ids:
            if id not in known:
                raise NotFoundError(f"No document has the id {id[:200]!r}")
        return ids

    def exact_or_node(self, name: str) -> str:
        """The key of a digest's node is never looked up as a path."""
        return name if name.startswith("node-") else self.exact(name)[0]

    def exact_or_evidence(self, names: Sequence[str]) -> Sequence[str]:
        """The id of evidence is its document's, `#` and a number. A bare number is a place in the results."""
        for name in filterfalse(str.isdecimal, names):
            try:
                self.exact(name)
            except NotFoundError:
                self.exact(re.sub(r"#\d+$", "", name))
        return names

    def document(self, id: str) -> Document:
        with self._space.reading() as tx:
            entry, job = documents.entries_by_id(tx, [id]).get(id), jobs.by_document(tx, [id]).get(id)
        if not (entry or job):
            raise NotFoundError(f"No document has the id {id[:200]!r}")
        return described(id, entry, job)

    def add_files(self, files: Iterable[tuple[str, BinaryIO]], *, wait: bool, encoding: str | None) -> AddResult:
        """`add_bytes` for many named files, in few transactions and without holding them all in memory."""
        return self._engine.librarian.add(
            lambda sources: (one for name, file in files for one in sources.data(file.read(), name, id=name)),
            wait=wait,
            encoding=encoding,
        )

    def take_turn(self, seconds: float) -> None:
        self._engine.librarian.work(seconds)

    def status_for_others(self) -> Status:
        """Without what names this machine's files."""
        status = self.status()
        mirror = status.mirror and status.mirror.model_copy(update={"error": ""})
        models = {
            use: PurePath(name).name if PurePath(name).is_absolute() else name for use, name in status.models.items()
        }
        return status.model_copy(update={"store": "", "mirror": mirror, "models": models})

    def record(self, by: str, operation: str, targets: Iterable[str] = ()) -> None:
        with self._space.writing() as tx:
            audit.record(tx, by, operation, targets)

    def changes(self, document: str | None = None, offset: int = 0, limit: int = 100) -> list[Change]:
        """Who changed what, newest first."""
        with self._space.reading() as tx:
            records = audit.latest(tx, document, offset, limit)
        ids = {audit.fingerprint(one.id): one.id for one in self.documents()}
        return [
            Change(at=datetime.fromtimestamp(at, UTC), by=actor, operation=verb, document=ids.get(target, ""))
            for at, actor, verb, target in records
        ]
