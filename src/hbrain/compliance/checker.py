"""Check a situation: find the rules, gather the facts that they need, judge each, and decide which count."""

from collections.abc import Mapping, Sequence

from hbrain.compliance import llm_facts
from hbrain.compliance.described import Described
from hbrain.compliance.evaluator import Facts, judge
from hbrain.compliance.explaining import Phrases
from hbrain.compliance.given import Given
from hbrain.compliance.relevance import Candidate, Finder
from hbrain.compliance.verdicts import Case, findings, verdict_of
from hbrain.compliance.weighing import Weighing, as_told
from hbrain.compliance.wording import PATTERNS
from hbrain.domain.rule_results import CheckResult
from hbrain.providers.llm import Llm, LlmError

_TRIED, _ASKED_OF_AN_LLM = 24, 10


class Checker:
    def __init__(self, finder: Finder) -> None:
        self._finder = finder

    def given(self, facts: Mapping[str, object]) -> CheckResult:
        given = Given(facts)
        candidates = self._finder.candidates(given.text, given.keys)
        cases = _tried(candidates, given.facts([each.needs for each in candidates], self._finder.weights))
        unused = [key for key in given.keys if key not in given.used]
        warnings = [Phrases(given.text).say("unused", ", ".join(unused))] if unused else []
        return _result(as_told(cases, self._finder.by_chance), warnings)

    def described(self, situation: str | Described, llm: Llm | None = None) -> CheckResult:
        description = Described(situation) if isinstance(situation, str) else situation
        candidates = self._finder.candidates(description.text)[:_TRIED]
        cases = _tried(candidates, description.facts([each.needs for each in candidates], self._finder.weights))
        cases = Weighing(cases, description, self._finder.weights).cases(self._finder.by_chance)
        if llm and cases:
            nearest = [case.candidate for case in cases[:_ASKED_OF_AN_LLM]]
            try:
                facts = llm_facts.asked(llm, description.text, [need for each in nearest for need in each.needs])
            except LlmError as error:
                return _result(cases, [Phrases(description.text).say("llm_failed", str(error))])
            cases = as_told(_tried(nearest, [facts] * len(nearest)), self._finder.by_chance)
        return _result(cases, [])


def _tried(candidates: Sequence[Candidate], facts: Sequence[Facts]) -> list[Case]:
    cases = []
    for candidate, own in zip(candidates, facts, strict=True):
        excuses = [need.name for need in candidate.needs if need.role == "exception"]
        known = {name: False for name in excuses if PATTERNS["boilerplate"].search(name)} | dict(own)
        cases.append(Case(candidate, known, judge(candidate.entry.rule, known)))
    return cases


def _result(cases: Sequence[Case], warnings: list[str]) -> CheckResult:
    return CheckResult(verdict=verdict_of(cases), findings=findings(cases), warnings=warnings)
