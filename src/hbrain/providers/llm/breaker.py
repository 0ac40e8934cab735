"""Stop calling an endpoint that keeps failing, so that thousands of documents do not each wait for a time-out."""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

from hbrain.providers.llm.errors import LlmError, OutageError

_OUTAGES_IN_A_ROW = 3
_FAILURES_IN_A_ROW = 40
_SHORTEST_REST_SECONDS = 30
_REST_PER_SECOND_LOST = 10


class Breaker:
    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._outages = self._failures = 0
        self._rests_until = 0.0
        self._cause = ""

    def check(self) -> None:
        if time.monotonic() < self._rests_until:
            raise OutageError(self._cause)

    @contextmanager
    def watching(self) -> Iterator[None]:
        self.check()
        began = time.monotonic()
        try:
            yield
        except LlmError as error:
            self._failed(error, time.monotonic() - began)
            raise
        with self._lock:
            self._outages = self._failures = 0

    def _failed(self, error: LlmError, seconds: float) -> None:
        outage = isinstance(error, OutageError)
        with self._lock:
            self._outages += outage
            self._failures += 1
            now = time.monotonic()
            if now >= self._rests_until and (
                self._outages >= _OUTAGES_IN_A_ROW or self._failures >= _FAILURES_IN_A_ROW
            ):
                # Only an outage's message is sure to hold nothing of the document that met it.
                self._cause = str(error) if outage else f"the last {self._failures} requests gave no usable reply"
                self._rests_until = now + max(_SHORTEST_REST_SECONDS, _REST_PER_SECOND_LOST * seconds)
