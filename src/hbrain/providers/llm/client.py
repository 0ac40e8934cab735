"""Ask an LLM for checked JSON or for streamed prose."""

import copy
import re
from collections.abc import Callable
from typing import TypeVar

from hbrain.providers.llm.breaker import Breaker
from hbrain.providers.llm.completion import Completion, Usage
from hbrain.providers.llm.content import StreamedContent, json_in, without_thoughts
from hbrain.providers.llm.dialect import Dialect
from hbrain.providers.llm.endpoint import Endpoint, PassingError
from hbrain.providers.llm.errors import BadReplyError, OutageError, RefusedError, TooLongError
from hbrain.providers.llm.meter import Meter
from hbrain.providers.llm.request import Request, count_tokens
from hbrain.settings.llm import LlmSettings

T = TypeVar("T")

_HEADROOM = 1.6
"""A request is planned so that its reply may be this much longer than expected."""

_CORRECTION = "Your last reply could not be used: {}. Reply again, with one complete JSON object in the form given."


class Llm:
    """Safe to share among threads. `on_spent` gets the model, the prompt tokens and the completion tokens of a call."""

    def __init__(self, settings: LlmSettings, on_spent: Callable[[str, int, int], None] = lambda *_: None) -> None:
        self.settings = settings
        self._on_spent = on_spent
        self._endpoint = Endpoint(settings)
        self._dialects = [Dialect()]
        """The last one is in force."""
        self._patient = True
        self.begin_run()

    def begin_run(self) -> None:
        """Start the cap afresh, and give an endpoint that was failing another chance."""
        self.meter, self._breaker = Meter(self.settings.max_tokens_spent), Breaker()

    def for_one_question(self) -> "Llm":
        """The same endpoint, with a cap of its own and the patience of someone who waits at a prompt."""
        llm = copy.copy(self)
        llm._patient = False
        llm.begin_run()
        return llm

    def close(self) -> None:
        """Work that is under way ends with a `ModelError`, and so stays queued."""
        self._endpoint.close()

    def fits(self, prompt_tokens: int, reply_tokens: int) -> bool:
        """Whether a request of this size leaves headroom in the context, the reply limit and the cap."""
        settings, reply = self.settings, reply_tokens * _HEADROOM
        room = min(settings.context, settings.max_tokens_spent or settings.context)
        return reply <= settings.max_reply_tokens and prompt_tokens + reply <= room

    def ask(self, request: Request, check: Callable[[str], T]) -> T:
        """What `check` makes of the reply's JSON. If it raises `BadReplyError`, the LLM is told why and tries again."""
        with self._breaker.watching():
            try:
                checked = check(self._json(request))
            except BadReplyError as error:
                checked = check(self._json(request._replace(correction=_CORRECTION.format(error))))
        self.meter.fruitful = True
        return checked

    def write(self, request: Request, opening: re.Pattern[str], on_text: Callable[[str], None]) -> bool:
        """Stream prose that should begin with `opening`. Returns whether the LLM came to its end."""
        content = StreamedContent(opening)
        completion = self._complete(request, content, on_text)
        if not without_thoughts(completion.content):
            raise TooLongError("the reply's token limit was reached before it began")
        on_text(content.finish())
        return completion.finish_reason == "stop"

    def _json(self, request: Request) -> str:
        completion = self._complete(request)
        if completion.finish_reason == "length":
            raise TooLongError("the reply was cut off at its token limit")
        return json_in(completion.content)

    def _complete(
        self, request: Request, content: StreamedContent | None = None, on_text: Callable[[str], None] = lambda _: None
    ) -> Completion:
        """A completion that is blank only if it was cut off."""
        wanted = min(self.settings.max_reply_tokens, self.settings.context - request.prompt_tokens)
        if wanted < min(request.reply_tokens, self.settings.max_reply_tokens) // 2:
            raise TooLongError(f"the request does not fit llm.context, which is {self.settings.context:,} tokens")
        shown = False

        def on_chunk(chunk: str) -> None:
            nonlocal shown
            if content and (text := content.feed(chunk)):
                shown = True
                on_text(text)

        def attempt() -> Completion:
            if content:
                content.restart()
            try:
                return self._metered(request, wanted, on_chunk)
            except PassingError as error:
                raise (OutageError(str(error)) if shown else error) from None  # shown text cannot be taken back

        for _ in range(2):
            completion = self._endpoint.retrying(attempt, patient=self._patient)
            if completion.finish_reason == "content_filter":
                raise RefusedError("the server's content filter stopped the reply")
            if completion.finish_reason == "length" or without_thoughts(completion.content):
                return completion
        raise BadReplyError("the reply was blank")

    def _metered(self, request: Request, wanted: int, on_chunk: Callable[[str], None]) -> Completion:
        meter, completion = self.meter, Completion()
        self._breaker.check()
        with meter.allowance(request, wanted) as granted:
            try:
                self._exchange(request, granted, completion, on_chunk)
            finally:
                if completion.finish_reason or completion.content or completion.reasoning:
                    self._count(meter, request, completion)
        if completion.finish_reason == "length" and granted < wanted and request.schema:
            raise meter.refusal(request.reply_tokens)
        if _was_truncated(request, completion.usage):
            raise TooLongError("the server dropped part of the prompt. Enlarge its context, or lower llm.context")
        return completion

    def _exchange(self, request: Request, limit: int, completion: Completion, on_chunk: Callable[[str], None]) -> None:
        dialect = self._dialects[-1]
        while True:
            body = dialect.body(self.settings.model, request, limit) | self.settings.extra_body
            try:
                with self._endpoint.post("/chat/completions", body) as response:
                    if dialect not in self._dialects:
                        self._dialects.append(dialect)
                    completion.receive(self._endpoint, response, self.settings.timeout, limit, on_chunk)
                    return
            except RefusedError as refusal:
                dialect, refused = dialect.after(str(refusal), request), dialect
                if dialect == refused or completion.content:
                    raise

    def _count(self, meter: Meter, request: Request, completion: Completion) -> None:
        usage = completion.usage or Usage()
        prompt = usage.prompt_tokens or request.prompt_tokens
        reply = usage.completion_tokens or count_tokens(completion.content + completion.reasoning)
        meter.count(request, prompt, reply)
        self._on_spent(self.settings.model, prompt, reply)


def _was_truncated(request: Request, usage: Usage | None) -> bool:
    """Ollama cuts a prompt to its context without a word. It then counts a power of two, far below our guess."""
    counted = (usage and usage.prompt_tokens) or 0
    return counted >= 2048 and counted.bit_count() == 1 and request.prompt_tokens > 1.5 * counted
