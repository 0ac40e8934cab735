"""The ways in which a request fails, told apart by what the caller can do next."""

from hbrain.errors import ModelError


class LlmError(ModelError):
    """A request failed for good. The caller can go on without the LLM."""


class OutageError(LlmError):
    """The endpoint is at fault, so another request would fare no better."""


class RefusedError(LlmError):
    """The endpoint refused this request for what it holds."""


class BadReplyError(LlmError):
    """The reply is not what was asked for."""


class TooLongError(LlmError):
    """The prompt or the reply did not fit. Less input may."""


class SpendingCapError(ModelError):
    """The run has spent what it may. It stops, and the next run resumes it."""

    def __init__(self, message: str, needed: int = 0) -> None:
        super().__init__(message)
        self.needed = needed
        """The tokens of the request that was not sent."""
