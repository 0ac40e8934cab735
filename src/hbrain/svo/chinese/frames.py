"""A clause laid out around its verb, still as words."""

from dataclasses import dataclass, field

from hbrain.domain.propositions import Modality, Polarity
from hbrain.language.zh import Word
from hbrain.svo.chinese.vocabulary import (
    WH,
    Link,
    Phrase,
    listed,
)


@dataclass(slots=True)
class Frame:
    """A clause's parts, still as words. Without a verb it is a preamble to the next clause."""

    verb: Word | None = None
    subject: Phrase = field(default_factory=list)
    """What stands first: the patient, in a passive."""
    agent: Phrase = field(default_factory=list)
    fronted: Phrase = field(default_factory=list)
    """The object of 把."""
    topic: Phrase = field(default_factory=list)
    tail: Phrase = field(default_factory=list)
    complements: list[tuple[str, Phrase]] = field(default_factory=list)
    scopes: list[Phrase] = field(default_factory=list)
    adverbs: Phrase = field(default_factory=list)
    polarity: Polarity = 1
    modality: Modality | None = None
    is_passive: bool = False
    is_yes_no: bool = False
    is_past: bool = False
    is_compared: bool = False
    negates_all: bool = False
    """Whether the negation comes before the subject's quantifier: 并非所有人都来了."""
    asks_why: bool = False

    @property
    def form(self) -> str:
        return self.verb.lemma if self.verb else ""

    @property
    def gates(self) -> tuple[Polarity | None, Modality | None]:
        """A yes/no question has neither, so that it finds the "no" and the prohibition."""
        return (None, None) if self.is_yes_no else (self.polarity, self.modality)

    @property
    def lacks_object(self) -> bool:
        if self.verb is None or self.tail or self.fronted or self.is_passive:
            return False
        return self.verb.tag not in ("VA", WH) and self.form not in listed("intransitives")

    @property
    def is_exclusive(self) -> bool:
        return any(word.lemma in listed("only") for word in self.adverbs)

    def take(self, markers: frozenset[str]) -> Phrase:
        """Remove the first complement with one of the markers, and return its words."""
        found = next((one for one in self.complements if one[0] in markers), None)
        if found:
            self.complements.remove(found)
        return found[1] if found else []


@dataclass(slots=True)
class Piece:
    """A clause with the conjunction that ties it to the others."""

    words: Phrase
    frame: Frame
    link: Link = ""
    connector: str = ""
    is_serial: bool = False
    """Whether it follows the verb before it with no pause."""
    is_setting: bool = False
    """Whether it only sets the scene for the main clause, with no conjunction of its own: …后."""
    lead: Phrase = field(default_factory=list)
    """The main clause's subject, where it stands before this one: 车队/因为大雪/推迟了发货."""
