"""The proposition layer: concept clusters, actions and logical propositions, with their gates."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Literal

from msgspec import Struct

Role = Literal["entity", "concept", "scope", "sentence_mod"]
Polarity = Literal[1, -1]
Quantifier = Literal["all", "some", "none"]
Modality = Literal["must", "must_not", "need_not", "may", "might", "should"]
Voice = Literal["active", "passive"]
Slot = Literal["subject", "object"]
Connector = Literal[
    "cause", "causative", "condition", "inference", "cognition", "speech", "comparison", "purpose", "concession"
]

ASKED = "?"


class Concept(Struct, frozen=True, omit_defaults=True, tag="concept"):
    """A core word with the attributes bound to it: `(former:director):Karpathy`.

    A proper name is one core, however many words it has. A core of `?` is what a question asks for, and its
    modifiers say of what kind: "which plan" is `plan:?`.
    """

    core: str
    modifiers: tuple[Concept, ...] = ()
    role: Role = "concept"
    written: str = ""
    """What the text has in this place when that is not the core: the pronoun that was resolved to it."""


class Complement(Struct, frozen=True):
    """A further party to an action (recipient, place, time, means), with the word that introduces it."""

    marker: str
    concept: Concept


class Action(Struct, frozen=True, omit_defaults=True, tag="action"):
    """`subject > verb > object`, always in active order. A gate of None is unspecified, and never conflicts."""

    subject: Term | None
    verb: str
    """In its dictionary form, without its negation or modal."""
    object: Term | None = None
    """A proposition here is reported: said, believed or wanted."""
    complements: tuple[Complement, ...] = ()
    modifiers: tuple[Concept, ...] = ()
    """Scopes and sentence adverbs."""
    polarity: Polarity | None = 1
    """None in a yes/no question, which must find the "no" as well as the "yes"."""
    quantifier: Quantifier | None = None
    modality: Modality | None = None
    voice: Voice = "active"
    written: str = ""
    """The verb as the text has it, when that differs from `verb`."""
    quantified: Slot = "subject"
    """Whose quantifier the gate is. A second quantifier stays a modifier of its concept."""
    distributed: bool = False
    """It repeats an earlier action for a later member of a list: the second of "likes tea and coffee"."""


class Logic(Struct, frozen=True, omit_defaults=True, tag="logic"):
    """`antecedent > connector > consequent`. The antecedent is the cause or condition, whatever the word order."""

    antecedent: Term
    connector: str
    kind: Connector
    consequent: Term
    modifiers: tuple[Concept, ...] = ()
    polarity: Polarity | None = 1
    modality: Modality | None = None
    written: str = ""
    """The verb as the text has it, when a verb states the link: "caused", "forced"."""


Proposition = Action | Logic
Term = Concept | Action | Logic


def slots(proposition: Proposition) -> tuple[Term | None, Term | None]:
    """Where the force comes from, and where it goes."""
    if isinstance(proposition, Action):
        return proposition.subject, proposition.object
    return proposition.antecedent, proposition.consequent


def nested(proposition: Proposition) -> Iterator[Proposition]:
    """The proposition and all that it holds, outermost first."""
    yield proposition
    for term in slots(proposition):
        if isinstance(term, Action | Logic):
            yield from nested(term)
