"""Decide which rulings count toward the verdict, and which are sure. Numbers are on the scale of a case's score."""

from collections.abc import Iterable, Sequence

from hbrain.compliance.accounting import Account
from hbrain.compliance.described import Described
from hbrain.compliance.verdicts import Case, applicable
from hbrain.compliance.wording import Weights, is_negative
from hbrain.language.quantities import Quantity

_SURE = {(True, "broken"): 1.35, (True, "met"): 1.4, (False, "broken"): 1.2, (False, "met"): 1.45}
"""What a definite verdict needs, by whether it rests on an amount. Compliance needs more."""
_OF_THE_BEST = {(True, "broken"): 0.75, (True, "met"): 0.8, (False, "broken"): 0.9, (False, "met"): 1.0}
_AS_GOOD, _OVERSHADOWING, _CLOSE = 0.92, 0.88, 0.75
_SURE_OF_A_CLAUSE = 1.9
"""A contract is in the law's own words throughout, so they prove less there, but for a ban that it breaks."""

# These are shares and weights of words.
_PARTICULAR_SUBJECT, _TELLING, _ALIKE, _SAME, _PLAINLY_NAMED = 1.0, 0.2, 0.6, 0.8, 0.7
_PARTLY_EXPLAINED, _LARGELY_EXPLAINED, _LARGELY_NAMED = 0.25, 0.4, 0.4


def as_told(cases: Sequence[Case], least: float) -> list[Case]:
    """The facts were given field by field, so every rule that they touch counts."""
    return [
        case._replace(decisive=_is_binding(case))
        for case in applicable(cases)
        if case.is_touched or case.candidate.score >= least or case.ruling.condition.steps
    ]


