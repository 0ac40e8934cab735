"""Post to an OpenAI-compatible server, with time-outs and back-off, and with errors that are safe to show and keep."""

import random
import re
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any, TypeVar

from hbrain.providers.llm.connection import Connection
from hbrain.providers.llm.content import one_line
from hbrain.providers.llm.errors import LlmError, OutageError, RefusedError, TooLongError
from hbrain.settings.llm import EndpointSettings

if TYPE_CHECKING:
    import httpx2

T = TypeVar("T")

FIRST_PAUSE_SECONDS = 0.5
_LONGEST_PAUSE_SECONDS, _BRIEF_PAUSE_SECONDS = 120, 10
_OVERFLOW = re.compile(r"context.(?:size|length|window)|too (?:long|large|many tokens)|input length", re.IGNORECASE)


class PassingError(OutageError):
    """An outage that may be over in a moment."""

    def __init__(self, message: str, *, pause: float | None = None, timed_out: bool = False) -> None:
        super().__init__(message)
        self.pause, self.timed_out = pause, timed_out


class Endpoint:
    def __init__(self, settings: EndpointSettings) -> None:
        self._settings = settings
        self._slots = threading.BoundedSemaphore(settings.concurrency)
        self._connection = Connection(settings)
        self._quiet_until = 0.0

    def retrying(self, attempt: Callable[[], T], *, patient: bool = True) -> T:
        """Try again after each passing outage. Only a `patient` caller sits through a long pause or two time-outs."""
        longest_pause = _LONGEST_PAUSE_SECONDS if patient else _BRIEF_PAUSE_SECONDS
        failures = time_outs = 0
        while True:
            with self._slots:
                self._connection.pause(self._quiet_until - time.monotonic())
                try:
                    return attempt()
                except PassingError as error:
                    self._connection.pause()  # closing looks like a broken connection, but is no fault of the server's
                    failures, time_outs = failures + 1, time_outs + error.timed_out
                    backed_off = min(FIRST_PAUSE_SECONDS * 2 ** min(failures - 1, 6), 30) * random.uniform(0.75, 1)
                    pause = backed_off if error.pause is None else error.pause
                    if failures > self._settings.retries or time_outs > patient or pause > longest_pause:
                        raise OutageError(str(error)) from None
                    # The limit is the server's, so every thread keeps the pause.
                    self._quiet_until = max(self._quiet_until, time.monotonic() + pause)

    @contextmanager
    def post(self, path: str, body: dict[str, Any]) -> Iterator["httpx2.Response"]:
        """The response, with its body still to be read."""
        import httpx2

        url = self._settings.base_url
        try:
            with self._connection.post(path, body) as response:
                if not response.is_success:
                    raise self.failure(response.status_code, _error(response), response.headers.get("retry-after", ""))
                yield response
        except (httpx2.TimeoutException, TimeoutError):
            raise PassingError(f"{url} was silent for {self._settings.timeout:g} s", timed_out=True) from None
        except httpx2.RequestError as error:
            raise PassingError(f"the connection to {url} failed ({self._redacted(str(error))})") from None

    def failure(self, status: int, body: object, retry_after: str = "") -> LlmError:
        """A server's words may repeat the key or the prompt, so they are left out where they add least."""
        answered = f"{self._settings.base_url} answered HTTP {status}"
        said = self._redacted(str(body.get("message", body) if isinstance(body, dict) else body or ""))
        if status in (401, 403):
            return OutageError(f"{answered}. Check api_key")
        if status in (408, 409, 429) or status >= 500:
            return PassingError(
                answered + (", its rate limit or quota" if status == 429 else ""), pause=_seconds(retry_after)
            )
        if status in (400, 413, 422):
            return (TooLongError if status == 413 or _OVERFLOW.search(said) else RefusedError)(f"{answered}: {said}")
        return OutageError(
            f"{answered}. Check " + ("the account's balance" if status == 402 else "base_url and the model's name")
        )

    def close(self) -> None:
        """Calls that are under way end at once."""
        self._connection.close()

    def _redacted(self, message: str) -> str:
        key = self._settings.api_key.get_secret_value()
        return one_line(message.replace(key, "***") if key else message)[:300]


def _error(response: "httpx2.Response") -> object:
    """Most servers put it under "error", vLLM has put it at the top, and a proxy sends a page."""
    response.read()
    try:
        body = response.json()
    except ValueError:
        return response.text
    return body.get("error", body) if isinstance(body, dict) else body


def _seconds(retry_after: str) -> float | None:
    """The header holds seconds or a date."""
    from email.utils import mktime_tz, parsedate_tz

    if re.fullmatch(r"\d+(\.\d+)?", retry_after):
        return float(retry_after)
    date = parsedate_tz(retry_after)
    return mktime_tz(date) - time.time() if date else None
