"""Count a run's tokens, and hold it to its cap however many calls are under way."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager

from hbrain.providers.llm.errors import SpendingCapError
from hbrain.providers.llm.request import Request

_SETTING = "llm.max_tokens_spent (HBRAIN_LLM__MAX_TOKENS_SPENT)"


class Meter:
    """A call first sets aside the most that it can cost, so calls that run together cannot overrun the cap."""

    def __init__(self, cap: int | None) -> None:
        self.spent = 0
        self.fruitful = False
        """Whether any reply of this run could be used."""
        self._cap = cap
        self._reserved = 0
        self._understated = 1.0
        """The most by which the server's count of a prompt has exceeded our guess."""
        self._changed = threading.Condition()

    @contextmanager
    def allowance(self, request: Request, wanted: int) -> Iterator[int]:
        """The tokens that the reply may take: those `wanted`, or fewer if the cap leaves room for a good reply."""
        if self._cap is None:
            yield wanted
            return
        with self._changed:
            while True:
                prompt = round(request.prompt_tokens * self._understated)
                granted = min(wanted, self._cap - self.spent - self._reserved - prompt)
                if granted == wanted or not self._reserved:
                    break
                self._changed.wait()
            if granted < (least := min(wanted, request.reply_tokens)):
                raise self.refusal(prompt + least)
            self._reserved += prompt + granted
        try:
            yield granted
        finally:
            with self._changed:
                self._reserved -= prompt + granted
                self._changed.notify_all()

    def count(self, request: Request, prompt_tokens: int, completion_tokens: int) -> None:
        with self._changed:
            self.spent += prompt_tokens + completion_tokens
            self._understated = max(self._understated, prompt_tokens / request.prompt_tokens)

    def refusal(self, needed: int) -> SpendingCapError:
        if not self.fruitful:
            return SpendingCapError(
                f"The cap of {self._cap:,} tokens is too small for one request, which needs at least "
                f"{self.spent + needed:,}. Raise {_SETTING}, then run the same command again",
                needed,
            )
        return SpendingCapError(
            f"Stopped at the cap of {self._cap:,} tokens, with {self.spent:,} spent. Run the same command again to go "
            f"on, at no cost for what has been read, or raise {_SETTING}",
            needed,
        )
