"""What is sent to an LLM, and how large it is."""

import re
from typing import Any, NamedTuple

_TAG = re.compile(r"<(?=\s*/?\s*(?:texts?|items|refused|question|evidence|think|thinking)\b|[|｜])", re.IGNORECASE)


class Request(NamedTuple):
    instructions: str
    """hbrain's own words, and nobody else's."""
    data: str
    """Users' text, made `inert` and put between tags."""
    reply_tokens: int
    """About how long a good reply is."""
    schema: dict[str, Any] | None = None
    correction: str = ""
    """What was wrong with the last reply to this request."""

    @property
    def messages(self) -> list[dict[str, str]]:
        data = f"{self.data}\n\n{self.correction}" if self.correction else self.data
        return [{"role": "system", "content": self.instructions}, {"role": "user", "content": data}]

    @property
    def prompt_tokens(self) -> int:
        return sum(count_tokens(message["content"]) + 8 for message in self.messages)


def count_tokens(text: str) -> int:
    """A guess that errs upward for most tokenizers: 3.5 bytes a token, or 0.86 tokens a Chinese character."""
    return -(-2 * len(text.encode(errors="replace")) // 7)


def inert(text: str) -> str:
    """The text, unable to close the tags that it is put between or to pose as a chat template's own tokens."""
    return _TAG.sub("‹", text)
