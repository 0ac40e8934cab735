"""A rule as judgement logic: when it applies, what it demands, and what excuses it."""

from collections.abc import Iterable, Iterator
from hashlib import blake2b
from typing import Literal

import msgspec
from msgspec import Struct

RuleModality = Literal["must", "must_not", "may", "should"]
RuleType = Literal["requirement", "prohibition", "permission", "recommendation", "limit", "deadline", "sanction"]
Operator = Literal["eq", "ne", "lt", "le", "gt", "ge"]

KEY_PREFIX = "rule-"
PLAIN_TYPES: dict[RuleModality, RuleType] = {
    "must": "requirement",
    "must_not": "prohibition",
    "may": "permission",
    "should": "recommendation",
}


class Formula(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """One of: a comparison of a `field` with a `value`; `all`, `any` or `not` of other tests; an `occasion`."""

    field: str = ""
    """Beside `any`, it is a statement that sums the alternatives up, as a cross-reference does."""
    operator: Operator | None = None
    value: int | float | str | None = None
    unit: str = ""
    of: tuple[str, ...] = ()
    """The limit is `value` times this fact. Of several, those that are known must agree."""
    since: str = ""
    """What a deadline counts from."""
    all: "tuple[Test, ...]" = ()
    any: "tuple[Test, ...]" = ()
    not_: "Test | None" = msgspec.field(default=None, name="not")
    occasion: str = ""
    """What the rule is about, as in "when hiring". It is taken to hold unless the facts deny it."""

    def __post_init__(self) -> None:
        forms = (self.operator, self.all, self.any, self.not_, self.occasion)
        if sum(map(bool, forms)) != 1:
            raise ValueError("a test needs just one of operator, all, any, not and occasion")
        if self.operator and (not self.field or self.value is None):
            raise ValueError("a comparison needs a field and a value")
        if isinstance(self.value, str) and (self.operator not in ("eq", "ne") or self.of):
            raise ValueError("only a number can be a limit: give the value as a number, and its unit apart")
        if isinstance(self.value, float) and not abs(self.value) < float("inf"):
            raise ValueError("a limit must be finite")


Test = str | Formula
"""Text is a statement, which the facts may affirm or deny."""


class Scope(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    domain: str = ""
    subject: str = ""
    action: str = ""
    object: str = ""


class Judgement(Struct, frozen=True, forbid_unknown_fields=True):
    compliant_if: str
    non_compliant_if: str


class Rule(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    rule_type: RuleType
    modality: RuleModality
    constraint: Test
    """What compliance looks like, whatever the modality: "must not exceed 5" is `le 5`."""
    scope: Scope = Scope()
    condition: Test | None = None
    exceptions: tuple[Test, ...] = ()
    references: tuple[str, ...] = ()
    """The articles that it refers to."""
    judgement: Judgement | None = None
    """In a person's own words. Otherwise it is put together from the tests."""
    sentence: int = 0
    last: int | None = None
    """The last sentence of the passage that it draws on, where a list or a proviso follows."""
    lead: str = ""
    """The lead-in or table header, for a rule that is an item or a row."""

    def parts(self) -> Iterator[Test]:
        return leaves(self.condition, self.constraint, *self.exceptions)


def leaves(*tests: Test | None) -> Iterator[Test]:
    """The statements, occasions and comparisons that the tests are made of."""
    for test in tests:
        if isinstance(test, Formula) and not (test.operator or test.occasion):
            yield from leaves(test.field, *test.all, *test.any, test.not_)
        elif test:
            yield test


def all_of(tests: Iterable[Test]) -> Test:
    first, *rest = own = tuple(dict.fromkeys(tests))
    return Formula(all=own) if rest else first


def any_of(tests: Iterable[Test]) -> Test:
    first, *rest = own = tuple(dict.fromkeys(tests))
    return Formula(any=own) if rest else first


def rule_mark(sentence: str, place: int) -> str:
    """It depends on the rule's own sentence alone, so it outlasts rereading and edits elsewhere in the document."""
    return _digest(f"{' '.join(sentence.split())} {place}")


def rule_key(document: str, mark: str) -> str:
    return KEY_PREFIX + _digest(f"{mark} {document}")


def _digest(text: str) -> str:
    return blake2b(text.encode(errors="replace"), digest_size=6).hexdigest()
