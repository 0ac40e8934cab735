"""What `entity` returns."""

from typing import Literal

from hbrain.domain.knowledge import EntityType, RelationType
from hbrain.domain.results import Citation, Result


class EntityRelation(Result):
    """A relation as seen from one of its ends."""

    type: RelationType
    direction: Literal["out", "in"]
    """`out` reads "this entity, type, other", and `in` the other way round."""
    other: str
    other_type: EntityType
    wording: str
    """The text's own verb or phrase, which always reads from source to target. It may be empty."""
    weight: float
    confidence: float
    statements: int
    """How many times the sources state it. `citation` is the surest of them."""
    citation: Citation


class EntityResult(Result):
    name: str
    type: EntityType
    summary: str
    """Its Feynman summary: what it is, why it matters, how it connects and how to use it."""
    sources: list[Citation]
    """The sentences that the summary rests on."""
    aliases: list[str]
    relations: list[EntityRelation]
    """The strongest first. A hub has more than are listed: see `total_relations`."""
    mentions: list[Citation]
    """A sentence from each passage that mentions it, definitions first. A hub has more: see `total_mentions`."""
    total_relations: int
    total_mentions: int
