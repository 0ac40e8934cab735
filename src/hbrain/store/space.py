"""A handle on one space of a store. No query can leave out the space, because each gets it from here."""

import secrets
import time
import uuid
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

from sqlalchemy import Connection, bindparam, extract, func, insert, select, update

from hbrain.errors import InputError, ModelError
from hbrain.settings.storage import Store, TeamStore
from hbrain.store.blobs import Blobs
from hbrain.store.database import Database
from hbrain.store.failures import needing_the_team_extra
from hbrain.store.schema import changes, spaces
from hbrain.store.team_schema import scrubs

if TYPE_CHECKING:
    from hbrain.store.team_blobs import TeamBlobs

_STATE = select(spaces.c.revision, spaces.c.epoch, spaces.c.embedder).where(spaces.c.id == bindparam("space"))


class SpaceState(NamedTuple):
    revision: int
    epoch: str
    embedder: str | None

    def require(self, embedder: str) -> None:
        """Refuse to mix two models' vectors."""
        if self.embedder not in (None, embedder):
            raise ModelError(
                f"This space was built with the embedder {self.embedder}, but the settings name {embedder}. "
                "Run `hbrain reindex` to change to it, or set HBRAIN_EMBEDDER back"
            )


@dataclass(frozen=True)
class Transaction:
    """A connection inside a transaction, bound to a space."""

    sql: Connection
    space: int

    def state(self) -> SpaceState:
        return SpaceState(*self.sql.execute(_STATE, {"space": self.space}).one())

    def now(self) -> float:
        """The time by the database's clock, which is the one that all its machines agree on."""
        if self.sql.dialect.name == "sqlite":
            return time.time()
        return float(self.sql.execute(select(extract("epoch", func.clock_timestamp()))).scalar_one())

    def log(self, serials: Iterable[int]) -> None:
        """Record under a new revision that these documents have changed."""
        if not (changed := set(serials)):
            return
        bump = update(spaces).where(spaces.c.id == self.space).values(revision=spaces.c.revision + 1)
        revision = self.sql.execute(bump.returning(spaces.c.revision)).scalar_one()
        row = {"space": self.space, "revision": revision, "stamp": secrets.randbits(31)}
        self.sql.execute(insert(changes), [row | {"document": serial} for serial in changed])

    def stamp(self, revision: int) -> int | None:
        at = select(changes.c.stamp).where(changes.c.space == self.space, changes.c.revision == revision)
        stamp: int | None = self.sql.scalar(at.limit(1))
        return stamp

    def changed_since(self, revision: int, until: int | None = None) -> set[int]:
        later = select(changes.c.document).where(changes.c.space == self.space, changes.c.revision > revision)
        return set(self.sql.scalars(later if until is None else later.where(changes.c.revision <= until)))

    def adopt(self, embedder: str) -> None:
        """Make this the embedder whose vectors the space is searched by."""
        if self.state().embedder != embedder:
            values = {"embedder": embedder, "epoch": uuid.uuid4().hex}
            self.sql.execute(update(spaces).where(spaces.c.id == self.space).values(values))


class Space:
    def __init__(self, store: Store, name: str) -> None:
        if not name.strip() or not name.isprintable() or len(name) > 100:
            raise InputError(f"A space needs a printable name of 1 to 100 characters, not {name[:120]!r}")
        self.name = name
        self.database = Database(store)
        self._id = self._find_or_create()
        self.folder = self.database.folder / "spaces" / str(self._id)
        self.team = store.storage if isinstance(store, TeamStore) else None
        """The settings of a PostgreSQL store, whose `folder` is only this machine's cache."""

    @cached_property
    def blobs(self) -> "Blobs | TeamBlobs":
        if not self.team:
            return Blobs(self.folder / "originals")
        with needing_the_team_extra():
            from hbrain.store.team_blobs import TeamBlobs
        return TeamBlobs(self.database, self._id, self.team.s3)

    @contextmanager
    def reading(self) -> Iterator[Transaction]:
        with self.database.reading() as connection:
            yield Transaction(connection, self._id)

    @contextmanager
    def writing(self) -> Iterator[Transaction]:
        """The only writer of the space until the block ends, so revisions commit in their own order."""
        with self.database.writing(self._id) as connection:
            yield Transaction(connection, self._id)

    def last_scrub(self) -> str:
        """A mark that changes whenever a scrub has run, perhaps on another machine."""
        if not self.team:
            return ""
        with self.reading() as tx:
            return tx.sql.scalar(select(scrubs.c.mark).where(scrubs.c.space == tx.space)) or ""

    def _find_or_create(self) -> int:
        find = select(spaces.c.id).where(spaces.c.name == self.name)
        with self.database.reading() as connection:
            if (found := connection.scalar(find)) is not None:
                return int(found)
        with self.database.writing() as connection:
            create = insert(spaces).values(name=self.name, revision=0, epoch=uuid.uuid4().hex).returning(spaces.c.id)
            return int(connection.scalar(find) or connection.execute(create).scalar_one())
