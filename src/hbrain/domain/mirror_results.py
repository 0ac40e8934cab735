"""What `cypher` returns, and what `status` says of the graph-database mirror."""

from typing import Any, Literal

from pydantic import BaseModel, ConfigDict

_CONFIG = ConfigDict(frozen=True, defer_build=True, use_attribute_docstrings=True)


class MirrorStatus(BaseModel):
    model_config = _CONFIG

    state: Literal["current", "behind", "failing"]
    """A mirror is also behind if it lacks a decision, such as a merge."""
    revision: int | None
    """The space's revision that it holds. None until it is built."""
    lag: int
    """The documents that it has yet to take in or drop. An edit is one of each."""
    failures: int = 0
    """Attempts in a row that have failed."""
    error: str = ""


class CypherResult(BaseModel):
    model_config = _CONFIG

    columns: list[str]
    rows: list[list[Any]]
    """Plain JSON values. A node or an edge is a mapping, and a date is a string."""