class Weighing:
    """The facts were found by likeness of words, so only the best matches count."""

    def __init__(self, cases: Sequence[Case], description: Described, weights: Weights) -> None:
        self._ranked = sorted(applicable(cases), key=lambda case: -case.score)
        self._binding = [case for case in self._ranked if _is_binding(case)]
        self._description, self._weights = description, weights
        self._kept = [case for case in self._binding if case.verdict == "compliant" and self._counts(case)]

    def cases(self, least: float) -> list[Case]:
        """None, if no rule scores the least that shows it to bear on the situation."""
        if not self._ranked or self._ranked[0].score < least:
            return []
        return [
            case._replace(decisive=True, sure=self._is_sure(case)) if self._counts(case) else case
            for case in self._ranked
        ]

    def _counts(self, case: Case) -> bool:
        best = self._ranked[0].score
        if not _is_binding(case):
            return False
        if not case.amounts:
            settled = case.ruling.outcome != "open" and case.ruling.condition.truth is True
            return settled and case.score >= max(_OF_THE_BEST[_kind(case)] * best, _SURE[_kind(case)])
        # An amount belongs to the rule that matches best. Others share it only if they limit the same thing beside
        # that rule, or match about as well.
        first = next(other for other in self._binding if case.amounts & set(other.facts.values()))
        beside = case.passage == first.passage and not case.fields.isdisjoint(first.fields)
        other_tier = case.tier and case.tier == first.tier and first.ruling.condition.truth
        as_good = case.score >= _AS_GOOD * first.score and bool(case.amounts & first.amounts)
        return first.score >= _OF_THE_BEST[_kind(first)] * best and (as_good or (beside and not other_tier))

    def _is_sure(self, case: Case) -> bool:
        is_banned = case.rule.modality == "must_not" and case.ruling.outcome == "broken"
        is_plain = case.amounts or (is_banned and case.explained >= _PARTLY_EXPLAINED)
        if self._description.is_clause and not is_plain and case.score < _SURE_OF_A_CLAUSE:
            return False
        beside = (other for other in self._binding if other.amounts & case.amounts and other.passage == case.passage)
        if max(each.score for each in (case, *beside)) < _SURE[_kind(case)] or not self._is_the_occasion(case):
            return False
        if Account([case], self._description, self._weights).is_of_a_like_thing(case):
            return False
        if case.ruling.outcome == "broken":
            return not self._may_be_allowed(case) and bool(case.amounts or not self._description.has_doubt)
        doubts = (self._is_overshadowed, self._is_denied_in_part, self._is_loosely_matched)
        return not any(doubt(case) for doubt in doubts) and self._is_all_accounted_for()

    def _is_all_accounted_for(self) -> bool:
        """People list what they did right beside the thing that they ask about, so nothing may be left over."""
        description = self._description
        if description.has_doubt or description.has_shortfall:
            return False
        account = Account(self._kept, description, self._weights)
        used = {fact.start for case in self._kept for fact in case.facts.values() if isinstance(fact, Quantity)}
        return not (
            any(amount.value and amount.start not in used for amount in description.amounts)
            or account.leaves_a_remark()
            or any(map(account.is_extended_by, self._open_duties(_CLOSE * self._ranked[0].candidate.score)))
        )

    def _is_the_occasion(self, case: Case) -> bool:
        """A rule's occasion and subject are taken for granted, but not if the description has nothing of them."""
        subject, demanded, wording = case.rule.scope.subject, self._telling(case.fields), self._description.wording
        words = self._telling([subject])
        if framing := self._telling(need.name for need in case.candidate.needs if need.kind == "occasion"):
            own = framing if case.amounts else framing | words
            return self._has_any(framing, _SAME) or self._has_any(own - demanded, _ALIKE)
        if case.amounts:
            words &= demanded  # it is the thing that is measured
            is_idle = max(self._weights.share(field, wording) for field in case.fields) >= _PLAINLY_NAMED
        else:
            is_idle = sum(self._weights.of(subject).values()) < _PARTICULAR_SUBJECT
        return is_idle or not words or self._has_any(words, _ALIKE)

    def _may_be_allowed(self, case: Case) -> bool:
        """A rule that fits as well, and allows the same thing, may be the special rule for this case."""
        subject = case.rule.scope.subject
        is_named = self._weights.share(subject, self._description.wording) >= _PLAINLY_NAMED
        for other in self._binding:
            if case.amounts:
                is_rival = bool(other.amounts & case.amounts) and other.sentence != case.sentence
            else:
                is_rival = other.rule.modality == "may" and other.passage == case.passage
            least = case.score * (1 if is_named or other.rule.scope.subject == subject else _AS_GOOD)
            if is_rival and other.ruling.outcome == "met" and other.score > least:
                return True
        return False

    def _is_overshadowed(self, case: Case) -> bool:
        """To keep one rule is not to comply while a duty that matches about as well is open."""
        return bool(self._open_duties(case.score * (1 if case.amounts else _OVERSHADOWING)))

    def _is_denied_in_part(self, case: Case) -> bool:
        """As in "notice went out 20 days ahead, and two members got no notice"."""
        if case.rule.modality != "must" or case.ruling.outcome != "met":
            return False
        wording, words = self._description.wording, self._telling(f for f in case.fields if not is_negative(f))
        since = min((amount.start for amount in case.amounts), default=0)
        denials = (c for c in self._description.clauses.all if c.end > since and is_negative(c.text))
        return any(wording.likeness(word, clause.has) >= _SAME for clause in denials for word in words)

    def _is_loosely_matched(self, case: Case) -> bool:
        if not case.amounts:
            return case.explained < _LARGELY_EXPLAINED
        return max(self._weights.share(field, self._description.wording) for field in case.fields) < _LARGELY_NAMED

    def _open_duties(self, least: float) -> list[Case]:
        duties = (case for case in self._ranked if case.rule.modality in ("must", "must_not"))
        return [case for case in duties if case.ruling.outcome == "open" and case.score >= least]

    def _has_any(self, words: Iterable[str], likeness: float) -> bool:
        return any(self._description.wording.likeness(word) >= likeness for word in words)

    def _telling(self, texts: Iterable[str]) -> set[str]:
        return {word for text in texts for word, weight in self._weights.of(text).items() if weight > _TELLING}


def _is_binding(case: Case) -> bool:
    """A penalty only says what follows a breach, and a leave that was not shown to apply forbids nothing."""
    kind = case.rule.rule_type
    return case.is_touched and kind != "sanction" and (kind != "permission" or case.ruling.outcome == "met")


def _kind(case: Case) -> tuple[bool, str]:
    return bool(case.amounts), "met" if case.verdict == "compliant" else "broken"
