"""The mirror's files, which any number of threads and processes share. One at a time has them."""

import shutil
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from itertools import chain

from filelock import FileLock, Timeout

from hbrain.curation.digests.board import Board
from hbrain.domain.mirror_results import CypherResult
from hbrain.errors import HBrainError, StoreError
from hbrain.exchange.mirror import database, schema
from hbrain.exchange.mirror.database import Statement
from hbrain.exchange.mirror.ledger import Ledger
from hbrain.exchange.mirror.update import Update
from hbrain.recall.index.follower import Index
from hbrain.store import jobs
from hbrain.store.mirror_state import MirrorFolder, Position, Progress
from hbrain.store.space import Space

_LOCK_SECONDS = 0.1
_LONGEST_SCRUB = 120
"""Seconds after its purge. A scrub that is still due by then was probably killed."""


class InterruptedWorkError(Exception):
    """The work gave way to a purge, or to the closing of its `Memory`."""


class Replica:
    def __init__(self, space: Space, index: Index, stopping: Callable[[], bool]) -> None:
        self._space, self._index, self._stopping = space, index, stopping
        self._folder = folder = MirrorFolder(space)
        self._graph, self._ledger = folder.data / "graph.lbug", folder.data / "ledger"
        self._lock, self._purging = FileLock(folder.root / "lock"), FileLock(folder.root / "purging")
        self._purged = folder.root / "purged"

    def is_current(self) -> bool:
        position, failures, _ = self._folder.progress()
        with self._space.reading() as tx:
            return not failures and position == Position.of(tx) and self._graph.exists()

    def catch_up(self, *, afresh: bool = False) -> None:
        with self._held():
            if afresh:
                self._drop()
            self._catch_up()

    def query(self, statement: Statement) -> CypherResult:
        with self._held():
            self._catch_up()
            return database.read(self._graph, statement, self._heed)

    def purge(self) -> None:
        """Whoever has the files sees that a purge waits, and lets go. Whoever comes next reads the store anew."""
        if self._folder.root.is_dir():
            with self._purging, self._lock:
                self._drop()
                self._purged.touch()

    @contextmanager
    def _held(self) -> Iterator[None]:
        self._folder.root.mkdir(parents=True, exist_ok=True)
        with self._purging:  # let a purge go first
            pass
        while not self._lock.is_locked:
            if self._stopping():
                raise InterruptedWorkError
            with suppress(Timeout):
                self._lock.acquire(_LOCK_SECONDS)
        try:
            while self._is_scrubbing():
                self._heed()
                time.sleep(_LOCK_SECONDS)
            yield
        finally:
            self._lock.release()

    def _is_scrubbing(self) -> bool:
        """After its purge, a scrub waits for the store's readers to leave, and a rebuild would be a slow one."""
        if not self._purged.exists() or abs(time.time() - self._purged.stat().st_mtime) > _LONGEST_SCRUB:
            return False
        with self._space.reading() as tx:
            return "scrub" in jobs.counts(tx, due=True)

    def _heed(self) -> None:
        if self._stopping():
            raise InterruptedWorkError
        try:
            self._purging.acquire(_LOCK_SECONDS)  # not at once: a newcomer holds it for an instant
        except Timeout:
            raise InterruptedWorkError from None
        self._purging.release()

    def _catch_up(self) -> None:
        if self.is_current():
            return
        failures = self._folder.progress().failures
        try:
            self._write()
        except InterruptedWorkError:
            raise
        except Exception as error:
            cause = " ".join((str(error) if isinstance(error, HBrainError | OSError) else repr(error)).split())[:300]
            with suppress(OSError):
                self._folder.record(Progress(self._folder.progress().position, failures + 1, cause))
            raise StoreError(f"The graph mirror cannot catch up: {cause}") from error

    def _write(self) -> None:
        database.require_ladybug()
        since, old = self._folder.progress().position, Ledger.load(self._ledger) if self._graph.exists() else None
        with self._index.reading() as (tx, snapshot):
            position, board = Position.of(tx), Board(tx, snapshot)
            # A document that is gone may have been forgotten on another machine, whose purge does not reach here.
            if since and old and since.is_in_history(tx) and old.documents.keys() <= board.entries.keys():
                update, tables = Update(board, old, tx.changed_since(since.revision), self._heed), []
            else:
                self._drop()
                update, tables = Update(board, Ledger(), set(), self._heed), [t.create() for t in schema.TABLES]
        # With no position on record, a write that is cut short is followed by a rebuild.
        self._folder.record(Progress())
        database.write(self._graph, chain(tables, update.statements()), self._heed)
        update.ledger.save(self._ledger)
        self._folder.record(Progress(position))

    def _drop(self) -> None:
        with suppress(FileNotFoundError):
            shutil.rmtree(self._folder.data)
