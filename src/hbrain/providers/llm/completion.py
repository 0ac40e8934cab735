"""Read a chat completion off the wire, whether or not the server streams it."""

import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING

import msgspec

from hbrain.providers.llm.endpoint import Endpoint, PassingError
from hbrain.providers.llm.errors import OutageError

if TYPE_CHECKING:
    import httpx2

_MOST_CHARACTERS_A_TOKEN = 16


class _Message(msgspec.Struct):
    content: str | None = None
    reasoning_content: str | None = None
    reasoning: str | None = None


class _Choice(msgspec.Struct):
    delta: _Message | None = None
    message: _Message | None = None
    finish_reason: str | None = None


class Usage(msgspec.Struct):
    prompt_tokens: int | None = None
    completion_tokens: int | None = None


class _Event(msgspec.Struct):
    choices: list[_Choice] | None = None
    usage: Usage | None = None
    error: object = None


@dataclass
class Completion:
    """What has arrived so far. It outlives a failure, because what arrived must be paid for."""

    content: str = ""
    reasoning: str = ""
    finish_reason: str = ""
    usage: Usage | None = None

    def receive(
        self,
        endpoint: Endpoint,
        response: "httpx2.Response",
        timeout: float,
        limit: int,
        on_chunk: Callable[[str], None],
    ) -> None:
        # A busy server keeps the connection alive with blank lines, so only text puts the deadline off.
        deadline = time.monotonic() + timeout
        for data in _events(response):
            if data == "[DONE]":
                self.finish_reason = self.finish_reason or "stop"
            elif data and self._take(_event(endpoint, data), on_chunk):
                deadline = time.monotonic() + timeout
            if len(self.content) + len(self.reasoning) > limit * _MOST_CHARACTERS_A_TOKEN:
                self.finish_reason = "length"
                return
            if time.monotonic() > deadline and not self.finish_reason:
                raise TimeoutError
        if not self.finish_reason:
            raise PassingError("the reply broke off")

    def _take(self, event: _Event, on_chunk: Callable[[str], None]) -> bool:
        """Whether the event brought any text."""
        self.usage = event.usage or self.usage
        choice = event.choices[0] if event.choices else _Choice()
        self.finish_reason = choice.finish_reason or ("stop" if choice.message else self.finish_reason)
        message = choice.delta or choice.message or _Message()
        self.reasoning += (reasoning := message.reasoning_content or message.reasoning or "")
        if message.content:
            self.content += message.content
            on_chunk(message.content)
        return bool(message.content or reasoning)


def _events(response: "httpx2.Response") -> Iterator[str]:
    """The JSON of each event, and an empty string for each sign of life."""
    streamed = "event-stream" in response.headers.get("content-type", "")
    held = b""
    for received in response.iter_bytes():  # its iter_lines would also break at a U+2028 inside a string
        held += received
        if streamed:
            *lines, held = held.split(b"\n")
            yield from (line[5:].decode(errors="replace").strip() for line in lines if line.startswith(b"data:"))
        yield ""
    yield held.removeprefix(b"data:").decode(errors="replace").strip()


def _event(endpoint: Endpoint, data: str) -> _Event:
    try:
        event = msgspec.json.decode(data, type=_Event)
    except msgspec.DecodeError:
        raise OutageError("the server's answer is not a chat completion. Check base_url") from None
    if event.error:
        code = event.error.get("code") if isinstance(event.error, dict) else None
        raise endpoint.failure(code if isinstance(code, int) else 500, event.error)
    return event
