"""Keep this machine's copies of a space level with what processes elsewhere do to it."""

import logging
import threading
from collections.abc import Callable
from itertools import count

from hbrain.errors import HBrainError
from hbrain.store.failures import failing_clearly
from hbrain.store.space import Space

_LOOK_SECONDS = 2.0
_LOOKS_IN_A_ROUND = 8
"""Even with no change, the copies are maintained this often: one of them may have a backlog."""

_log = logging.getLogger(__name__)


class Lookout:
    def __init__(self, space: Space, maintain: Callable[[], None], purge: Callable[[], None]) -> None:
        self._space, self._maintain, self._purge = space, maintain, purge
        self._closed = threading.Event()
        self._thread = threading.Thread(target=self._watch, name="hbrain-lookout", daemon=True)
        self._thread.start()

    def close(self) -> None:
        self._closed.set()
        self._thread.join()

    def _watch(self) -> None:
        seen = None
        for look in count():
            try:
                self._follow_scrubs()
                with self._space.reading() as tx:
                    state = tx.state()
                if seen and (state != seen or look % _LOOKS_IN_A_ROUND == 0):
                    self._maintain()
                seen = state
            except HBrainError as error:  # whoever next uses the store is told
                _log.info("%s", error)
            except Exception:  # noqa: BLE001 (the edge of a thread, which later scrubs count on)
                _log.exception("The local copies of the space %r could not be brought up to date", self._space.name)
            if self._closed.wait(_LOOK_SECONDS):
                return

    def _follow_scrubs(self) -> None:
        mark, followed = self._space.last_scrub(), self._space.folder / "scrub"
        with failing_clearly(self._space.folder):
            if mark and not (followed.exists() and followed.read_bytes() == mark.encode()):
                self._purge()
                followed.write_text(mark)
