"""The digest layer: a document's summary, point by point, and the nodes that are drawn from those points alone."""

from typing import Literal, get_args

from msgspec import Struct

StatementType = Literal["Insight", "Action", "Question"]
NameType = Literal["Topic", "Concept", "Person", "Project", "Resource"]
NodeType = Literal[StatementType, NameType]
PointKind = Literal[StatementType, "Gist"]
"""A gist only says what a stretch of the document is about. It gives names, and is no node itself."""

STATEMENT_TYPES: tuple[StatementType, ...] = get_args(StatementType)

Voice = Literal["user", "author", "model"]

LinkType = Literal[
    "LEADS_TO", "CONTRADICTS", "SUPPORTS", "FOLLOWS_UP", "BELONGS_TO", "RELATES_TO", "AUTHORED_BY", "MENTIONS"
]

LINK_WEIGHTS: dict[LinkType, float] = {
    "LEADS_TO": 0.95,
    "CONTRADICTS": 0.90,
    "SUPPORTS": 0.85,
    "FOLLOWS_UP": 0.80,
    "BELONGS_TO": 0.72,
    "RELATES_TO": 0.60,
    "AUTHORED_BY": 0.50,
    "MENTIONS": 0.35,
}

NOTE_PREFIX = "note:"
"""A document whose id begins with this is the user's own thought."""


class Named(Struct, frozen=True, array_like=True):
    name: str
    type: NameType
    is_author: bool = False


class Point(Struct, frozen=True, omit_defaults=True):
    """One piece of a summary, with the words of the document that it rests on."""

    kind: PointKind
    sentence: int
    """The number, within the passage, of the sentence in which those words begin."""
    start: int
    end: int
    weight: float = 0
    """How much it deserves its place, against others of its kind."""
    text: str = ""
    """An LLM's wording. Empty where the summary quotes."""
    done: bool = False
    """An action whose box is ticked."""
    against: int | None = None
    """The `start` of another point of the document, which this one contradicts."""
    names: tuple[Named, ...] = ()


class PassageDigest(Struct, frozen=True, omit_defaults=True):
    """A passage's share of its document's summary."""

    points: tuple[Point, ...] = ()
