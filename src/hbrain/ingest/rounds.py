"""A worker process: go round a store's spaces, do their jobs, and consolidate each on a schedule."""

import logging
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Protocol

from hbrain.errors import HBrainError
from hbrain.store import jobs
from hbrain.store.database import Database

POLL_SECONDS = 0.5
_TURN_SECONDS = 10.0
"""A space gets no new work started after this long, so that a bulk upload does not starve the other spaces."""
_LONGEST_PAUSE = 60.0
_OPEN_SPACES = 16
_LOOKING, _WORKING, _CONSOLIDATING = "Looking for work", "Working on {!r}", "Consolidating {!r}"

log = logging.getLogger(__name__)


class Workplace(Protocol):
    def take_turn(self, seconds: float) -> None: ...

    def consolidate(self) -> object: ...

    def close(self, *, finish: bool) -> None: ...


class Rounds:
    def __init__(
        self, database: Database, open_space: Callable[[str], Workplace], *, period: float, only: str | None = None
    ) -> None:
        """`period` is the seconds between a space's consolidations, or 0 for none."""
        self._database, self._open_space, self._period, self._only = database, open_space, period, only
        self._open: dict[str, Workplace] = {}  # the least recently used first
        self._consolidated: dict[str, float] = {}
        self._trouble: dict[str, tuple[float, float]] = {}
        """For each task that failed last time: its pause, and when that ends."""

    def run(self, stop: threading.Event, *, once: bool = False) -> bool:
        """Until `stop`, or with `once` until nothing more can be done. Returns whether no task is in trouble."""
        try:
            while not stop.is_set():
                if not self._go_round() and once:
                    break
                stop.wait(POLL_SECONDS)
        finally:
            for workplace in self._open.values():
                workplace.close(finish=False)
        return not self._trouble

    def _go_round(self) -> bool:
        """Returns whether there was anything to do."""
        spaces: dict[str, bool] = {}
        if self._is_rested(_LOOKING):
            with self._backing_off(_LOOKING):
                spaces = jobs.spaces_with_work(self._database)
        names = [name for name in spaces if self._only in (None, name)]
        for name in (busy := [name for name in names if spaces[name] and self._is_rested(_WORKING.format(name))]):
            with self._backing_off(_WORKING.format(name)):
                self._workplace(name).take_turn(_TURN_SECONDS)
        due = [name for name in names if self._is_due(name) and self._is_rested(_CONSOLIDATING.format(name))]
        deadline = time.monotonic() + _TURN_SECONDS
        for name in due:
            if time.monotonic() < deadline:
                with self._backing_off(_CONSOLIDATING.format(name)):
                    self._workplace(name).consolidate()
                    self._consolidated[name] = time.monotonic()
        return bool(busy or due)

    def _is_due(self, name: str) -> bool:
        last = self._consolidated.get(name)
        return self._period > 0 and (last is None or time.monotonic() >= last + self._period)

    def _is_rested(self, task: str) -> bool:
        return task not in self._trouble or time.monotonic() >= self._trouble[task][1]

    @contextmanager
    def _backing_off(self, task: str) -> Iterator[None]:
        """Each failure in a row doubles the pause. The jobs stay queued."""
        try:
            yield
        except Exception as error:  # noqa: BLE001 (the edge of a turn: the other spaces must go on)
            pause = min(2 * self._trouble[task][0], _LONGEST_PAUSE) if task in self._trouble else 1
            self._trouble[task] = pause, time.monotonic() + pause
            reason = error if isinstance(error, HBrainError) else repr(error)
            log.warning("%s failed, and waits %d s. %s", task, pause, reason)
        else:
            if self._trouble.pop(task, None):
                log.info("%s goes on.", task)

    def _workplace(self, name: str) -> Workplace:
        self._open[name] = self._open.pop(name) if name in self._open else self._open_space(name)
        # One that is in trouble stays open, or its LLM's spending cap would begin anew.
        for idle in [other for other in self._open if _WORKING.format(other) not in self._trouble][:-_OPEN_SPACES]:
            self._open.pop(idle).close(finish=False)
        return self._open[name]
