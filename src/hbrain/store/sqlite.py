"""All that is particular to SQLite."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from filelock import FileLock
from sqlalchemy import URL, Connection, create_engine, event
from sqlalchemy.exc import DBAPIError

from hbrain.errors import HBrainError, StoreError
from hbrain.store.failures import PATIENCE_SECONDS, failing_clearly


class Sqlite:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        with failing_clearly(folder):
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        url = URL.create("sqlite", database=str(folder / "hbrain.db"))
        self.engine = create_engine(url, connect_args={"timeout": PATIENCE_SECONDS}, max_overflow=-1)
        event.listen(self.engine, "connect", _configure)

    def begin_reading(self, connection: Connection) -> None:
        connection.exec_driver_sql("BEGIN")

    def begin_writing(self, connection: Connection, space: int) -> None:
        # Take the lock now: a transaction that read first could not wait for it.
        connection.exec_driver_sql("BEGIN IMMEDIATE")

    @contextmanager
    def migrating(self, connection: Connection) -> Iterator[None]:
        with failing_clearly(self._folder), FileLock(self._folder / "migrate.lock"):
            connection.exec_driver_sql("PRAGMA journal_mode=WAL")
            self.begin_writing(connection, 0)
            yield
            connection.commit()

    def folder(self, connection: Connection) -> Path:
        return self._folder

    def scrub(self, connection: Connection, space: int) -> None:
        """Rewrite the files, so that they hold no byte of a deleted row."""
        connection.exec_driver_sql("VACUUM")
        deadline = time.monotonic() + PATIENCE_SECONDS
        # A checkpoint waits for readers, but gives up at once on meeting another checkpoint.
        while connection.exec_driver_sql("PRAGMA wal_checkpoint(TRUNCATE)").scalar():
            if time.monotonic() > deadline:
                raise StoreError("Another program keeps the store open for reading, so the scrub is still to do")
            time.sleep(0.05)

    def explained(self, error: DBAPIError) -> HBrainError:
        return StoreError(f"The store in {self._folder} cannot be used: {error.orig}")


def _configure(connection: Any, _record: object) -> None:
    connection.isolation_level = None  # transactions begin where `Sqlite` says
    # Temporary files lie outside the folder, where no scrub reaches.
    for pragma in ("foreign_keys=ON", "synchronous=FULL", "temp_store=MEMORY"):
        connection.execute(f"PRAGMA {pragma}")
