"""Open the database, keep its format current, and run transactions."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from sqlalchemy import Connection, inspect
from sqlalchemy.exc import DBAPIError, IntegrityError

from hbrain.errors import StoreError
from hbrain.settings.storage import Store, TeamStore
from hbrain.store.failures import needing_the_team_extra
from hbrain.store.schema import FORMAT
from hbrain.store.sqlite import Sqlite

if TYPE_CHECKING:
    from hbrain.store.postgres import Postgres

_migrating = threading.Lock()  # Alembic keeps its context in module globals


class Database:
    def __init__(self, store: Store) -> None:
        self.store = store
        self._backend = _backend(store)
        if not self._is_current():
            self._migrate()
        with self.reading() as connection:
            self.folder = self._backend.folder(connection)
            """A local folder: the store itself, or this machine's cache of a team's."""

    @contextmanager
    def reading(self) -> Iterator[Connection]:
        """A snapshot: every query inside sees the same state."""
        with self._connected() as connection:
            self._backend.begin_reading(connection)
            yield connection
            connection.commit()  # a rollback would make psycopg drop its prepared statements

    @contextmanager
    def writing(self, space: int = 0) -> Iterator[Connection]:
        """A transaction that is on disk once the block ends. The writers of a space, or of none, take turns."""
        with self._connected() as connection:
            self._backend.begin_writing(connection, space)
            yield connection
            connection.commit()

    def scrub(self, space: int) -> None:
        """Erase what is left of a space's deleted rows."""
        with self._connected() as connection:
            self._backend.scrub(connection, space)

    def close(self) -> None:
        self._backend.engine.dispose()

    @contextmanager
    def _connected(self) -> Iterator[Connection]:
        try:
            with self._backend.engine.connect() as connection:
                yield connection
        except IntegrityError:
            raise
        except DBAPIError as error:
            raise self._backend.explained(error) from error

    def _is_current(self) -> bool:
        with self.reading() as connection:
            if not inspect(connection).has_table("alembic_version"):
                return False
            found = str(connection.exec_driver_sql("SELECT version_num FROM alembic_version").scalar_one())
        if found > FORMAT:
            raise StoreError(f"The store in {self.store} has the newer format {found}. Upgrade hbrain")
        return found == FORMAT

    def _migrate(self) -> None:
        from alembic import command
        from alembic.config import Config

        with _migrating, self._connected() as connection, self._backend.migrating(connection):
            config = Config(attributes={"connection": connection})
            config.set_main_option("script_location", "hbrain.store:migrations")
            command.upgrade(config, "head")


def _backend(store: Store) -> "Sqlite | Postgres":
    if not isinstance(store, TeamStore):
        return Sqlite(store)
    with needing_the_team_extra():
        from hbrain.store.postgres import Postgres
    return Postgres(store)
