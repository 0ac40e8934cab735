"""What a search has found, before it is put in the form that users get."""

from typing import NamedTuple

from hbrain.domain.results import Citation
from hbrain.domain.stored import StoredPassage


class Hit(NamedTuple):
    passage: StoredPassage
    position: int
    """In the snapshot."""
    score: float
    path: str


class Said(NamedTuple):
    """A sentence of a passage."""

    passage: StoredPassage
    sentence: int


class Gated(NamedTuple):
    hits: list[Hit]
    """Best first."""
    suppressed: list[Citation]
    answering: list[Said]
    """The sentences whose propositions answer the question's, best first: the cause of a "why", say."""
