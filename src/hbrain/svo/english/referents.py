"""Who or what a pronoun stands for, where that is clear."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from msgspec.structs import replace

from hbrain.domain.propositions import Concept
from hbrain.language.tree import Token
from hbrain.svo.english.arcs import ancestors, child, child_word, object_of
from hbrain.svo.english.vocabulary import PRONOUNS, WORDS

_TRADES = ("er", "or", "ist", "ant", "ee", "ian", "man", "ess")
_ANY_ONE = frozenset({"he", "she", "it"})
_OTHER_SEX = {"he": "she", "she": "he"}


class Referent(NamedTuple):
    concept: Concept
    pronouns: frozenset[str]
    """Those that can stand for it."""
    rivals: frozenset[str] = frozenset()
    """Those that could as well stand for the object of its clause."""


def is_person(noun: Token) -> bool:
    word = noun.lemma.lower()
    if noun.pos == "PROPN" and noun.text.endswith("s"):
        word = word.removesuffix("s")
    return word in WORDS["people"] or (word.endswith(_TRADES) and word not in WORDS["things"] and word[-4:] != "ness")


def has_duties(noun: Token) -> bool:
    """Whether it is the kind of party that is allowed and forbidden things."""
    return noun.lemma.lower() in WORDS["groups"] or is_person(noun)


def pronouns_for(noun: Token) -> frozenset[str]:
    if noun.pos == "PRON":
        return frozenset({PRONOUNS.get(noun.text.lower(), "")})
    if noun.tag == "NNS" or child(noun, "conj"):
        return frozenset({"they"})
    if noun.lemma.lower() in WORDS["groups"] or noun.tag == "NNPS":
        return frozenset({"it", "they"})
    if noun.pos == "PROPN":
        return frozenset({"it"}) if child(noun, "det") else _ANY_ONE
    if noun.lemma in WORDS["people"]:
        return frozenset({"he", "she"})
    return _ANY_ONE if is_person(noun) else frozenset({"it"})


class Discourse:
    """What the earlier sentences of a passage were about."""

    def __init__(self, topic: str) -> None:
        name = topic.split(" (")[0].strip()  # "Mercury (planet)"
        self.topic = Concept(name, role="entity" if name[0].isupper() else "concept") if name else None
        self._subject: Referent | None = None
        self._meant: dict[str, Concept] = {}
        self._kinds: dict[str, Concept] = {}

    def resolve(self, pronoun: Token, tokens: list[Token], read: Callable[[Token], Concept]) -> Concept | None:
        """The nearest subject that agrees with the pronoun, unless that subject's object agrees as well."""
        form = PRONOUNS[pronoun.text.lower()]
        for subject in _subjects_before(pronoun, tokens):
            if form in pronouns_for(subject):
                adds = pronoun.dep == "nsubj" and pronoun.head is not None and child_word(pronoun.head, "also")
                is_unclear = subject.pos != "PRON" and not adds and form in _rivals(subject, before=pronoun)
                return None if is_unclear or child(subject, "conj") else read(subject)
        return self._from_earlier_sentences(form)

    def of_kind(self, noun: str) -> Concept | None:
        return self._kinds.get(noun)

    def note(self, root: Token, read: Callable[[Token], Concept]) -> None:
        """Remember a sentence's subject for the sentences that follow."""
        subject, kind = child(root, "nsubj", "nsubjpass"), child(root, "attr")
        if subject is None or subject.pos == "PRON" or child(subject, "conj"):
            self._subject = self._subject and self._subject._replace(pronouns=frozenset())
            return
        concept, pronouns = read(subject), pronouns_for(subject)
        if self.topic and subject.text[0].isupper() and f" {concept.core} " in f" {self.topic.core} ":
            concept, pronouns = self.topic if self.topic.role == concept.role else concept, pronouns | _ANY_ONE
        if kind and root.lemma == "be" and concept.role == "entity" and child_word(kind, "a", "an"):  # "Ada is a pilot"
            pronouns = frozenset({"he", "she"}) if is_person(kind) else pronouns & pronouns_for(kind) or pronouns
            self._kinds[kind.text] = concept
        self._subject = Referent(replace(concept, written=""), pronouns, _rivals(subject))

    def _from_earlier_sentences(self, form: str) -> Concept | None:
        latest, meant = self._subject, self._meant.get(form)
        if latest is None:
            if self.topic and form != "they" and not self._meant:
                self._meant[form] = self.topic
        elif form in latest.pronouns and latest.concept not in (meant, self._meant.get(_OTHER_SEX.get(form, ""))):
            rivalled = form in latest.rivals or (meant is not None and meant == self.topic)
            if rivalled and latest.concept != self.topic:
                return None
            self._meant[form] = latest.concept
        return self._meant.get(form)


def _subjects_before(pronoun: Token, tokens: list[Token]) -> Iterator[Token]:
    """The subjects of the clauses that hold the pronoun, then of those that come before it."""
    verbs = [token for token in ancestors(pronoun) if child(token, "nsubj", "nsubjpass")]
    own = verbs[0] if verbs else None
    if own and pronoun.text.lower().endswith(("self", "selves")):
        own = None
    for place, verb in enumerate(verbs):
        subject = child(verb, "nsubj", "nsubjpass")
        looks_ahead = place == 1 and verbs[0].dep == "advcl"  # "Because it cut fees, the bank grew"
        if subject and verb is not own and (subject.index < pronoun.index or (looks_ahead and subject.pos != "PRON")):
            yield subject
    for token in reversed(tokens[: pronoun.index]):
        if token.dep in ("nsubj", "nsubjpass") and token.head is not own and token.head not in verbs:
            yield token


def _rivals(subject: Token, before: Token | None = None) -> frozenset[str]:
    other = child(subject.head, "dobj") if subject.head else None
    if other is None and subject.head and (agent := child(subject.head, "agent")):
        other = object_of(agent)
    if other is None or (before and other.index >= before.index):
        return frozenset()
    return pronouns_for(other) if other.pos in ("PROPN", "PRON") or child(other, "det", "poss") else frozenset()
