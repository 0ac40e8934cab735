"""Put a clause's parties and adjuncts together into actions, one for each way of taking its conjuncts."""

from collections.abc import Sequence
from itertools import islice, product
from typing import NamedTuple

from hbrain.domain.propositions import Action, Concept, Quantifier, Slot, Term
from hbrain.svo.english.adjuncts import Adjuncts
from hbrain.svo.english.clause import Clause
from hbrain.svo.english.gates import Gates
from hbrain.svo.english.nouns import with_amount
from hbrain.svo.english.vocabulary import Amount

MOST = 12
"""How many propositions one clause may give, since lists multiply."""


class Filler(NamedTuple):
    """What stands in a slot."""

    term: Term | None
    amount: Amount | None = None
    denied: bool = False


NOBODY = (Filler(None),)


def actions(
    clause: Clause, verb: str, subjects: Sequence[Filler], objects: Sequence[Filler], adjuncts: Adjuncts
) -> list[Action]:
    written = " ".join(filter(None, (clause.verb.text, verb.partition(" ")[2])))
    found: list[Action] = []
    for subject, object_ in islice(product(subjects or NOBODY, objects or NOBODY), MOST):
        gates = Gates(clause.gates.negated, clause.gates.modality)
        subject, object_ = _scoped(subject, gates, is_subject=True), _scoped(object_, gates, is_subject=False)
        quantifier, quantified, first, second = _quantified(subject, object_)
        polarity, modality = gates.settled()
        found.append(
            Action(
                first,
                verb,
                second,
                tuple(adjuncts.complements[:MOST]),
                tuple(adjuncts.modifiers),
                polarity,
                quantifier,
                modality,
                "passive" if clause.passive else "active",
                "" if verb == written else written,
                quantified,
                distributed=bool(found),
            )
        )
    return found


def _scoped(filler: Filler, gates: Gates, *, is_subject: bool) -> Filler:
    """Settle a quantifier against the negation, so that each denial counts once."""
    amount = filler.amount
    if filler.denied:
        if amount == "all":
            gates.deny()
        elif gates.modality == "may" and not gates.negated:
            gates.modality = "must_not"
        else:
            gates.apply("not")
        amount = "some" if amount == "all" else amount  # "not all passed" is "some did not"
    elif amount == "any":
        if not is_subject or (gates.negated and gates.modality) or gates.modality == "must_not":
            amount = None
        else:  # "was not seen by anyone" is "no one saw"
            amount, gates.negated = "none" if gates.negated else "all", False
    elif amount == "none" and gates.negated:
        amount, gates.negated = "all" if is_subject else "none", False  # "no one did not pass"
    return Filler(filler.term, amount)


def _quantified(subject: Filler, object_: Filler) -> tuple[Quantifier | None, Slot, Term | None, Term | None]:
    """The action's one quantifier and whose it is, then both terms. A denial comes before the subject's."""
    if object_.amount and object_.amount != "any" and (not subject.amount or object_.amount == "none"):
        return object_.amount, "object", _keeping(subject), object_.term
    return None if subject.amount == "any" else subject.amount, "subject", subject.term, _keeping(object_)


def _keeping(filler: Filler) -> Term | None:
    return with_amount(filler.term, filler.amount) if isinstance(filler.term, Concept) else filler.term
