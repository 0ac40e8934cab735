"""What `duplicates`, `merge`, `split` and `dismiss` return."""

from typing import Literal

from hbrain.domain.knowledge import EntityType
from hbrain.domain.results import Citation, Result


class Duplicate(Result):
    """Two entities that may be one. Nothing is merged until someone says so."""

    key: str
    """What `dismiss` takes."""
    a: str
    b: str
    type: EntityType
    score: float
    """From 0 to 1. It orders the suggestions, and is no probability."""
    reasons: list[str]
    a_source: Citation
    b_source: Citation


class Identification(Result):
    """A decision on who is who."""

    id: str
    """What `unmerge` takes."""
    kind: Literal["merge", "split"]
    names: list[str]
    """The two that were merged, or the namesakes that were split off. A name that no document holds now is left out."""
    documents: list[str]
    """Those whose mentions a split has moved."""


class Dismissal(Result):
    key: str
    kind: Literal["conflict", "duplicate", "node", "rule"]
    dismissed: bool
    """False once the dismissal has been undone."""
