"""The one shape of every error, and the status that each kind has."""

import logging

from pydantic import BaseModel

from hbrain.errors import DocumentError, HBrainError, InputError, ModelError, NotFoundError, StoreError

log = logging.getLogger("hbrain.server")


class UnknownCallerError(HBrainError):
    """A token is needed, and none that is valid was given."""


class ForbiddenError(HBrainError):
    """The caller's role, or the site that the request comes from, does not allow it."""


class TooLargeError(HBrainError):
    """A request's body is over the limit."""


class TooFastError(HBrainError):
    """A client has used up its requests for the moment."""


class Detail(BaseModel):
    code: str
    message: str


class Problem(BaseModel):
    """OpenAI's clients read the same shape."""

    error: Detail


CODES = {
    400: "invalid",
    401: "unauthorized",
    403: "forbidden",
    404: "not_found",
    405: "method_not_allowed",
    413: "too_large",
    429: "too_fast",
    500: "internal",
    503: "unavailable",
}
_STATUSES = {
    InputError: 400,
    DocumentError: 400,
    UnknownCallerError: 401,
    ForbiddenError: 403,
    NotFoundError: 404,
    TooLargeError: 413,
    TooFastError: 429,
}


def problem(status: int, message: str) -> Problem:
    printable = message.encode(errors="backslashreplace").decode()
    return Problem(error=Detail(code=CODES.get(status, "invalid"), message=printable))


def explained(error: BaseException) -> tuple[int, Problem]:
    """What a caller is told. The server's own troubles name its paths and endpoints, so they go to its log."""
    for kind, status in _STATUSES.items():
        if isinstance(error, kind):
            return status, problem(status, str(error))
    if isinstance(error, StoreError | ModelError):
        log.error("%s", error)
        part = "store" if isinstance(error, StoreError) else "model"
        return 503, problem(503, f"The server cannot use its {part} just now. Its log says why")
    log.error("A request failed", exc_info=error)
    return 500, problem(500, "The server failed. Its log says why")
