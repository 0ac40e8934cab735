"""Amounts in Chinese and English text, with their units and bounds, and how two of them compare."""

import re
from fractions import Fraction
from functools import lru_cache
from math import inf
from typing import Literal, NamedTuple, cast

from hbrain.language.lexicon import any_of, lexicon
from hbrain.language.numerals import NUMBER, number
from hbrain.language.script import simplified
from hbrain.language.words import STOP_WORDS, stem

Bound = Literal["eq", "lt", "le", "gt", "ge", "about"]
OPPOSITE: dict[str, Bound] = {"lt": "ge", "le": "gt", "gt": "le", "ge": "lt"}
_STRICT: dict[Bound, Bound] = {"le": "lt", "ge": "gt"}

_End = tuple[Fraction | float, int]
"""An end of an interval: a value, and -1 or 1 for a hair below or above it."""

_WORDS = lexicon(__file__, "quantities")
_UNITS = {  # name: dimension, size
    name: (dimension, Fraction(size)) for dimension, own in _WORDS["units"].items() for name, (size, _) in own.items()
}
DURATIONS = frozenset({"days", "months", "working days"})
CURRENCIES = tuple(_WORDS["currencies"])
_ROUGHLY = Fraction(1, 10)
_LONGEST_HOLIDAY = 11


class Quantity(NamedTuple):
    value: Fraction
    unit: str
    """A name from quantities.toml, a currency's code, the thing counted, or nothing for a bare number."""
    bound: Bound = "eq"
    upto: Fraction | None = None
    """The top of a range, as in "3 to 5 days"."""
    start: int = 0
    end: int = 0
    """`text[start:end]` is the amount with the words of its bound."""
    written: str = ""
    """The amount as the text has it, without those words."""

    @property
    def dimension(self) -> str:
        return _UNITS[self.unit][0] if self.unit in _UNITS else self.unit

    @property
    def size(self) -> Fraction:
        """The value in the dimension's own unit, so that equal amounts have equal sizes."""
        return self.value * self._scale

    @property
    def _scale(self) -> Fraction:
        return _UNITS[self.unit][1] if self.unit in _UNITS else Fraction(1)

    def comparable(self, other: "Quantity") -> bool:
        """Whether they measure one kind of thing. Days and months do, but working days and currencies stand apart."""
        return self.dimension == other.dimension or {self.dimension, other.dimension} == {"days", "months"}

    def same(self, other: "Quantity") -> bool:
        """Whether the amounts are equal, whatever their bounds: 半年 and 6个月."""
        return self.dimension == other.dimension and self._amount() == other._amount()

    def differs(self, other: "Quantity") -> bool:
        """Whether the amounts are surely unequal, whatever their bounds. A month and 30 days are not."""
        a, b = (q if q.bound == "about" else q._replace(bound="eq") for q in (self, other))
        return self.comparable(other) and a.meets("eq", b) is False

    def meets(self, operator: str, limit: "Quantity") -> bool | None:
        """Whether this, with its bound, is eq, ne, lt, le, gt or ge the limit's amount. None if it may or may not."""
        mixed = self.dimension != limit.dimension
        if mixed and not {self.dimension, limit.dimension} <= DURATIONS:
            return None
        low, high = self._interval(mixed)
        least, most = (limit if limit.bound == "about" else limit._replace(bound="eq"))._interval(mixed)
        possible = {"lt": low < most, "gt": high > least, "eq": low <= most and high >= least}
        allowed = {"le": ("lt", "eq"), "ge": ("gt", "eq"), "ne": ("lt", "gt")}.get(operator, (operator,))
        outcomes = {order in allowed for order, can in possible.items() if can}
        return outcomes.pop() if len(outcomes) == 1 else None

    def _amount(self) -> tuple[Fraction, Fraction]:
        return self.size, self.size if self.upto is None else self.upto * self._scale

    def _interval(self, in_days: bool) -> tuple[_End, _End]:
        low, high = self._amount()
        if self.bound == "about":
            low, high = low - abs(low) * _ROUGHLY, high + abs(high) * _ROUGHLY
        if in_days:
            low, high = _days(low, self.dimension)[0], _days(high, self.dimension)[1]
        if self.bound in ("lt", "le"):
            return (-inf, 0), (high, -(self.bound == "lt"))
        if self.bound in ("gt", "ge"):
            return (low, self.bound == "gt"), (inf, 0) if self.upto is None else (high, -1)
        return (low, 0), (high, 0)


def _days(size: Fraction, dimension: str) -> tuple[Fraction, Fraction]:
    """The fewest and the most calendar days that a duration can be."""
    if dimension == "months":
        years, months = divmod(size, 12)
        return 365 * years + max(28 * months, 30 * months - 2), 366 * years + 31 * months
    if dimension == "working days":
        return size, size * Fraction(7, 5) + _LONGEST_HOLIDAY
    return size, size


