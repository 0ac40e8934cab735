"""The facts that a rule asks for."""

import re
from collections.abc import Iterator
from fractions import Fraction
from functools import lru_cache
from typing import Literal, NamedTuple

from hbrain.compliance.evaluator import limit_of, share_name
from hbrain.compliance.wording import LEXICON, PATTERNS
from hbrain.domain.rules import Formula, Rule, leaves
from hbrain.language.quantities import CURRENCIES, DURATIONS, Quantity, levelled

Role = Literal["condition", "constraint", "exception"]

ENDLESS = Quantity(Fraction(1000), "year", "ge")

_PERIODS = {name: re.compile(pattern) for name, pattern in LEXICON["periods"].items()}


class Need(NamedTuple):
    name: str
    kind: Literal["statement", "occasion", "word", "amount", "share"]
    role: Role
    test: Formula | None = None
    is_duty: bool = False
    """Whether it is a statement that must come true, so that a list in it means all and not any."""

    @property
    def is_ban(self) -> bool:
        return self.role == "constraint" and not self.is_duty

    @property
    def is_base(self) -> bool:
        """Whether a relative limit is worked out from it."""
        return bool(self.test and self.name in self.test.of)

    @property
    def unit(self) -> str:
        """Of the limit, if that has one of its own."""
        return limit_of(self.test).unit if self.test and self.kind == "amount" and not self.test.of else ""

    def takes(self, amount: Quantity) -> bool:
        """Whether the amount is of the right kind to be this fact."""
        if self.kind != "amount" or not self.test:
            return self.kind == "share" and amount.dimension == "ratio"
        if self.test.of:
            money = PATTERNS["money"].search(self.name)
            return amount.unit in (*CURRENCIES, "") if money else amount.dimension != "ratio"
        own = limit_of(self.test).dimension
        both = {own, amount.dimension}
        return len(both) == 1 or both <= DURATIONS or both <= {"", *CURRENCIES}


@lru_cache(maxsize=4096)
def needs_of(rule: Rule) -> list[Need]:
    is_ban = isinstance(rule.constraint, Formula) and rule.constraint.not_ is not None
    found = [
        *(need._replace(is_duty=not is_ban) for need in _needs("constraint", rule.constraint)),
        *_needs("condition", rule.condition),
        *_needs("exception", *rule.exceptions),
    ]
    return list({need.name: need for need in reversed(found)}.values())[::-1]


@lru_cache(maxsize=4096)
def period_of(text: str) -> str:
    """What the text counts by, such as "day" for "per day"."""
    level = levelled(text)
    return next((name for name, pattern in _PERIODS.items() if pattern.search(level)), "")


def _needs(role: Role, *tests: str | Formula | None) -> Iterator[Need]:
    for test in leaves(*tests):
        if isinstance(test, str):
            yield Need(test, "statement", role)
        elif test.occasion:
            yield Need(test.occasion, "occasion", role)
        elif isinstance(test.value, str):
            yield Need(test.field, "word", role, test)
        else:
            yield from (Need(name, "amount", role, test) for name in (test.field, *test.of))
            if test.of:
                yield Need(share_name(test), "share", role, test)
