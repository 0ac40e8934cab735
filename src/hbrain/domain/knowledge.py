"""The knowledge layer: typed entities and weighted relations, each tied to the sentence that states it."""

from typing import Literal

from msgspec import Struct

EntityType = Literal[
    "Document", "Image", "Agent", "Object", "Concept", "Event", "Activity", "Rule", "Metric", "Time", "Location",
    "Statement", "Issue",
]  # fmt: skip

RelationType = Literal[
    "defines", "causes", "depends_on", "requires", "mitigates", "contradicts", "affects", "prohibits", "permits",
    "responsible_for", "performs", "uses", "creates", "contains", "belongs_to", "part_of", "measures", "attribute",
    "evidence_for", "describes", "mentions", "derived_from",
]  # fmt: skip

RELATION_WEIGHTS: dict[RelationType, float] = {
    "defines": 1.00,
    "causes": 0.95,
    "depends_on": 0.92,
    "requires": 0.90,
    "mitigates": 0.90,
    "contradicts": 0.90,
    "affects": 0.85,
    "prohibits": 0.85,
    "permits": 0.82,
    "responsible_for": 0.80,
    "performs": 0.78,
    "uses": 0.75,
    "creates": 0.75,
    "contains": 0.72,
    "belongs_to": 0.72,
    "part_of": 0.72,
    "measures": 0.65,
    "attribute": 0.58,
    "evidence_for": 0.55,
    "describes": 0.45,
    "mentions": 0.35,
    "derived_from": 0.30,
}

WEAK_RELATIONS: frozenset[RelationType] = frozenset(
    {"attribute", "evidence_for", "describes", "mentions", "derived_from"}
)
"""Activation reaches a node by one of these, but goes no further."""


class Entity(Struct, frozen=True, omit_defaults=True):
    """One passage's mention of an entity. The entity itself is only the sum of its living mentions."""

    name: str
    type: EntityType
    sentence: int
    """The number, within the passage, of the sentence that best shows it."""
    confidence: float = 1.0
    aliases: tuple[str, ...] = ()
    """Other names that this passage gives it."""
    summary: str = ""
    """An LLM's Feynman summary, from this document alone."""
    defined: bool = False
    """Whether `sentence` says what the entity is."""


class Relation(Struct, frozen=True, omit_defaults=True):
    """`source` and `target` are the names of entities of the same passage's reading."""

    source: str
    type: RelationType
    target: str
    sentence: int
    confidence: float = 1.0
    wording: str = ""
    """The text's own verb or phrase, which says more than the type: "was born in"."""


class Rejection(Struct, frozen=True):
    """Something that an LLM proposed and the checks refused, kept for inspection."""

    item: str
    reason: str
