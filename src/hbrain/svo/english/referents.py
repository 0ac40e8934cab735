"""Who or what a pronoun stands for, where that is clear."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from hbrain.domain.propositions import Concept
from hbrain.language.tree import Token
from hbrain.svo.english.arcs import ancestors, child, object_of
from hbrain.svo.english.vocabulary import PRONOUNS, WORDS

_TRADES = ("er", "or", "ist", "ant", "ee", "ian", "man", "ess")
_ANY_ONE = frozenset({"he", "she", "it"})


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


def can_act(noun: Token) -> bool:
    """Whether it is the kind of party that is given permission."""
    return noun.pos == "PROPN" or noun.tag in ("NNS", "WP") or noun.lemma in WORDS["groups"] or is_person(noun)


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

    def resolve(self, pronoun: Token, tokens: list[Token], read: Callable[[Token], Concept]) -> Concept | None:
        """The nearest subject that agrees with the pronoun, unless that subject's object agrees as well."""
        form = PRONOUNS[pronoun.text.lower()]
        for subject in _subjects_before(pronoun, tokens):
            if form in pronouns_for(subject):
                if subject.pos != "PRON" and form in _rivals(subject, before=pronoun):
                    return None
                return None if child(subject, "conj") or subject.index > pronoun.index > 3 else read(subject)
        latest = self._subject
        if latest and form in latest.pronouns and latest.concept != self._other_than(form):
            is_topic = self.topic is not None and latest.concept.core in self.topic.core
            if form in latest.rivals and not is_topic and self._meant.get(form) != latest.concept:
                return None
            self._meant[form] = latest.concept
        elif form not in self._meant and self.topic and not latest and form != "they":
            self._meant[form] = self.topic
        return self._meant.get(form)

    def note(self, root: Token, read: Callable[[Token], Concept]) -> None:
        """Remember a sentence's subject for the sentences that follow."""
        subject = child(root, "nsubj", "nsubjpass")
        if subject is None or subject.pos == "PRON" or child(subject, "conj"):
            self._subject = self._subject and self._subject._replace(pronouns=frozenset())
            return
        pronouns, kind = pronouns_for(subject), child(root, "attr")
        if kind and root.lemma == "be" and pronouns & pronouns_for(kind):  # "Ada is an engineer"
            pronouns = frozenset({"he", "she"}) if is_person(kind) else pronouns & pronouns_for(kind)
        self._subject = Referent(read(subject), pronouns, _rivals(subject))

    def _other_than(self, form: str) -> Concept | None:
        return self._meant.get({"he": "she", "she": "he"}.get(form, ""))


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
    if other is None or other.pos == "PRON" or (before and other.index >= before.index):
        return frozenset()
    return pronouns_for(other)
