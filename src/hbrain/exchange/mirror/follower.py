"""Keep the mirror level with the space in the background, and answer queries from it."""

import threading
from collections.abc import Callable, Mapping
from contextlib import suppress
from typing import TypeVar

from hbrain.domain.mirror_results import CypherResult
from hbrain.errors import HBrainError, InputError, StoreError
from hbrain.exchange.mirror import database
from hbrain.exchange.mirror.replica import InterruptedWorkError, Replica
from hbrain.recall.index.follower import Index
from hbrain.settings import Settings
from hbrain.store.failures import failing_clearly
from hbrain.store.mirror_state import MirrorFolder
from hbrain.store.space import Space

T = TypeVar("T")

POLL_SECONDS, LONGEST_PAUSE = 2.0, 300.0


class Mirror:
    def __init__(self, space: Space, index: Index, settings: Settings) -> None:
        self._settings, self._folder = settings, MirrorFolder(space)
        self._closing, self._stopping = threading.Event(), threading.Event()
        self._replica = Replica(space, index, self._stopping.is_set)
        self._thread = threading.Thread(target=self._follow, name="hbrain-mirror", daemon=True)
        self._starting = threading.Lock()
        self._written = False

    def maintain(self) -> None:
        """Called on the worker's thread after each write. It neither blocks nor raises."""
        self._written = True
        self._start()

    def purge(self) -> None:
        """Called by each scrub, whatever the settings say. It needs no Ladybug, since it only drops the files."""
        self._replica.purge()
        self._start()

    def cypher(self, query: str, parameters: Mapping[str, object]) -> CypherResult:
        statement = database.reading_statement(query, parameters)
        return self._now(lambda: self._replica.query(statement))

    def rebuild(self) -> None:
        self._now(lambda: self._replica.catch_up(afresh=True))

    def close(self, *, finish: bool) -> None:
        with self._starting:
            self._closing.set()
        if finish and self._written and self._thread.is_alive():
            self._thread.join(self._settings.mirror.linger)
        self._stopping.set()
        if self._thread.is_alive():
            self._thread.join()

    def _now(self, work: Callable[[], T]) -> T:
        if self._settings.mirror.enabled is False:
            raise InputError("The graph mirror is turned off by the setting mirror.enabled")
        database.require_ladybug()
        while not self._stopping.is_set():
            with failing_clearly(self._folder.root), suppress(InterruptedWorkError):
                return work()
        raise StoreError("This Memory is closed")

    def _start(self) -> None:
        with self._starting, suppress(OSError):
            if self._thread.ident is None and not self._closing.is_set() and self._folder.is_on(self._settings):
                self._thread.start()

    def _follow(self) -> None:
        """Polling gathers a burst of writes into one pass, and sees decisions and other processes' writes too."""
        pause, last = POLL_SECONDS, False
        while not last:
            last = self._closing.wait(pause)
            try:
                if self._folder.is_on(self._settings) and not self._replica.is_current():
                    self._replica.catch_up()
                pause = POLL_SECONDS
            except InterruptedWorkError:
                pass
            except (HBrainError, OSError):  # `status` tells of it
                pause = min(2 * pause, LONGEST_PAUSE)
