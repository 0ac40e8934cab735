"""What every method of a `Memory` works on: its settings, its space, and the engine once that is needed."""

import os
import threading
from types import TracebackType
from typing import TYPE_CHECKING, Self

from hbrain.errors import StoreError
from hbrain.settings import Settings
from hbrain.settings.storage import TeamStore
from hbrain.store.space import Space

if TYPE_CHECKING:
    from hbrain.engine import Engine

PathLike = str | os.PathLike[str]


class Handle:
    def __init__(
        self,
        store: PathLike | TeamStore | None = None,
        space: str | None = None,
        *,
        config: PathLike | None = None,
        settings: Settings | None = None,
    ) -> None:
        self.settings = Settings.load(config, **dict(settings or {}) | _given(store=store, space=space))
        self._space = Space(self.settings.store, self.settings.space)
        self._started: Engine | None = None
        self._starting = threading.Lock()
        self._closed = False

    def close(self, *, finish: bool = True) -> None:
        """Let go of the store, after work that was not waited for has finished. Otherwise that stays queued."""
        if self._started:
            self._started.close(finish=finish)
        self._closed = True
        self._space.database.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: type[BaseException] | None, error: object, trace: TracebackType | None) -> None:
        self.close(finish=kind is None)

    @property
    def _engine(self) -> "Engine":
        """Made on first use, so that listing documents does not wait for numpy and the lexicons to load."""
        if self._closed:
            raise StoreError("This Memory is closed")
        with self._starting:
            if self._started is None:
                from hbrain.engine import Engine

                self._started = Engine(self._space, self.settings)
            return self._started


def _given(**values: object) -> dict[str, object]:
    return {name: value for name, value in values.items() if value is not None}
