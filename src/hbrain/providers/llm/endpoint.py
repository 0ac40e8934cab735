"""Post to an OpenAI-compatible server, with time-outs and back-off, and with errors that are safe to show and keep."""

import random
import re
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from typing import TYPE_CHECKING, Any, TypeVar

from hbrain.errors import ModelError
from hbrain.providers.llm.errors import LlmError, OutageError, RefusedError, TooLongError
from hbrain.settings.llm import EndpointSettings

if TYPE_CHECKING:
    import httpx2
    import openai

T = TypeVar("T")

FIRST_PAUSE_SECONDS = 0.5
_LONGEST_PAUSE_SECONDS = 120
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
        self._closed = threading.Event()
        self._connecting = threading.Lock()
        self._client: openai.OpenAI | None = None
        self._quiet_until = 0.0

    def retrying(self, attempt: Callable[[], T], *, patient: bool = True) -> T:
        """Try again after each passing outage. Time-outs are dear, so only a `patient` caller sits through a second."""
        failures = time_outs = 0
        while True:
            with self._slots:
                self._wait(self._quiet_until - time.monotonic())
                try:
                    return attempt()
                except PassingError as error:
                    failures, time_outs = failures + 1, time_outs + error.timed_out
                    backed_off = min(FIRST_PAUSE_SECONDS * 2 ** min(failures - 1, 6), 30) * random.uniform(0.75, 1)
                    pause = backed_off if error.pause is None else error.pause
                    if failures > self._settings.retries or time_outs > patient or pause > _LONGEST_PAUSE_SECONDS:
                        raise OutageError(str(error)) from None
                    # The limit is the server's, so every thread keeps the pause.
                    self._quiet_until = max(self._quiet_until, time.monotonic() + pause)

    @contextmanager
    def post(self, path: str, body: dict[str, Any]) -> Iterator["httpx2.Response"]:
        """The response, with its body still to be read."""
        import httpx2
        import openai

        url = self._settings.base_url
        try:
            with closing(self._connected().post(path, body=body, cast_to=httpx2.Response, stream=True)) as response:
                yield response
        except openai.APIStatusError as error:
            raise self.failure(error.status_code, error.body, error.response.headers.get("retry-after", "")) from None
        except (openai.APITimeoutError, httpx2.TimeoutException, TimeoutError):
            raise PassingError(f"{url} was silent for {self._settings.timeout:g} s", timed_out=True) from None
        except (openai.APIConnectionError, httpx2.RequestError) as error:
            cause = self._redacted(str(error.__cause__ or error))
            raise PassingError(f"the connection to {url} failed ({cause})") from None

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

    def check_open(self) -> None:
        if self._closed.is_set():
            raise ModelError(f"The calls to {self._settings.base_url} were stopped")

    def close(self) -> None:
        """Calls that are under way end at their next chunk or pause."""
        self._closed.set()
        if self._client:
            self._client.close()

    def _wait(self, seconds: float) -> None:
        self._closed.wait(max(seconds, 0))
        self.check_open()

    def _redacted(self, message: str) -> str:
        key = self._settings.api_key.get_secret_value()
        return " ".join((message.replace(key, "***") if key else message).split())[:300]

    def _connected(self) -> "openai.OpenAI":
        with self._connecting:
            if self._client is None:
                from hbrain.providers.llm.connection import connect

                self._client = connect(self._settings)
            return self._client


def _seconds(retry_after: str) -> float | None:
    """The header holds seconds or a date."""
    from email.utils import mktime_tz, parsedate_tz

    if re.fullmatch(r"\d+(\.\d+)?", retry_after):
        return float(retry_after)
    date = parsedate_tz(retry_after)
    return mktime_tz(date) - time.time() if date else None
