"""Search and ask."""

from collections.abc import Callable
from datetime import date

from hbrain.domain.results import Answer, SearchResult
from hbrain.memory.handle import Handle


class Questions(Handle):
    def search(
        self, question: str, k: int = 10, *, deep: bool = False, learn: bool = True, as_of: date | str | None = None
    ) -> SearchResult:
        """The `k` passages that best answer a question, each with the path that led to it. It never calls an LLM.

        With `learn` it is logged, and its `id` can be given to `feedback`.
        """
        return self._engine.inquiry.search(question, k, deep=deep, learn=learn, as_of=as_of)

    def ask(
        self,
        question: str,
        *,
        learn: bool = True,
        as_of: date | str | None = None,
        on_text: Callable[[str], None] | None = None,
    ) -> Answer:
        """An answer with citations. `found` is false if the documents do not say.

        It quotes the few sentences that answer. With an LLM it is written, and `on_text` gets its pieces as they come.
        """
        return self._engine.inquiry.ask(question, learn=learn, as_of=as_of, on_text=on_text)