def _listed(words: str) -> list[str]:
    return words.split(", ")


_PATTERNS = {name: pattern.replace("{n}", NUMBER) for name, pattern in _WORDS["patterns"].items()}
_UNIT_OF = (
    {word: word for word in _listed(_WORDS["words"]["counters"])}
    | {word: name for own in _WORDS["units"].values() for name, (_, words) in own.items() for word in _listed(words)}
    | {word: code for code, (after, _) in _WORDS["currencies"].items() for word in _listed(after)}
)
_CURRENCY_OF: dict[str, str] = {
    word: code for code, (_, before) in _WORDS["currencies"].items() for word in _listed(before)
}
_MULTIPLIERS: dict[str, int] = _WORDS["words"]["multipliers"]
_NOT_COUNTED = STOP_WORDS | set(_listed(_WORDS["words"]["not_counted"]))
_UNIT_OF_PART = _UNIT_OF | _WORDS["words"]["after_a_part"]
_AMOUNT = re.compile(
    rf"(?x:{_PATTERNS['skip']})(?P<skip>)"
    rf"|(?<![a-z])(?P<fixed>{any_of(_WORDS['fixed'])})(?!(?<=[a-z])[a-z-])"
    rf"|(?:(?P<currency>{any_of(_CURRENCY_OF)}) ?)?(?:{_PATTERNS['fraction']}|(?P<minus>{_PATTERNS['minus']}))?"
    rf"(?P<number>{NUMBER})(?: ?\([$0-9,.%]+\))?(?:%?(?:{_PATTERNS['range']})\$?(?P<upto>{NUMBER}))?"
    rf"(?(currency)(?P<multiplier>{any_of(_MULTIPLIERS)}\b)?)"
    rf"(?:(?P<half>{_PATTERNS['half']})|(?P<more>{_PATTERNS['more']})(?P<scale>{_PATTERNS['scale']})?)?"
    rf"(?:(?P<or_more>{_PATTERNS['or_more']})|(?P<or_less>{_PATTERNS['or_less']}))?"
    rf"(?:[ -]?(?P<unit>{any_of(_UNIT_OF_PART)})(?!(?<=[a-z])[a-z])"
    rf"(?:(?P<half_after>{_PATTERNS['half_after']})|(?P<more_after>{_PATTERNS['more_after']}))?"
    rf"|(?=[ -](?P<noun>[a-z]{{2,}})))?"
)
_JOINER, _ORDINAL, _EITHER, _ROUND, _OF_SOMETHING, _YEAR = (
    re.compile(_PATTERNS[name]) for name in ("joiner", "ordinal", "either", "round", "of_something", "year")
)

_BOUNDS, _MARKS = _WORDS["bounds"], _WORDS["bounds"]["marks"]


def _named(patterns: dict[str, str], prefix: str = "") -> str:
    return "|".join(f"(?P<{prefix}{bound}>{pattern})" for bound, pattern in patterns.items())


COMPARISON = re.compile(rf"(?P<negated>{_BOUNDS['not']})?(?:{_named(_BOUNDS['reversible'])})")
"""Words such as 不得超过 and "less than", in `levelled` text. `bound_of` reads a match."""

_BEFORE = re.compile(rf"(?:{COMPARISON.pattern}|{_named(_BOUNDS['before'], 'plain_')}){_MARKS['filler']}$")
_AFTER = re.compile(rf"(?:{_MARKS['inclusive']})?(?:{_named(_BOUNDS['after'])})")
_INCLUSIVE, _EXCLUSIVE, _FALSE = (re.compile(_MARKS[name]) for name in ("inclusive", "exclusive", "false"))
_HALF_WIDTH = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)} | dict.fromkeys(map(ord, "\n\t\xa0\u3000"), 32)
_INNER_BOUNDS = {"more": "gt", "more_after": "gt", "or_more": "ge", "or_less": "le"}
_LOOK_BACK = 32


def levelled(text: str) -> str:
    """The text in lower-case, half-width and simplified form, with every character still in its place."""
    level = text.translate(_HALF_WIDTH)
    for change in (str.lower, simplified):
        level = changed if len(changed := change(level)) == len(text) else level
    return level


def quantities(text: str) -> list[Quantity]:
    """The amounts in a text, in order. Dates, clock times, versions and article numbers are none."""
    level, found = levelled(text), list[Quantity]()
    for amount in _summed(level):
        if amount.start >= (earliest := found[-1].end if found else 0):  # not the repeat in 5天以上(含5天)
            found.append(_bounded(level, amount, earliest)._replace(written=text[amount.start : amount.end]))
    return found


