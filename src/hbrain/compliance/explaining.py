"""Put a rule's logic, and the comparisons behind a finding, into words."""

from fractions import Fraction

from hbrain.compliance.evaluator import Fact, Ruling, Step, limit_of
from hbrain.domain.rules import Formula, Judgement, Rule, Test, leaves
from hbrain.language.lexicon import lexicon
from hbrain.language.quantities import CURRENCIES, DURATIONS, OPPOSITE, Quantity
from hbrain.language.script import language_of

_PHRASES = lexicon(__file__, "phrases")
_SIGNS = {"eq": "=", "ne": "≠", "lt": "<", "le": "≤", "gt": ">", "ge": "≥", "about": "≈"}
_NEGATED = {**OPPOSITE, "eq": "ne", "ne": "eq"}


class Phrases:
    def __init__(self, sample: str) -> None:
        """In the sample's language."""
        self._words = _PHRASES[language_of(sample)]

    def say(self, name: str, *values: str, **named: str) -> str:
        return str(self._words[name]).format(*values, **named)

    def judgement(self, rule: Rule) -> Judgement:
        broken = self._test(rule.constraint, negated=True)
        if isinstance(rule.constraint, Formula) and isinstance(rule.constraint.value, str):
            broken = self.say("or_missing", broken)
        if rule.condition:
            broken = self.say("when", condition=self._test(rule.condition), constraint=broken)
        if rule.exceptions:
            broken = self.say("unless", test=broken, exceptions=self.say("or").join(map(self._test, rule.exceptions)))
        return rule.judgement or Judgement(self._test(rule.constraint), broken)

    def reason(self, rule: Rule, ruling: Ruling, *, sure: bool) -> str:
        proofs = (ruling.condition, ruling.constraint, ruling.exceptions)
        parts = [self._step(step) for proof in proofs for step in proof.steps]
        occasions = [test.occasion for test in leaves(rule.condition) if isinstance(test, Formula) and test.occasion]
        if ruling.outcome == "broken" and occasions:
            parts.append(self.say("assumed", occasions[0]))
        parts += [self.say("excused")] if ruling.outcome == "excused" else []
        parts += [self.say("unknown", self.say("stop").join(ruling.missing))] if ruling.missing else []
        parts += [] if sure and (ruling.outcome != "open" or ruling.missing) else [self.say("unsure")]
        return self.say("stop").join(dict.fromkeys(parts))

    def _test(self, test: Test, *, negated: bool = False) -> str:
        if isinstance(test, str):
            return self.say("not", test) if negated else test
        if test.operator:
            return f"{test.field} {self._limit(test, _NEGATED[test.operator] if negated else test.operator)}"
        if test.not_:
            return self._test(test.not_, negated=not negated)
        if name := test.occasion or test.field:
            return self._test(name, negated=negated)
        parts = [
            (self._test(part, negated=negated), isinstance(part, Formula) and part.all + part.any)
            for part in test.all or test.any
        ]
        joint = self.say("and" if bool(test.all) != negated else "or")
        return joint.join(f"({text})" if nested and len(parts) > 1 else text for text, nested in parts)

    def _limit(self, test: Formula, operator: str) -> str:
        limit = test.value if isinstance(test.value, str) else self._amount(limit_of(test), test.unit)
        if test.of:
            base = self.say("or").join(test.of)
            limit = base if limit_of(test).size == 1 else self.say("of", share=limit, base=base)
        return f"{_SIGNS[operator]} {limit}"

    def _step(self, step: Step) -> str:
        test, truth, fact, base = step
        if isinstance(test, str):
            return self.say("holds" if truth else "fails", test)
        if isinstance(fact, bool):
            return self.say("holds" if truth else "fails", self._test(test))
        limit = self._limit(test, str(test.operator))
        if base:
            share = limit_of(test)
            worked_out = self._amount(base[1]._replace(value=base[1].value * share.size))
            shown = f"{base[0]} {self._fact(base[1])}"
            limit = self.say("base", limit=f"{limit[0]} {worked_out}", base=shown, share=self._amount(share))
        return self.say("met" if truth else "unmet", field=test.field, fact=self._fact(fact), limit=limit)

    def _fact(self, fact: Fact) -> str:
        if not isinstance(fact, Quantity):
            return str(fact)
        sign = "" if fact.bound == "eq" or not fact.written[:1].isdigit() else _SIGNS[fact.bound]
        return sign + (fact.written or self._amount(fact))

    def _amount(self, amount: Quantity, written: str = "") -> str:
        if amount.dimension == "ratio":
            return f"{_number(100 * amount.size)}%"
        plural = "s" if amount.dimension in DURATIONS and amount.value != 1 else ""
        own = amount.unit + plural if plural or amount.unit in CURRENCIES else written or amount.unit
        return self.say("amount", value=_number(amount.value), unit=self._words["units"].get(amount.unit, own)).strip()


def _number(value: Fraction) -> str:
    return f"{float(value):.4f}".rstrip("0").rstrip(".")
