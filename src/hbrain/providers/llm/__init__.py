"""A client for any OpenAI-compatible LLM."""

from hbrain.providers.llm.client import Llm
from hbrain.providers.llm.errors import BadReplyError, LlmError, OutageError, SpendingCapError, TooLongError
from hbrain.providers.llm.request import Request, count_tokens, inert
from hbrain.providers.llm.schema import decoded, schema_of, shown_as

__all__ = [
    "BadReplyError",
    "Llm",
    "LlmError",
    "OutageError",
    "Request",
    "SpendingCapError",
    "TooLongError",
    "count_tokens",
    "decoded",
    "inert",
    "schema_of",
    "shown_as",
]
