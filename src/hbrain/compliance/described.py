"""Facts read from a plain description, without an LLM. Where the words leave room for doubt, the fact is unknown."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from datetime import date
from fractions import Fraction
from functools import cached_property
from itertools import pairwise

from hbrain.compliance.evaluator import Fact, Facts
from hbrain.compliance.needs import ENDLESS, Need, period_of
from hbrain.compliance.statements import Clauses, stated
from hbrain.compliance.wording import LEXICON, PATTERNS, Term, Weights, Wording, is_negative
from hbrain.language.quantities import CURRENCIES, DURATIONS, Quantity, levelled, quantities

_IMPLIED = {re.compile(pattern): amount for pattern, amount in LEXICON["implied"].items()}
_DATE = re.compile(LEXICON["date"])

# How near a word is to an amount. Each of these is a factor.
_BEFORE, _AFTER, _BEYOND_ANOTHER, _CLAUSE_BEFORE, _ELSEWHERE = 1.0, 0.8, 0.3, 0.5, 0.3
_ENOUGH_WORDS = 1.5
"""A long field is named by this much weight of its words."""
_BOUND, _TIE, _OUTBID = 0.3, 0.1, 0.6
_OTHER_SCALE = 0.8
"""Years are seldom the answer where a limit is in days."""
_SAME_WAY = {("le", "le"), ("le", "lt"), ("ge", "ge"), ("ge", "gt")}
_NAMED, _PLAINLY_NAMED, _SLIGHTLY = 0.45, 0.6, 0.3


class Described:
    def __init__(self, text: str, background: Sequence["Described"] | None = None) -> None:
        """`background` is the rest of a document, which may give an amount that a condition needs."""
        self._level = PATTERNS["asking"].sub(lambda asking: " " * len(asking[0]), levelled(text))
        self.text, self._background = text, () if background is None else background
        self.is_clause = background is not None
        self.wording = Wording(self._level)
        self.clauses = Clauses(self._level, self.wording)
        self.has_doubt = any(clause.is_doubted for clause in self.clauses.all)
        self.has_shortfall = bool(PATTERNS["shortfall"].search(self._level))
        self._fits: dict[Need, dict[Quantity, float]] = {}

    @cached_property
    def amounts(self) -> list[Quantity]:
        found = quantities(self.text)
        for pattern, amount in (*_IMPLIED.items(), (PATTERNS["endless"], None)):
            for words in pattern.finditer(self._level):
                implied = Quantity(Fraction(amount[0]), amount[1]) if amount else ENDLESS
                found.append(implied._replace(start=words.start(), end=words.end(), written=words[0]))
        return sorted([*found, *self._gaps_between_dates()], key=lambda amount: amount.start)

    def facts(self, needs: Sequence[Sequence[Need]], weights: Weights) -> list[Facts]:
        """For each rule's needs. An amount that one rule's field clearly names is not taken for another's."""
        bids: defaultdict[Quantity, float] = defaultdict(float)
        for need in (need for own in needs for need in own):
            for amount, fit in self.fits(need, weights).items():
                bids[amount] = max(bids[amount], fit)
        return [{**stated(self.clauses, own, weights), **self._measures(own, weights, bids)} for own in needs]

    def fits(self, need: Need, weights: Weights) -> dict[Quantity, float]:
        """How well the words around each amount name the field, from 0 to 1."""
        if need not in self._fits:
            takes = [amount for amount in self.amounts if need.takes(amount) and self._in_period(need, amount)]
            self._fits[need] = {a: fit for a in takes if (fit := self._fit(need, a, weights)) >= _BOUND}
        return self._fits[need]

    def _fit(self, need: Need, amount: Quantity, weights: Weights) -> float:
        nearness = self._nearness(amount)
        found, whole = weights.found(need.name, self.wording, nearness)
        if self.clauses.at(amount.start).is_doubted or (amount.same(ENDLESS) and found < _PLAINLY_NAMED * whole):
            return 0
        since = need.test.since if need.test else ""
        by_clause = {c.start: weights.found(f"{need.name} {since}", self.wording, c.has)[0] for c in self.clauses.all}
        own = self.clauses.at(amount.start).start
        if any(start > own and weight > by_clause[own] + _SLIGHTLY for start, weight in by_clause.items()):
            return 0  # the field comes up only after this amount, which must be about something else
        if since and found:
            found += weights.found(since, self.wording, nearness)[0] / 2
        named = weights.found(need.name, self.wording)[0]
        if not whole or named < min(whole, _ENOUGH_WORDS) * _NAMED:
            return 0
        fit = (found / whole + min(1, found / min(whole, _ENOUGH_WORDS))) / 2
        return fit * _OTHER_SCALE if {need.unit, amount.unit} in ({"year", "day"}, {"year", "hour"}) else fit

    def _nearness(self, amount: Quantity) -> Callable[[Term], float]:
        clause = self.clauses.at(amount.start)
        previous = self.clauses.at(max(0, clause.start - 1))

        def nearness(term: Term) -> float:
            if amount.start <= term.start and term.end <= amount.end:
                return _BEFORE * (amount.value == ENDLESS.value or not amount.value)
            owners = [a for a in self.amounts if PATTERNS["attached"].fullmatch(self._level, a.end, term.end)]
            if any(_alike(owner, amount) for owner in owners):  # "5 years of service"
                return _BEFORE if amount in owners else _BEYOND_ANOTHER
            low, high = sorted((term.start, amount.start))
            between = any(low < other.start < high and _alike(other, amount) for other in self.amounts)
            if clause.holds(term.start):
                return _BEYOND_ANOTHER if between else _BEFORE if term.start < amount.start else _AFTER
            owned = any(self.clauses.at(term.start).holds(a.start) and _alike(a, amount) for a in self.amounts)
            return (_CLAUSE_BEFORE if previous.holds(term.start) else _ELSEWHERE) * (_BEYOND_ANOTHER if owned else 1)

        return nearness

    def _in_period(self, need: Need, amount: Quantity) -> bool:
        """Hours a day are not hours a week."""
        wanted, given = period_of(need.name), period_of(self.clauses.at(amount.start).text)
        return not wanted or given == wanted or (not given and amount.dimension != "days")

    def _measures(self, needs: Sequence[Need], weights: Weights, bids: dict[Quantity, float]) -> dict[str, Fact]:
        """Each amount goes to one field, the best pairs first."""
        pairs = [
            (fit, need, a) for need in needs for a, fit in self.fits(need, weights).items() if fit >= _OUTBID * bids[a]
        ]
        pairs.sort(key=lambda pair: -pair[0])
        found: dict[str, Fact] = {}
        while pairs:
            fit, need, amount = pairs[0]
            rivals = [a for f, n, a in pairs if n == need and f >= fit - _TIE and not a.same(amount)]
            taken = {a for f, n, a in pairs if n != need and f > fit - _TIE}
            if all(rival in taken for rival in rivals) and (value := self._value(need, amount, weights)) is not None:
                found[need.name] = value
            pairs = [pair for pair in pairs if pair[1] != need and pair[2] != amount]
        for need in needs:
            if need.kind == "amount" and need.name not in found and (need.role == "condition" or need.is_base):
                found |= self._from_background(need, weights)
        return found

    def _from_background(self, need: Need, weights: Weights) -> dict[str, Fact]:
        fits = [pair for other in self._background if other is not self for pair in other.fits(need, weights).items()]
        best = max((fit for _, fit in fits), default=0)
        amounts = [amount for amount, fit in fits if fit >= max(best - _TIE, 2 * _BOUND)]
        return {need.name: amounts[0]} if amounts and all(amounts[0].same(other) for other in amounts) else {}

    def _value(self, need: Need, amount: Quantity, weights: Weights) -> Quantity | None:
        operator = need.test.operator if need.test and need.role == "constraint" else None
        clause = self.clauses.at(amount.start)
        if not amount.unit and need.unit in CURRENCIES and not any(own.unit in CURRENCIES for own in self.amounts):
            amount = amount._replace(unit=need.unit)
        naming = (c.text for c in self.clauses.all if weights.share(need.name, self.wording, c.has) >= _BOUND)
        outcomes = (self._level[amount.end : clause.end], *(naming if need.test and need.test.since else ()))
        if operator and any(is_negative(text) and PATTERNS["still"].search(text) for text in outcomes):
            return amount._replace(bound="gt")  # 20 days on and still not done
        if operator and PATTERNS["denied"].search(self._level, clause.start, amount.start):
            return None
        # To allow up to 30 days is to allow 30 days.
        return amount._replace(bound="eq") if (amount.bound, operator) in _SAME_WAY else amount

    def _gaps_between_dates(self) -> Iterator[Quantity]:
        """The days from one date to the next, placed at the later one."""
        for first, second in pairwise(_DATE.finditer(self._level)):
            with suppress(ValueError):
                year = int(first["year"] or second["year"] or 2001)
                start, end = (date(int(d["year"] or year), int(d["month"]), int(d["day"])) for d in (first, second))
                if start < end:
                    yield _between(start, end)._replace(start=second.start(), end=second.end())


def _alike(one: Quantity, other: Quantity) -> bool:
    return one.dimension == other.dimension or {one.dimension, other.dimension} <= DURATIONS


def _between(start: date, end: date) -> Quantity:
    """In months if it is a whole number of them, since a term that ends on the eve of its anniversary is one."""
    for day in (end, date.fromordinal(end.toordinal() + 1)):
        months = 12 * (day.year - start.year) + day.month - start.month
        if day.day == start.day and (day == end or months > 2):
            return Quantity(Fraction(months), "month")
    return Quantity(Fraction((end - start).days), "day")
