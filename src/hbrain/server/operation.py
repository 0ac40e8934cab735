"""An operation is a function on a space's `Memory`, with the role that it needs. Routes and tools are made from it."""

import inspect
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Generic, Self, TypeVar, get_origin

from pydantic import BaseModel, ConfigDict, Field, create_model, model_validator

from hbrain.store.tokens import Role

R = TypeVar("R")


class Arguments(BaseModel):
    model_config = ConfigDict(extra="forbid", allow_inf_nan=False)

    @model_validator(mode="after")
    def _encodable(self) -> Self:
        try:
            self.model_dump_json()
        except ValueError:
            raise ValueError("it holds half of a surrogate pair, or is nested too deeply") from None
        return self


class Paged(Arguments):
    offset: int = Field(0, ge=0, le=10**9, description="Where to start: the last reply's X-Next-Offset.")
    limit: int = Field(100, ge=1, le=1000)


@dataclass(frozen=True)
class Operation(Generic[R]):
    function: Callable[..., R]
    """It takes the memory, and then the arguments by name."""
    role: Role
    changes: bool
    """Whether it is recorded under its maker."""
    creates: bool
    """Whether it makes a space that does not exist."""
    lookup: bool
    """Whether it is also a GET. Such an operation is cheap, spends nothing and learns nothing."""
    documents: Callable[[R], list[str]]
    """The ids of the documents that a change concerned."""

    @property
    def name(self) -> str:
        return self.function.__name__

    @property
    def description(self) -> str:
        return inspect.getdoc(self.function) or ""

    @property
    def result(self) -> Any:
        return inspect.signature(self.function).return_annotation

    @property
    def paged(self) -> bool:
        """A list comes in pages, unless the operation has a `limit` of its own."""
        lists = get_origin(self.result) is list and not self.changes
        return lists and "limit" not in inspect.signature(self.function).parameters

    @property
    def plain(self) -> bool:
        """Whether JSON can give all that it needs. The others take or give files, and have routes of their own."""
        parameters = inspect.signature(self.function).parameters.values()
        return not any(one.kind is one.KEYWORD_ONLY and one.default is one.empty for one in parameters)

    @cached_property
    def arguments(self) -> type[Arguments]:
        """The function's parameters. Those after a `*` are the server's to give, and no caller's."""
        _, *parameters = inspect.signature(self.function).parameters.values()
        fields: dict[str, Any] = {
            one.name: (one.annotation, ... if one.default is one.empty else one.default)
            for one in parameters
            if one.kind is not one.KEYWORD_ONLY
        }
        title = f"{self.name.title().replace('_', '')}Arguments"
        return create_model(title, __base__=Paged if self.paged else Arguments, **fields)


OPERATIONS: dict[str, Operation[Any]] = {}


def operation(
    role: Role,
    *,
    changes: bool | None = None,
    creates: bool = False,
    lookup: bool = False,
    documents: Callable[[Any], list[str]] = lambda _: [],
) -> Callable[[Callable[..., R]], Operation[R]]:
    """Declare an operation. What needs more than a reader counts as a change, unless `changes` says otherwise."""

    def declare(function: Callable[..., R]) -> Operation[R]:
        declared = Operation(
            function, role, role != "reader" if changes is None else changes, creates, lookup, documents
        )
        OPERATIONS[declared.name] = declared
        return declared

    return declare