@lru_cache(maxsize=1024)
def unit_named(word: str) -> str:
    """The unit that a word such as "days" or 个月 stands for."""
    if word in _UNITS or word in CURRENCIES:
        return word
    level = levelled(word).strip()
    return str(_UNIT_OF_PART.get(level) or _CURRENCY_OF.get(level) or stem(level))


def bound_of(words: re.Match[str]) -> Bound:
    name = str(words.lastgroup).removeprefix("plain_")
    return OPPOSITE[name] if words.groupdict().get("negated") else cast(Bound, name)


def _summed(text: str) -> list[Quantity]:
    """The amounts, with a duration such as "1 year and 6 months" as one."""
    found: list[Quantity] = []
    for amount in filter(None, map(_amount, _AMOUNT.finditer(text))):
        last = found[-1] if found else None
        if (
            last
            and last.dimension == amount.dimension in ("days", "months")
            and amount.size < last._scale
            and last.upto is amount.upto is None
            and _JOINER.fullmatch(text, last.end, amount.start)
        ):
            found[-1] = amount._replace(value=(last.size + amount.size) / amount._scale, start=last.start)
        else:
            found.append(amount)
    return found


def _amount(match: re.Match[str]) -> Quantity | None:
    text, (start, end) = match.string, match.span()
    if match["skip"] is not None:
        return None
    if match["fixed"]:
        size, unit = _WORDS["fixed"][match["fixed"]]
        value, upto = Fraction(size), None
    elif (unit := _unit(match)) is None:
        return None
    else:
        value, upto = _values(match)
    if _ORDINAL.search(text, max(0, start - 2), start) and unit not in _WORDS["words"]["ordinal_units"]:
        return None
    if unit == "time" and _OF_SOMETHING.match(text, end):
        unit = "times"
    if unit == stem(match["noun"] or "-"):
        end = match.end("noun")
    bound = next((bound for group, bound in _INNER_BOUNDS.items() if match[group]), "eq")
    return Quantity(value, unit, cast(Bound, bound), upto, start, end)


def _unit(match: re.Match[str]) -> str | None:
    """None if this is no amount after all."""
    written, word, noun = match["number"], match["unit"], match["noun"]
    if match["currency"]:
        return _CURRENCY_OF[match["currency"]]
    if match["denominator"]:
        return "times" if number(match["denominator"]) else None
    if word:
        known = _UNIT_OF_PART if match["half"] or match["more"] else _UNIT_OF
        return None if written + word in _WORDS["words"]["articles"] else known.get(word)
    if _YEAR.fullmatch(written) and not (noun and noun.endswith("s") and noun not in _NOT_COUNTED):
        return None
    if noun and noun not in _NOT_COUNTED:
        return stem(noun)
    return "" if written[0].isdigit() or _ROUND.fullmatch(written) else None


def _values(match: re.Match[str]) -> tuple[Fraction, Fraction | None]:
    """The value, and the top of its range if it has one."""
    written = match["number"]
    value, upto = number(written), number(match["upto"]) if match["upto"] else None
    if _EITHER.fullmatch(written):
        value, upto = number(written[0] + written[2:]), number(written[1:])
    elif upto is not None and (scale := re.search(f"(?:{_PATTERNS['scale']})$", match["upto"])):
        shared = value * number(scale[0])  # 3-5万
        value = shared if shared <= upto else value
    if match["half"] or match["half_after"]:
        value += Fraction(1, 2)
    if match["more"] or match["more_after"]:  # 二十多 is under 30, and 三个多月 under 4
        digits = str(int(value))
        upto = value + (10 ** (len(digits) - len(digits.rstrip("0"))) if match["more"] else 1)
    factor = Fraction(_MULTIPLIERS.get(match["multiplier"], 1)) * (number(match["scale"]) if match["scale"] else 1)
    if match["denominator"]:
        factor /= number(match["denominator"])
    value = -value if match["minus"] else value
    return value * factor, upto * factor if upto is not None and upto > value else None


def _bounded(text: str, amount: Quantity, earliest: int) -> Quantity:
    """The amount with the bound that the words around it give. 以上 and 以下 include it, as in Chinese law."""
    start, end, bound = amount.start, amount.end, amount.bound
    if after := _AFTER.match(text, end):
        bound, end = bound_of(after), after.end()
    window = max(earliest, start - _LOOK_BACK), start
    if (before := _BEFORE.search(text, *window)) and not _FALSE.search(text, *window):
        start = before.start()
        bound = bound if after and bound_of(before) == "about" else bound_of(before)
    if mark := _EXCLUSIVE.match(text, end):
        bound, end = _STRICT.get(bound, bound), mark.end()
    elif mark := _INCLUSIVE.match(text, end):
        bound, end = {strict: loose for loose, strict in _STRICT.items()}.get(bound, bound), mark.end()
    return amount._replace(bound=bound, start=start, end=end)
