"""A document as a row of sentences, and the things that they mention."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal, NamedTuple

from hbrain.domain.assertions import Claim, claims
from hbrain.domain.knowledge import EntityType
from hbrain.domain.propositions import Concept
from hbrain.domain.reading import Reading, SentenceReading
from hbrain.domain.stored import StoredPassage
from hbrain.language.script import Language, language_of
from hbrain.language.sentences import plain
from hbrain.language.wording import NUMBERING
from hbrain.language.words import Word, words
from hbrain.reading.knowledge.vocabulary import Kind, Vocabulary, type_of, vocabulary

Form = Literal["name", "term", "value"]
"""A proper name, a common noun phrase, or a date or amount."""

# How much each kind of evidence says about an entity's type.
STATED, HEAD, DESCRIBED, ROLE, PARSED, GUESSED = 20.0, 6.0, 5.0, 3.0, 2.0, 0.5


@dataclass(eq=False, slots=True)
class Thing:
    """An entity of one document, while the evidence about it is gathered."""

    name: str
    form: Form
    matters: bool = False
    """Whether it is kept even if no relation needs it."""
    noun: str = ""
    """The head of what the text says it is, by which the text may refer to it: "the film"."""
    evidence: dict[tuple[Kind, float], None] = field(default_factory=dict)
    type: EntityType = "Concept"
    confidence: float = 0.5
    """From 0.5 with no evidence of its type toward 1, and less where the evidence disagrees."""

    def suggest(self, kind: Kind | None, weight: float) -> None:
        """Note evidence of its type. A repeat does not count, so that a parser's habit cannot outvote the text."""
        if kind is None or (kind, weight) in self.evidence:
            return
        self.evidence[kind, weight] = None
        votes: dict[EntityType, float] = {}
        for its_kind, its_weight in self.evidence:
            votes[type_of(its_kind)] = votes.get(type_of(its_kind), 0) + its_weight
        self.type = max(votes, key=votes.__getitem__)
        self.confidence = round(0.5 + 0.5 * votes[self.type] / (sum(votes.values()) + 2), 2)

    @property
    def is_person(self) -> bool:
        kinds = [(weight, kind) for kind, weight in self.evidence if kind in ("person", "group")]
        return self.type == "Agent" and max(kinds, default=(0, ""))[1] == "person"


class Spot(NamedTuple):
    """Words of a sentence that name something, with what they show of its type."""

    start: int
    end: int
    form: Form
    evidence: tuple[tuple[Kind | None, float], ...] = ()


class Mention(NamedTuple):
    start: int
    end: int
    thing: Thing


@dataclass(eq=False)
class Line:
    passage: int
    number: int
    source: StoredPassage
    raw: str
    text: str
    """Without markup, and without the number of its article or item. Empty for a row, which is read by its cells."""
    language: Language
    reading: SentenceReading
    is_item: bool
    mentions: list[Mention] = field(default_factory=list)
    """In order, and never overlapping."""
    phrases: dict[Concept, tuple[int, int] | None] = field(default_factory=dict)
    """Where each concept that could be a term stands."""
    subject: Mention | None = None
    """What it opens with: a name, or a pronoun or description with the thing that it stands for."""

    @property
    def known(self) -> Vocabulary:
        return vocabulary(self.language)

    @cached_property
    def cut(self) -> list[Word]:
        return words(self.text)

    @cached_property
    def claims(self) -> list[Claim]:
        return list(claims(self.reading.propositions))

    @cached_property
    def is_hedged(self) -> bool:
        """Whether it holds a question, a condition or a report, so that its surface cannot be taken at its word."""
        return bool(self.known.patterns["hedge"].search(self.text))

    def mention_at(self, start: int) -> Mention | None:
        return next((mention for mention in self.mentions if mention.start == start), None)


def lines_of(passages: Sequence[StoredPassage], readings: Sequence[Reading]) -> Iterator[Line]:
    """The sentences of prose and notation, and the rows of tables."""
    for place, (passage, reading) in enumerate(zip(passages, readings, strict=True)):
        if passage.layout.kind == "code":
            continue
        for number, raw in enumerate(passage.sentences()):
            text = "" if passage.layout.kind == "table" else plain(raw)
            numbering = NUMBERING.match(text)
            start = passage.layout.sentences[number].start - passage.layout.start
            before = passage.text[max(0, start - 8) : start].rpartition("\n")[2].strip()
            is_item = bool(numbering and numbering["item"]) or bool(re.fullmatch(r"[-*+]|\d+[.)]", before))
            text = text[numbering.end() :] if numbering else text
            yield Line(place, number, passage, raw, text, language_of(text or raw), reading.of(number), is_item)
