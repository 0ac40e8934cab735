"""Open the database, keep its format current, and run transactions. All that is particular to SQLite is here."""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from filelock import FileLock
from sqlalchemy import URL, Connection, create_engine, event, inspect
from sqlalchemy.exc import DatabaseError, IntegrityError

from hbrain.errors import StoreError
from hbrain.store.schema import FORMAT

_PATIENCE_SECONDS = 120
_migrating = threading.Lock()  # Alembic keeps its context in module globals


class Database:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        with failing_clearly(folder):
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        url = URL.create("sqlite", database=str(folder / "hbrain.db"))
        self._engine = create_engine(url, connect_args={"timeout": _PATIENCE_SECONDS}, max_overflow=-1)
        event.listen(self._engine, "connect", _configure)
        with self.reading() as connection:
            current = _format_of(connection) == FORMAT
        if not current:
            with failing_clearly(folder):
                self._migrate()

    @contextmanager
    def reading(self) -> Iterator[Connection]:
        """A snapshot: every query inside sees the same state."""
        with self._connected() as connection:
            connection.exec_driver_sql("BEGIN")
            yield connection

    @contextmanager
    def writing(self) -> Iterator[Connection]:
        """A transaction that is on disk once the block ends."""
        with self._connected() as connection:
            # Take the lock now: a transaction that read first could not wait for it.
            connection.exec_driver_sql("BEGIN IMMEDIATE")
            yield connection
            connection.commit()

    def scrub(self) -> None:
        """Rewrite the files, so that they hold no byte of a deleted row."""
        with self._connected() as connection:
            connection.exec_driver_sql("VACUUM")
            deadline = time.monotonic() + _PATIENCE_SECONDS
            # A checkpoint waits for readers, but gives up at once on meeting another checkpoint.
            while connection.exec_driver_sql("PRAGMA wal_checkpoint(TRUNCATE)").scalar():
                if time.monotonic() > deadline:
                    raise StoreError("Another program keeps the store open for reading, so the scrub is still to do")
                time.sleep(0.05)

    def close(self) -> None:
        self._engine.dispose()

    @contextmanager
    def _connected(self) -> Iterator[Connection]:
        try:
            with self._engine.connect() as connection:
                yield connection
        except IntegrityError:
            raise
        except DatabaseError as error:
            raise StoreError(f"The store in {self.folder} cannot be used: {error.orig}") from error

    def _migrate(self) -> None:
        from alembic import command
        from alembic.config import Config

        with _migrating, FileLock(self.folder / "migrate.lock"):
            with self._connected() as connection:
                if (found := _format_of(connection)) > FORMAT:
                    raise StoreError(f"The store in {self.folder} has the newer format {found}. Upgrade hbrain")
                connection.exec_driver_sql("PRAGMA journal_mode=WAL")
            with self.writing() as connection:
                config = Config(attributes={"connection": connection})
                config.set_main_option("script_location", "hbrain.store:migrations")
                command.upgrade(config, "head")


@contextmanager
def failing_clearly(folder: Path) -> Iterator[None]:
    """Report a file of the store that cannot be used: the disk is full, say, or the folder is another user's."""
    try:
        yield
    except OSError as error:
        raise StoreError(f"Cannot use {folder} as a store's folder: {error.strerror or error}") from error


def _configure(connection: Any, _record: object) -> None:
    connection.isolation_level = None  # transactions begin where `Database` says
    # Temporary files lie outside the folder, where no scrub reaches.
    for pragma in ("foreign_keys=ON", "synchronous=FULL", "temp_store=MEMORY"):
        connection.execute(f"PRAGMA {pragma}")


def _format_of(connection: Connection) -> str:
    if not inspect(connection).has_table("alembic_version"):
        return ""
    return str(connection.exec_driver_sql("SELECT version_num FROM alembic_version").scalar_one())
