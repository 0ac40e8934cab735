"""Who a pronoun or a dropped subject stands for, as a passage goes on."""

from dataclasses import dataclass, field

from msgspec.structs import replace

from hbrain.domain.propositions import Concept
from hbrain.language.zh.dictionary import WORDS
from hbrain.svo.chinese.nouns import Nominal, nominal
from hbrain.svo.chinese.vocabulary import Phrase, listed

_REMEMBERED = 6


@dataclass(slots=True)
class Referents:
    topic: Concept | None = None
    subjects: list[Nominal] = field(default_factory=list)
    """The latest subjects, the newest last."""
    rivals: list[Concept] = field(default_factory=list)
    """The names in object position since the newest subject, which make a 他 ambiguous."""

    @property
    def latest(self) -> Nominal:
        if self.subjects:
            return self.subjects[-1]
        return Nominal((self.topic,)) if self.topic else Nominal()

    @property
    def theme(self) -> Nominal:
        """What a sentence with no subject at all is about."""
        latest = self.latest
        if self.topic and latest.concepts[0].role != "entity":
            return Nominal((self.topic,))
        return latest if latest.quantifier is None else Nominal()

    def note_subject(self, subject: Nominal) -> None:
        if subject.concepts and subject != self.latest:
            bare = tuple(replace(concept, written="") for concept in subject.concepts)
            self.subjects = [*self.subjects[-_REMEMBERED:], subject._replace(concepts=bare)]
            self.rivals = []

    def note_object(self, patient: Nominal) -> None:
        self.rivals += filter(_is_person, patient.concepts)

    def resolved(self, words: Phrase) -> Nominal:
        """The noun phrase, with a pronoun at its head or before its 的 replaced where only one party fits."""
        found = nominal(words)
        if len(found.concepts) != 1:
            return found
        [concept] = found.concepts
        if words[0].lemma in listed("this_kind") and not concept.modifiers:
            return found._replace(concepts=self._named(concept) or found.concepts)
        if not concept.modifiers:
            meant = self._meant(words[-1].lemma)
            return found._replace(concepts=tuple(replace(one, written=concept.core) for one in meant) or found.concepts)
        owners = self._meant(words[0].lemma)
        if len(owners) == 1 and concept.modifiers[0].core == words[0].text:
            return found._replace(concepts=(replace(concept, modifiers=(*owners, *concept.modifiers[1:])),))
        return found

    def _known(self) -> list[Concept]:
        known = [concept for subject in reversed(self.subjects) for concept in subject.concepts]
        return [*known, self.topic] if self.topic else known

    def _meant(self, pronoun: str) -> tuple[Concept, ...]:
        latest = self.latest.concepts
        if pronoun in listed("plural_pronouns"):
            is_plural = len(latest) > 1 or (bool(self.subjects) and latest[0].role != "entity")
            return latest if is_plural else ()
        if pronoun in listed("personal_pronouns"):
            person = next(filter(_is_person, self._known()), None)
            return (person,) if person and not self.rivals and len(latest) == 1 else ()
        if pronoun in listed("other_pronouns") and len(latest) == 1:
            is_pronoun = latest[0].core in listed("personal_pronouns", "plural_pronouns", "speakers", "that")
            return () if is_pronoun or (pronoun not in listed("possessive") and _is_person(latest[0])) else latest
        return ()

    def _named(self, kind: Concept) -> tuple[Concept, ...]:
        """该公司: the latest name that ends in 公司."""
        fitting = (one for one in self._known() if one.role == "entity" and one.core.endswith(kind.core))
        return tuple(replace(one, written=kind.core) for one in fitting)[:1]


def _is_person(concept: Concept) -> bool:
    name = concept.core
    if concept.role != "entity" or name.endswith(tuple(listed("institutions"))):
        return False
    return "·" in name or (len(name) <= 3 and name[0] in WORDS["surnames"] + WORDS["familiar"])
