"""Facts that come as a dict. A key need not be the rule's own words, but it must be close to them."""

import re
from collections.abc import Mapping, Sequence
from decimal import Decimal
from fractions import Fraction

from hbrain.compliance.evaluator import Fact, Facts, truth_of
from hbrain.compliance.needs import ENDLESS, Need
from hbrain.compliance.wording import LEXICON, PATTERNS, Weights, Wording, is_negative, spaced
from hbrain.errors import InputError
from hbrain.language.quantities import DURATIONS, Quantity, levelled, quantities, unit_named
from hbrain.language.script import fold

_KEY_UNITS = {re.compile(pattern): unit for pattern, unit in LEXICON["key_units"].items()}
_NUMBER = re.compile(r"-?[0-9]{1,18}(?:\.[0-9]{1,24}(?:e-[0-9]{1,2})?|e-[0-9]{1,2}|/[0-9]+)?")
_KEY_COVERED, _FIELD_COVERED, _STATEMENT_COVERED = 0.7, 0.3, 0.5
_CLOSE = 0.1


class Given:
    def __init__(self, facts: Mapping[str, object]) -> None:
        if not all(isinstance(key, str) and key.strip() for key in facts):
            raise InputError("Each fact needs a name, as text")
        self.keys = list(facts)
        self._facts = {key: fact for key, value in facts.items() if (fact := fact_from(key, value)) is not None}
        words = (f"{spaced(key)} {value if isinstance(value, str) else ''}" for key, value in facts.items())
        self.text = "; ".join(words)
        self.used: set[str] = set()
        """The keys that some rule asked for."""

    def facts(self, needs: Sequence[Sequence[Need]], weights: Weights) -> list[Facts]:
        """For each rule's needs. A key goes to the fields that it fits best, of all the rules' fields."""
        every = [need for own in needs for need in own]
        bound: dict[str, tuple[float, Fact | None]] = {}
        inferred: set[str] = set()
        for key, fact in self._facts.items():
            fits = {need: self._fit(key, fact, need, weights) for need in every}
            for kinds in (("amount", "share", "word"), ("statement", "occasion")):
                own = {need: fit for need, fit in fits.items() if fit and need.kind in kinds}
                best = max(own.values(), default=0)
                for need in (need for need, fit in own.items() if fit >= best - _CLOSE):
                    value, (rival, other) = _as(need, key, fact, every), bound.get(need.name, (0, None))
                    if own[need] >= rival:  # two keys that fit alike and disagree leave it unknown
                        bound[need.name] = own[need], value if own[need] > rival or value == other else None
                    inferred |= {need.name} if need.kind == "statement" and isinstance(fact, Quantity) else set()
                    self.used.add(key)
        known = {name: fact for name, (_, fact) in bound.items() if fact is not None}
        # That an amount was set is the banned act only for a rule that itself goes by amounts.
        told = {name: fact for name, fact in known.items() if name not in inferred}
        return [known if any(need.kind == "amount" for need in own) else told for own in needs]

    @staticmethod
    def _fit(key: str, fact: Fact, need: Need, weights: Weights) -> float:
        if fold(key).strip() == fold(need.name):
            return 3
        if need.kind in ("amount", "share") and not (
            isinstance(fact, Quantity) and (need.takes(fact) or not fact.unit or _is_share(need, fact))
        ):
            return 0
        if need.kind in ("statement", "occasion") and isinstance(fact, Quantity) and not need.is_ban:
            return 0  # an amount shows that a banned thing was done, but not that a duty was or that a case is at hand
        name = spaced(key)
        covered, covering = weights.share(name, Wording(need.name)), weights.share(need.name, Wording(name))
        least = _STATEMENT_COVERED if need.kind in ("statement", "occasion") else _FIELD_COVERED
        return covered + covering if covered >= _KEY_COVERED and covering >= least else 0


def fact_from(key: str, value: object) -> Fact | None:
    if value is None or isinstance(value, bool):
        return value
    if isinstance(value, int | float | Decimal | Fraction) and _NUMBER.fullmatch(str(value)):
        return Quantity(Fraction(str(value)), _unit_in(key))
    if not isinstance(value, str):
        raise InputError(f"The fact {key!r} must be text, a number, true, false or null")
    level = levelled(value).strip()
    if _NUMBER.fullmatch(level) and "/" not in level:
        return Quantity(Fraction(level), _unit_in(key))
    if len(amounts := quantities(value)) == 1 and not PATTERNS["doubt"].search(level):
        return amounts[0]
    if PATTERNS["endless"].search(level) and not amounts:
        return ENDLESS._replace(written=value)
    return None if PATTERNS["unknown"].fullmatch(level) else value


def _unit_in(key: str) -> str:
    level = levelled(spaced(key)).strip()
    return next((unit_named(unit) for pattern, unit in _KEY_UNITS.items() if pattern.search(level)), "")


def _is_share(need: Need, fact: Quantity) -> bool:
    return bool(need.test and need.test.of and need.name == need.test.field) and fact.dimension == "ratio"


def _as(need: Need, key: str, fact: Fact, every: Sequence[Need]) -> Fact | None:
    """The fact in the form that the need has."""
    if need.kind in ("statement", "occasion"):
        truth = truth_of(fact)
        return None if truth is None else truth == (is_negative(spaced(key)) == is_negative(need.name))
    if not isinstance(fact, Quantity) or fact.unit or not need.unit:
        return fact
    # A bare number takes the limit's unit, unless the rules count this field in several.
    units = {other.unit for other in every if other.name == need.name}
    typed = fact._replace(unit=need.unit)
    doubtful = (typed.dimension in DURATIONS and len(units) > 1) or typed.dimension == "ratio"
    return None if doubtful else typed
