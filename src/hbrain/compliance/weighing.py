"""Decide which rulings count toward the verdict. The numbers here are on the scale of a candidate's score."""

from collections.abc import Sequence

from hbrain.compliance.described import Described
from hbrain.compliance.verdicts import Case, applicable
from hbrain.compliance.wording import Weights

_RELEVANT = 0.7
"""Below this for every rule, no rule bears on the situation."""
_AMOUNT_BONUS = 0.25
"""For a rule that finds its amount in the description."""
_SURE = {(True, "broken"): 1.0, (True, "met"): 1.25, (False, "broken"): 1.0, (False, "met"): 1.1}
"""What a definite verdict needs, by whether it rests on an amount. Compliance needs more."""
_OF_THE_BEST = {(True, "broken"): 0.75, (True, "met"): 0.8, (False, "broken"): 0.9, (False, "met"): 1.0}
_AS_GOOD, _OVERSHADOWING = 0.92, 0.88
_OCCASION_SEEN, _PARTICULAR_SUBJECT = 0.12, 1.0
_SURE_OF_A_CLAUSE = 1.9
"""For a verdict with no amount. A contract is in the law's own words throughout, so they prove less there."""


def as_told(cases: Sequence[Case]) -> list[Case]:
    """The facts were given field by field, so every rule that they touch counts."""
    return [
        case._replace(decisive=_is_binding(case))
        for case in applicable(cases)
        if case.is_touched or case.candidate.score >= _RELEVANT or case.ruling.condition.steps
    ]


def as_read(cases: Sequence[Case], description: Described, weights: Weights) -> list[Case]:
    """The facts were found by likeness of words, so only the best matches count."""
    ranked = sorted(applicable(cases), key=lambda case: -_score(case))
    if not ranked or _score(ranked[0]) < _RELEVANT:
        return []
    binding = [case for case in ranked if _is_binding(case)]
    return [
        case._replace(
            decisive=_is_binding(case) and _counts(case, binding, _score(ranked[0])),
            sure=_is_sure(case, binding, description)
            and _is_the_occasion(case, description, weights)
            and not _is_overshadowed(case, ranked),
        )
        for case in ranked
    ]


def _is_binding(case: Case) -> bool:
    """A penalty only says what follows a breach, and a leave that was not shown to apply forbids nothing."""
    kind = case.candidate.entry.rule.rule_type
    return case.is_touched and kind != "sanction" and (kind != "permission" or case.ruling.outcome == "met")


def _score(case: Case) -> float:
    return case.candidate.score + _AMOUNT_BONUS * bool(case.amounts)


def _kind(case: Case) -> tuple[bool, str]:
    return bool(case.amounts), "met" if case.verdict == "compliant" else "broken"


def _counts(case: Case, binding: Sequence[Case], best: float) -> bool:
    if not case.amounts:
        settled = case.ruling.outcome != "open" and case.ruling.condition.truth is True
        return settled and _score(case) >= max(_OF_THE_BEST[_kind(case)] * best, _SURE[_kind(case)])
    # An amount belongs to the rule that matches best. Others share it only if they limit the same thing beside
    # that rule, or match about as well.
    first = next(other for other in binding if case.amounts & set(other.facts.values()))
    beside = case.passage == first.passage and not case.fields.isdisjoint(first.fields)
    other_tier = case.tier and case.tier == first.tier and first.ruling.condition.truth
    as_good = _score(case) >= _AS_GOOD * _score(first) and bool(case.amounts & first.amounts)
    return _score(first) >= _OF_THE_BEST[_kind(first)] * best and (as_good or (beside and not other_tier))


def _is_sure(case: Case, binding: Sequence[Case], description: Described) -> bool:
    if description.is_clause and not case.amounts and _score(case) < _SURE_OF_A_CLAUSE:
        return False
    rivals = [other for other in binding if other.amounts & case.amounts]
    if max(map(_score, (case, *(other for other in rivals if other.passage == case.passage)))) < _SURE[_kind(case)]:
        return False
    if case.ruling.outcome != "broken":
        return not description.has_doubt and bool(case.amounts or not description.has_shortfall)
    # A rule that fits the same amount better, and allows it, may be the special rule for this case.
    allowing = (other for other in rivals if other.ruling.outcome == "met" and other.sentence != case.sentence)
    return all(_score(other) <= _score(case) for other in allowing) and bool(case.amounts or not description.has_doubt)


def _is_overshadowed(case: Case, ranked: Sequence[Case]) -> bool:
    """To keep one rule is not to comply while a duty that matches about as well is open."""
    if case.verdict != "compliant":
        return False
    duties = (other for other in ranked if other.candidate.entry.rule.modality in ("must", "must_not"))
    least = _score(case) * (1 if case.amounts else _OVERSHADOWING)
    return any(other.ruling.outcome == "open" and _score(other) >= least for other in duties)


def _is_the_occasion(case: Case, description: Described, weights: Weights) -> bool:
    """A rule's occasion and subject are taken for granted, but not if the description has nothing of them."""
    framing = [need.name for need in case.candidate.needs if need.kind == "occasion"]
    subject = case.candidate.entry.rule.scope.subject
    if framing or (not case.amounts and sum(weights.of(subject).values()) >= _PARTICULAR_SUBJECT):
        return any(weights.share(text, description.wording) >= _OCCASION_SEEN for text in (*framing, subject))
    return True
