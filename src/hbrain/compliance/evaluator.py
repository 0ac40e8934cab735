"""Judge one rule by known facts, in three-valued logic: what is unknown is neither true nor false."""

from collections.abc import Iterable, Mapping
from fractions import Fraction
from typing import Literal, NamedTuple

from hbrain.compliance.wording import affirms, same_words
from hbrain.domain.rules import Formula, Rule, Test
from hbrain.language.quantities import Quantity, unit_named

Fact = bool | str | Quantity
Facts = Mapping[str, Fact]
"""By the rule's own statements and fields."""
Truth = bool | None
Outcome = Literal["met", "broken", "open", "excused", "inapplicable"]


class Step(NamedTuple):
    """A statement or comparison that the facts settled."""

    test: Test
    truth: bool
    fact: Fact
    base: tuple[str, Quantity] | None = None
    """What a relative limit was worked out from."""


class Proof(NamedTuple):
    truth: Truth
    steps: tuple[Step, ...] = ()
    missing: tuple[str, ...] = ()
    """What would have to be known. Empty unless `truth` is unknown."""


class Ruling(NamedTuple):
    outcome: Outcome
    condition: Proof
    constraint: Proof
    exceptions: Proof

    @property
    def missing(self) -> list[str]:
        proofs = (self.condition, self.constraint, self.exceptions) if self.outcome == "open" else ()
        return list(dict.fromkeys(name for proof in proofs for name in proof.missing))


def judge(rule: Rule, facts: Facts) -> Ruling:
    condition = prove(rule.condition, facts) if rule.condition else Proof(True)
    constraint = prove(rule.constraint, facts)
    exceptions = _combined((prove(test, facts) for test in rule.exceptions), decider=True)
    outcome: Outcome = "open"
    if condition.truth is False:
        outcome = "inapplicable"
    elif constraint.truth is True:  # a duty that is met is met whether or not it applies, but a leave must apply
        permitted = condition.truth is True and exceptions.truth is False
        outcome = "met" if rule.modality != "may" or permitted else "open"
    elif rule.modality == "may" and (exceptions.truth or rule.rule_type == "permission") and constraint.truth is False:
        outcome = "inapplicable"  # nobody need use a permission
    elif exceptions.truth is True and rule.modality != "may":
        outcome = "excused"
    elif constraint.truth is False and condition.truth is True and exceptions.truth is False:
        outcome = "broken"
    return Ruling(outcome, condition, constraint, exceptions)


def prove(test: Test, facts: Facts) -> Proof:
    if isinstance(test, str):
        truth = truth_of(facts.get(test))
        return Proof(None, missing=(test,)) if truth is None else Proof(truth, (Step(test, truth, truth),))
    if test.operator:
        return _relative(test, facts) if test.of else _compared(test, facts)
    if test.occasion:
        return Proof(True) if facts.get(test.occasion) is None else prove(test.occasion, facts)
    if test.not_:
        proof = prove(test.not_, facts)
        return proof._replace(truth=None if proof.truth is None else not proof.truth)
    if test.field and (summed_up := prove(test.field, facts)).truth is not None:
        return summed_up
    proof = _combined((prove(part, facts) for part in test.all or test.any), decider=bool(test.any))
    return proof._replace(missing=(test.field,)) if test.field and proof.missing else proof


def truth_of(fact: Fact | None) -> Truth:
    if isinstance(fact, Quantity):
        return fact.value != 0
    return affirms(fact) if isinstance(fact, str) else fact


def limit_of(test: Formula) -> Quantity:
    """Thirds and tenths come back from their floats exactly."""
    return Quantity(Fraction(test.value or 0).limit_denominator(10**9), unit_named(test.unit))


def share_name(test: Formula) -> str:
    """The fact that gives a relative limit's ratio outright."""
    return f"{test.field} / {test.of[-1]}"


def _combined(proofs: Iterable[Proof], *, decider: bool) -> Proof:
    """Kleene's "or" if the decider is true, and "and" if it is false."""
    own = list(proofs)
    if deciding := [proof for proof in own if proof.truth is decider]:
        return Proof(decider, tuple(step for proof in deciding for step in proof.steps))
    steps, missing = tuple(s for proof in own for s in proof.steps), tuple(m for proof in own for m in proof.missing)
    return Proof(None if any(proof.truth is None for proof in own) else not decider, steps, missing)


def _compared(test: Formula, facts: Facts) -> Proof:
    fact, truth = facts.get(test.field), None
    if isinstance(test.value, str):
        truth = fact if isinstance(fact, bool) else same_words(fact, test.value) if isinstance(fact, str) else None
        truth = truth if truth is None or test.operator == "eq" else not truth
    elif isinstance(fact, Quantity):
        truth = fact.meets(str(test.operator), limit_of(test))
    if truth is None or fact is None:
        return Proof(None, missing=(test.field,))
    return Proof(truth, (Step(test, truth, fact),))


def _relative(test: Formula, facts: Facts) -> Proof:
    fact, share, factor = facts.get(test.field), facts.get(share_name(test)), limit_of(test)
    bases = [(name, base) for name in test.of if isinstance(base := facts.get(name), Quantity)]
    steps = []
    if isinstance(fact, Quantity) and fact.dimension == "ratio":
        share = fact
    elif isinstance(fact, Quantity):
        for name, base in bases:
            limit = base._replace(value=base.value * factor.size, unit=base.unit or fact.unit)
            exact = base.bound == "eq" and base.upto is None
            truth = fact._replace(unit=fact.unit or base.unit).meets(str(test.operator), limit) if exact else None
            steps += [] if truth is None else [Step(test, truth, fact, (name, base))]
    if not steps and isinstance(share, Quantity) and (truth := share.meets(str(test.operator), factor)) is not None:
        steps = [Step(test, truth, share)]
    if len({step.truth for step in steps}) == 1:
        return Proof(steps[0].truth, tuple(steps))
    unknown = [name for name in (test.field, *test.of) if not isinstance(facts.get(name), Quantity)]
    return Proof(None, tuple(steps), tuple(unknown) or (() if steps else (test.field,)))
