"""One clause in its context, and the propositions that take their gates and complements from it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import islice, product

from msgspec.structs import replace

from hbrain.domain.propositions import ASKED, Action, Complement, Concept, Connector, Logic, Term
from hbrain.svo.chinese.frames import Frame
from hbrain.svo.chinese.nouns import Nominal, concept
from hbrain.svo.chinese.predicates import is_clause
from hbrain.svo.chinese.referents import Referents
from hbrain.svo.chinese.vocabulary import (
    CANONICAL,
    DE_TAGS,
    WH,
    Phrase,
    find,
    listed,
)

MOST_PROPOSITIONS = 8
"""The most that the conjuncts of one clause or link multiply out to."""

UNKNOWN = Concept(ASKED)

Embed = Callable[[Phrase, Nominal, Phrase], list[Term]]
"""Reads words as a sentence within the sentence, given its default subject and a topic that it may need."""


@dataclass(slots=True)
class Clause:
    frame: Frame
    subject: Nominal
    """The frame's own subject, or the one that it inherits."""
    earlier: Sequence[Term]
    """What was said just before, for which 这 or a missing cause stands."""
    referents: Referents
    embed: Embed
    uses_earlier: bool = False

    def embedded(self, words: Phrase, subject: Nominal) -> list[Term]:
        topic, self.frame.topic = self.frame.topic, []
        return self.embed(words, subject, topic)

    def event(self, words: Phrase) -> list[Term]:
        """A cause or an effect, which is a clause or a thing."""
        if len(words) > 2 and words[-2].tag in DE_TAGS and words[-1].lemma in listed("intransitives"):
            words = [*words[:-2], words[-1]]  # 租金的上涨
        if words and words[0].tag == WH and words[-1].lemma in listed("causes", "effects"):
            return [UNKNOWN]
        found = self.embed(words, Nominal(), []) if is_clause(words) else []
        return found or list(self.referents.resolved(words).members)

    def _modifiers(self) -> tuple[Concept, ...]:
        frame = self.frame
        scopes = (concept(words) for words in [*frame.scopes, frame.topic])
        adverbs = (word.text for word in frame.adverbs if word.lemma not in listed("all_adverbs"))
        return (
            *(replace(scope, role="scope") for scope in scopes if scope),
            *(Concept(adverb, role="sentence_mod") for adverb in adverbs),
        )

    def actions(self, subject: Nominal, verb: str, object_: Nominal | list[Term]) -> list[Term]:
        """One action for each pairing of the subject's and the object's conjuncts."""
        frame = self.frame
        patient = object_ if isinstance(object_, Nominal) else Nominal()
        if frame.form in listed("mutual") or find(frame.adverbs, listed("together")) is not None:
            subject = Nominal(subject.members[:1], subject.quantifier, subject.members[1:])
        complements = (
            *(Complement(CANONICAL["with"], one) for one in subject.others),
            *(Complement(CANONICAL["and"], one) for one in patient.others),
            *(Complement(marker, one) for marker, words in frame.complements for one in self._parties(words)),
        )
        action = self._gated(Action(None, verb, None, complements, self._modifiers()), subject, patient)
        doers: Sequence[Term | None] = subject.concepts or [None]
        done: Sequence[Term | None] = (object_.concepts if isinstance(object_, Nominal) else object_) or [None]
        pairs = islice(product(doers, done), MOST_PROPOSITIONS)
        return [replace(action, subject=one, object=other) for one, other in pairs]

    def _gated(self, action: Action, subject: Nominal, patient: Nominal) -> Action:
        frame = self.frame
        quantifier, is_objects = subject.quantifier or patient.quantifier, not subject.quantifier
        if not quantifier and find(frame.adverbs, listed("all_adverbs")) is not None:
            quantifier, is_objects = "all", frame.is_passive or bool(frame.fronted)
        polarity, modality = frame.gates
        if quantifier == "all" and polarity == -1 and not modality:  # 并非所有人都来了, or 所有人都没来
            quantifier, polarity = ("some", -1) if frame.negates_all else ("none", 1)
        elif subject.quantifier == "all" and frame.subject and frame.negates_all:  # 并非所有员工都必须来
            quantifier = "some"
        is_reworded = frame.form in listed("have_not", "is_not", "copulas") and frame.form != action.verb
        return replace(
            action,
            polarity=polarity,
            quantifier=quantifier,
            modality=modality,
            voice="passive" if frame.is_passive else "active",
            written=frame.verb.text if frame.verb and is_reworded else "",
            quantified="object" if quantifier and is_objects else "subject",
        )

    def _parties(self, words: Phrase) -> tuple[Concept, ...]:
        return self.referents.resolved(words).members

    def links(
        self,
        sources: Sequence[Term],
        connector: str,
        kind: Connector,
        targets: Sequence[Term],
        *,
        is_verb: bool = False,
    ) -> list[Term]:
        frame = self.frame
        polarity, modality = frame.gates
        written = frame.verb.text if frame.verb and is_verb else ""
        frame.scopes += [words for _, words in frame.complements]  # a link has no place for further parties
        frame.complements = []
        return [
            Logic(source, connector, kind, target, self._modifiers(), polarity, modality, written)
            for source, target in islice(product(sources, targets), MOST_PROPOSITIONS)
        ]
