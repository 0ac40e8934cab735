"""What a search has found, before it is put in the form that users get."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from hbrain.domain.results import Citation, PathStep
from hbrain.domain.stored import StoredPassage
from hbrain.language.names import name_of
from hbrain.language.sentences import plain
from hbrain.recall.chains import Reached
from hbrain.recall.frontier import NOWHERE
from hbrain.recall.index.table import key_of
from hbrain.recall.index.text_rows import OWN

_FLATTENING = 0.15
"""Chances span many orders of magnitude. A score is this power of one, so that scores can be read and scaled."""


class Said(NamedTuple):
    """A sentence of a passage."""

    passage: StoredPassage
    sentence: int


class Hit(NamedTuple):
    passage: StoredPassage
    position: int
    """In the snapshot."""
    score: float
    steps: tuple[PathStep, ...]
    bridges: tuple[Said, ...] = ()
    """The sentences that name each next passage on the path."""

    @property
    def path(self) -> str:
        return " -> ".join(["question", *(f"({s.via}) -> {s.label}" if s.via else s.label for s in self.steps)])

    @property
    def chance(self) -> float:
        """That the answer needs this passage, if the memory has the answer."""
        return float(min(1, self.score) ** (1 / _FLATTENING))

    @classmethod
    def of(cls, reached: Reached, passages: Mapping[int, StoredPassage]) -> "Hit":
        """`passages` are by position, and hold those of the route."""
        steps, bridges = [], []
        for (position, source, phrase), chance in zip(reached.route, reached.chances, strict=True):
            passage, via = passages[position], ""
            if phrase is not None:
                bridges.append(Said(passages[source], int(phrase["sentence"])))
                via = _name_in(bridges[-1], phrase)
            elif source != NOWHERE:
                via = "used together"
            steps.append(step_to(passage, via, chance))
        return cls(passage, position, chance**_FLATTENING, tuple(steps), tuple(bridges))


def step_to(passage: StoredPassage, via: str, energy: float) -> PathStep:
    return PathStep(label=passage.label, document=passage.document, via=via, energy=round(energy, 6))


class Gated(NamedTuple):
    hits: list[Hit]
    """Best first."""
    suppressed: list[Citation]
    answering: list[Said]
    """The sentences whose propositions answer the question's, best first: the cause of a "why", say."""


def _name_in(said: Said, phrase: np.void) -> str:
    if phrase["form"] == OWN:
        title, section = said.passage.title, said.passage.section
        return section[-1] if section and key_of(name_of(title)) != phrase["name"] else title
    return plain(said.passage.sentence(said.sentence))[phrase["start"] : phrase["end"]]
