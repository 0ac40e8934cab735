"""All that is particular to PostgreSQL."""

import os
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any
from weakref import WeakValueDictionary

import psycopg
from psycopg.conninfo import conninfo_to_dict
from psycopg.types.string import StrDumperUnknown
from sqlalchemy import Connection, Engine, create_engine, event, func, select
from sqlalchemy.dialects.postgresql import insert
from sqlalchemy.exc import DBAPIError

from hbrain.errors import HBrainError, InputError, StoreError
from hbrain.settings.storage import TeamStore
from hbrain.store import team_schema
from hbrain.store.failures import PATIENCE_SECONDS, UnavailableError, failing_clearly
from hbrain.store.ids import storable

_LOCKS = int.from_bytes(b"hbrn")
"""The class of our advisory locks."""
_BAD_VALUE = ("22", "54")
"""The classes of SQLSTATE for a value that does not fit."""

# The keepalives, from both ends, find a machine that has vanished. It may have held a space's lock.
_CLIENT = {"application_name": "hbrain", "connect_timeout": 10, "keepalives_idle": 20, "keepalives_interval": 3}
_SESSION = f"SET tcp_keepalives_idle = 20; SET tcp_keepalives_interval = 3; SET lock_timeout = '{PATIENCE_SECONDS}s'"
_NAME = select(team_schema.identity.c.name)

_engines = WeakValueDictionary[tuple[int, TeamStore], Engine]()
"""A process has one pool for a store, however many spaces it opens."""


class Postgres:
    def __init__(self, store: TeamStore) -> None:
        self._store, key = store, (os.getpid(), store)
        self.engine = _engines.get(key) or _engines.setdefault(key, _engine(store))

    def begin_reading(self, connection: Connection) -> None:
        connection.execution_options(isolation_level="REPEATABLE READ")

    def begin_writing(self, connection: Connection, space: int) -> None:
        # Under READ COMMITTED, what follows the lock sees all that its last holder wrote.
        connection.execute(select(func.pg_advisory_xact_lock(_LOCKS, space)))

    @contextmanager
    def migrating(self, connection: Connection) -> Iterator[None]:
        self.begin_writing(connection, 0)
        if connection.exec_driver_sql("SHOW server_encoding").scalar() != "UTF8":
            raise StoreError(f"{self._store} must be a database with the encoding UTF8")
        try:
            connection.exec_driver_sql("CREATE EXTENSION IF NOT EXISTS vector")
        except DBAPIError as error:
            advice = "Install it, and run CREATE EXTENSION vector there as a superuser"
            raise StoreError(f"{self._store} needs pgvector: {_reason(error)}. {advice}") from error
        yield
        team_schema.metadata.create_all(connection)
        if connection.scalar(_NAME) is None:
            connection.execute(insert(team_schema.identity).values(name=uuid.uuid4().hex))
        connection.commit()

    def folder(self, connection: Connection) -> Path:
        folder = self._store.storage.cache / str(connection.scalar(_NAME))
        with failing_clearly(folder):
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        return folder

    def scrub(self, connection: Connection, space: int) -> None:
        """The rows are gone already, and the server's files are its own. Tell the other machines."""
        mark = {"mark": uuid.uuid4().hex}
        marked = insert(team_schema.scrubs).values(space=space, **mark)
        connection.execute(marked.on_conflict_do_update(index_elements=["space"], set_=mark))
        connection.commit()

    def explained(self, error: DBAPIError) -> HBrainError:
        if (getattr(error.orig, "sqlstate", None) or "").startswith(_BAD_VALUE):
            return InputError(f"PostgreSQL cannot hold a value that was given: {_reason(error)}")
        return UnavailableError(f"The store in {self._store} cannot be used: {_reason(error)}")


class _StorableText(StrDumperUnknown):
    """PostgreSQL refuses a NUL, even in a name that is only looked up."""

    def dump(self, obj: str) -> Any:
        return super().dump(storable(obj))


def _engine(store: TeamStore) -> Engine:
    try:
        given = conninfo_to_dict(store.url)
    except (psycopg.Error, UnicodeError):  # its message may quote the password
        raise InputError("The store's URL is not one that PostgreSQL takes. In a password, write % as %25") from None
    engine = create_engine(
        "postgresql+psycopg://",
        connect_args=_CLIENT | given | {"client_encoding": "utf8"},
        isolation_level="READ COMMITTED",
        pool_size=store.storage.connections,
        max_overflow=-1,  # a thread may need a second connection before it gives back its first
        pool_pre_ping=True,  # so that a restart of the server costs no request that comes after it
        hide_parameters=True,
    )
    event.listen(engine, "connect", _configure)
    return engine


def _configure(connection: psycopg.Connection[Any], _record: object) -> None:
    connection.adapters.register_dumper(str, _StorableText)
    connection.execute(_SESSION)
    connection.commit()


def _reason(error: DBAPIError) -> str:
    return " ".join(str(error.orig).partition("\n")[0].split())
