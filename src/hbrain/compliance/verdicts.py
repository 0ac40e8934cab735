"""From the rulings on the nearest rules to one verdict. When in doubt it is `insufficient`, never `compliant`."""

from collections.abc import Sequence
from typing import NamedTuple

from hbrain.compliance.evaluator import Facts, Ruling
from hbrain.compliance.explaining import Phrases
from hbrain.compliance.relevance import Candidate
from hbrain.domain.rule_results import Finding, Verdict
from hbrain.domain.rules import Formula, Rule
from hbrain.language.quantities import Quantity

_VERDICTS: dict[str, Verdict] = {"met": "compliant", "excused": "compliant", "broken": "non_compliant"}
_WORST_FIRST: tuple[Verdict, ...] = ("non_compliant", "insufficient", "compliant", "no_rule")
_SENTENCES_SHOWN = 5
_AMOUNT_BONUS = 0.25
_SAME_WORDS, _SAME_PASSAGE = 0.7, 0.15


class Case(NamedTuple):
    """A rule, tried against the facts."""

    candidate: Candidate
    facts: Facts
    ruling: Ruling
    decisive: bool = False
    sure: bool = True
    """Whether the facts were read well enough to act on the ruling."""

    @property
    def rule(self) -> Rule:
        return self.candidate.entry.rule

    @property
    def score(self) -> float:
        """A rule that finds its amount matches better than its words alone show."""
        return self.candidate.score + _AMOUNT_BONUS * bool(self.amounts)

    @property
    def explained(self) -> float:
        """The share of the situation that the rule accounts for."""
        return sum(self.candidate.explains.values())

    @property
    def verdict(self) -> Verdict:
        return _VERDICTS.get(self.ruling.outcome, "insufficient") if self.sure else "insufficient"

    @property
    def amounts(self) -> set[Quantity]:
        """Those that its constraint was given."""
        given = (self.facts.get(need.name) for need in self.candidate.needs if need.role == "constraint")
        return {fact for fact in given if isinstance(fact, Quantity)}

    @property
    def is_touched(self) -> bool:
        """Whether the facts speak of what the rule demands, and give no sign that it is for other cases."""
        needs, ruling = self.candidate.needs, self.ruling
        demanded = any(need.name in self.facts for need in needs if need.role == "constraint" and not need.is_base)
        ruled_out = ruling.condition.truth is None and any(not step.truth for step in ruling.condition.steps)
        measured = ruled_out and not any(
            need.kind == "amount" and need.name in ruling.condition.missing for need in needs
        )
        return (demanded or ruling.outcome == "excused") and not measured

    @property
    def fields(self) -> set[str]:
        return {need.name for need in self.candidate.needs if need.role == "constraint"}

    @property
    def passage(self) -> int | str:
        entry = self.candidate.entry
        return entry.passage.address if entry.passage else entry.text

    @property
    def sentence(self) -> tuple[int | str, int]:
        return self.passage, self.rule.sentence

    @property
    def tier(self) -> tuple[object, ...] | None:
        """Rules with the same tier are limits on one thing for different cases, of which one applies."""
        entry, limit = self.candidate.entry, self.rule.constraint
        if not (entry.passage and entry.rule.condition and isinstance(limit, Formula) and limit.operator):
            return None
        return entry.passage.address, limit.field, limit.operator, limit.of


def applicable(cases: Sequence[Case]) -> list[Case]:
    """Without the rules that do not apply, and the open tiers beside one that does."""
    settled = {case.tier for case in cases if case.ruling.condition.truth and case.ruling.condition.steps} - {None}
    return [
        case
        for case in cases
        if case.ruling.outcome != "inapplicable" and not (case.tier in settled and not case.ruling.condition.truth)
    ]


def worst(verdicts: Sequence[Verdict]) -> Verdict:
    return min(verdicts, key=_WORST_FIRST.index, default="no_rule")


def verdict_of(cases: Sequence[Case]) -> Verdict:
    if decisive := [case.verdict for case in cases if case.decisive]:
        return worst(decisive)
    return "insufficient" if cases else "no_rule"


def findings(cases: Sequence[Case]) -> list[Finding]:
    """Those behind the verdict first. Of the rules that did not count, one for each of a few more sentences."""
    verdict = verdict_of(cases)
    shown = sorted((case for case in cases if case.decisive), key=lambda case: case.verdict != verdict)
    first = {case.sentence: case for case in reversed(shown)}
    shown.sort(key=lambda case: case is not first[case.sentence])  # the other tiers of a sentence can wait
    while len(sentences := {case.sentence for case in shown}) < _SENTENCES_SHOWN:
        if not (rest := [case for case in cases if case.sentence not in sentences]):
            break
        shown.append(max(rest, key=lambda case: case.score - _repeated(case, shown)))
    return [_finding(case) for case in shown]


def _repeated(case: Case, shown: Sequence[Case]) -> float:
    """How much of the situation it shares with the rules shown. A rule on another side of it is of more use."""
    words = sum(
        min(share, max((other.candidate.explains.get(word, 0) for other in shown), default=0))
        for word, share in case.candidate.explains.items()
    )
    return _SAME_WORDS * words + _SAME_PASSAGE * sum(other.passage == case.passage for other in shown)


def _finding(case: Case) -> Finding:
    entry = case.candidate.entry
    rule = entry.result()
    sure = case.ruling.outcome == "open" or (case.sure and case.decisive)
    return Finding(
        rule=rule,
        verdict=case.verdict if case.decisive else "insufficient",
        reason=Phrases(rule.quote).reason(entry.rule, case.ruling, sure=sure),
        missing=case.ruling.missing,
        decisive=case.decisive,
    )
