"""Carry a list's lead-in to its items, so that an item is read as the condition or duty that it is."""

from collections.abc import Sequence

from msgspec.structs import replace

from hbrain.domain.propositions import Action, Concept, Logic, Proposition, Term
from hbrain.svo.chinese.vocabulary import listed


def under(lead_in: Sequence[Proposition], items: Sequence[Proposition]) -> list[Proposition]:
    """有下列情形之一的，可以解除合同： makes each item a condition, and 不得有下列行为： a prohibition."""
    for opening in lead_in:
        if isinstance(opening, Logic) and opening.kind == "condition" and _points_below(opening.antecedent):
            owner = opening.antecedent.subject if isinstance(opening.antecedent, Action) else None
            return [replace(opening, antecedent=_done_by(owner, item)) for item in items]
        if isinstance(opening, Action) and opening.modality and _points_below(opening):
            deeds = (_done_by(opening.subject, item) for item in items)
            return [replace(deed, modality=deed.modality or opening.modality) for deed in deeds]
    return list(items)


def _points_below(term: Term | None) -> bool:
    if isinstance(term, Action):
        return _points_below(term.object) or _points_below(term.subject)
    return isinstance(term, Concept) and (
        term.core in listed("listed_below") or any(map(_points_below, term.modifiers))
    )


def _done_by(owner: Term | None, item: Proposition) -> Proposition:
    if not isinstance(item, Action) or not isinstance(owner, Concept) or _points_below(owner):
        return item
    if item.voice == "passive":
        return replace(item, object=item.object or owner)
    return replace(item, subject=item.subject or owner)
