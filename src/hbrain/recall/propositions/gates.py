"""A proposition's gates, the conflicts between two sets of them, and what each conflict costs."""

from collections.abc import Iterable
from itertools import product
from math import prod
from typing import NamedTuple, get_args

from hbrain.domain.fact_results import GateConflict
from hbrain.domain.propositions import Action, Concept, Connector, Modality, Polarity, Quantifier, Term, Voice
from hbrain.settings.recall import Activation

_SAME_FORCE: dict[Connector, Connector] = {"causative": "cause", "inference": "cause"}


class Gates(NamedTuple):
    polarity: Polarity | None = 1
    """The effective one: "no one does" and "must not" deny, as "does not" does."""
    quantifier: Quantifier | None = None
    modality: Modality | None = None
    voice: Voice | None = None


ALL_GATES = [
    Gates(*values) for values in product(*((None, *get_args(gate)) for gate in (Polarity, Quantifier, Modality, Voice)))
]
GATE_CODES = {gates: code for code, gates in enumerate(ALL_GATES)}


def gates_of(term: Term) -> Gates:
    if isinstance(term, Concept):  # to name an event is to say that it happens
        return Gates()
    if term.polarity is None:  # a yes/no question must find every answer
        return Gates(None)
    quantifier, voice = (term.quantifier, term.voice) if isinstance(term, Action) else (None, None)
    polarity, modality = term.polarity, term.modality
    if modality == "must_not" or quantifier == "none":
        polarity = -1 if polarity == 1 else 1
    if polarity == -1 and modality in ("may", "must"):
        modality = "must_not"
    return Gates(polarity, quantifier, modality, voice)


def conflicts(asked: Gates, stated: Gates) -> set[GateConflict]:
    """An unspecified gate never conflicts, and a denial counts once."""
    differing: set[GateConflict] = {
        name  # type: ignore[misc]
        for name, ours, theirs in zip(Gates._fields, asked, stated, strict=True)
        if ours and theirs and ours != theirs
    }
    if "polarity" not in differing:
        return differing
    # One who asks about a breach wants the rule, and a rule does not say what happened.
    breach = asked.modality is None and asked.polarity == -1 and stated.modality in ("must", "should")
    return set() if breach else {"polarity"}


def force(kind: Connector) -> Connector:
    """ "Because", "made" and "therefore" all answer a "why"."""
    return _SAME_FORCE.get(kind, kind)


def penalty(found: Iterable[GateConflict], settings: Activation) -> float:
    """What the conflicts multiply energy by."""
    return float(
        prod(
            getattr(settings.gate_penalties, name)
            if name == "voice" or (settings.graded_gates and name != "role")
            else settings.gate_penalty
            for name in sorted(found)
        )
    )
