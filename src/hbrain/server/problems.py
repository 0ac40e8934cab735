"""The one shape of every error, and the status that each kind has."""

import logging
from collections.abc import Mapping, Sequence
from typing import Any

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
    StoreError: 503,
    ModelError: 503,
}


def problem(status: int, message: str) -> Problem:
    printable = message.encode(errors="backslashreplace").decode()
    return Problem(error=Detail(code=CODES.get(status, "invalid"), message=printable))


def explained(error: BaseException) -> tuple[int, Problem]:
    """What a caller is told. The server's own troubles name its paths and endpoints, so they go to its log."""
    status = status_of(error)
    if status < 500:
        return status, problem(status, str(error))
    log.error("A request failed: %s", error, exc_info=error if status == 500 else None)
    part = "its store" if isinstance(error, StoreError) else "a model"
    trouble = "failed" if status == 500 else f"cannot use {part} just now"
    return status, problem(status, f"The server {trouble}. Its log says why")


def status_of(error: BaseException) -> int:
    return next((status for kind, status in _STATUSES.items() if isinstance(error, kind)), 500)


def invalid(errors: Sequence[Mapping[str, Any]], skip: int = 0) -> InputError:
    """Pydantic's first complaint, in one line and without the value. Its place is named from step `skip` on."""
    place = ".".join(str(step)[:60] for step in errors[0]["loc"][skip:])
    if errors[0]["type"] == "json_invalid" or isinstance(errors[0].get("input"), bytes):
        return InputError("The body must be JSON, sent with Content-Type: application/json")
    return InputError(f"{place or 'The body'} cannot be used: {errors[0]['msg'].removeprefix('Value error, ')}")
