"""What `rules`, `check` and `review` return."""

from typing import Literal

from pydantic import JsonValue

from hbrain.domain.results import Citation, Result
from hbrain.domain.rules import RuleModality, RuleType

Verdict = Literal["compliant", "non_compliant", "insufficient", "no_rule"]


class RuleResult(Citation):
    """A rule and the words that it was read from. A user's own rule has no `document`, and quotes their text."""

    key: str
    """What `correct` takes."""
    by: Literal["reader", "corrected", "user"]
    rule_type: RuleType
    modality: RuleModality
    scope: dict[str, str]
    """Its `domain`, `subject`, `action` and `object`."""
    condition: JsonValue
    """When it applies: a statement, a comparison, or `all`, `any` or `not` of those. None means always."""
    constraint: JsonValue
    """What compliance looks like, in the same form. A comparison has `field`, `operator`, `value` and `unit`."""
    exceptions: list[JsonValue]
    judgement: dict[str, str]
    """`compliant_if` and `non_compliant_if`, in words."""
    references: list[str]
    """The articles that it refers to."""
    lead: str
    """The lead-in or table header that the quote stands under."""


class Finding(Result):
    rule: RuleResult
    verdict: Verdict
    reason: str
    """The comparisons that were made, and what was taken for granted."""
    missing: list[str]
    """The facts that would settle it. Each works as a key of `check`'s dict."""
    decisive: bool
    """Whether it counts toward the verdict. The others are nearby rules that the facts do not settle or touch."""


class CheckResult(Result):
    verdict: Verdict
    findings: list[Finding]
    """Most relevant first."""
    warnings: list[str]


class ClauseReview(CheckResult):
    section: str
    page: int | None
    text: str


class Review(Result):
    """A document, checked clause by clause."""

    source: str
    verdict: Verdict
    """The worst of the clauses'."""
    counts: dict[Verdict, int]
    clauses: list[ClauseReview]
    """In the document's order, without those that no rule bears on."""
    warnings: list[str]
