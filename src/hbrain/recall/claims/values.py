"""The dates and amounts of a sentence, which are compared as values and not as words."""

import re
from typing import NamedTuple

from hbrain.language.lexicon import lexicon
from hbrain.language.numerals import whole_number
from hbrain.language.quantities import Quantity, quantities
from hbrain.recall.claims.wording import LEXICONS, patterns, words_of

_WORDS = lexicon(__file__, "values")
_DATE = re.compile(_WORDS["dates"].replace("{n}", _WORDS["n"]).replace("{month}", _WORDS["month"]), re.VERBOSE)
_DATE_SIGN, _AMOUNT_SIGN, _AFTERNOON = (re.compile(_WORDS[name]) for name in ("date_sign", "amount_sign", "afternoon"))
_LABEL, _NOT_LABEL, _NOUN = (re.compile(LEXICONS["en"]["patterns"][name]) for name in ("label", "not_label", "noun"))
_BEFORE_ATTRIBUTE, _AFTER_ATTRIBUTE = patterns("attributive").values()
_NAMED_NUMBERS = (
    {name: number for number, name in enumerate(_WORDS["months"], 1)}
    | {name[:3]: number for number, name in enumerate(_WORDS["ordinals"], 1)}
    | {"noo": 12, "mid": 0, _WORDS["half"]: 30}
)
_LOOK_BACK = 20


class Value(NamedTuple):
    start: int
    end: int
    written: str
    attributive: bool
    """It only says which one is meant, as in "the 5 km race"."""
    amount: Quantity | None = None
    date: tuple[tuple[str, int], ...] = ()
    """The fields that are given, of year, quarter, month, day, weekday, hour and minute."""


def values(text: str, level: str) -> tuple[list[Value], str]:
    """The values in order, and `level`, the levelled text, with blanks in their places."""
    found = [
        Value(start, end, text[start:end], _attributive(level, start, end), date=_fields(date))
        for date in (_DATE.finditer(level) if _DATE_SIGN.search(level) else ())
        for start, end in [date.span()]
        if not (date[0] == date["month5"] and text[start].islower())  # as in "they march"
    ]
    rest = _blanked(level, found)
    if _AMOUNT_SIGN.search(rest):
        for amount in quantities(rest):
            start = rest.find(amount.written, amount.start)
            end = start + len(amount.written)
            is_rate = amount.written.startswith(("a ", "an ")) and any(value.amount for value in found)
            if not is_rate and not _is_label(text, start, amount):
                found.append(Value(start, end, text[start:end], _attributive(level, start, end), _counted(amount)))
        rest = _blanked(rest, found)
    return sorted(found, key=lambda value: value.start), rest


def _blanked(text: str, found: list[Value]) -> str:
    for start, end, *_ in found:
        text = text[:start] + " " * (end - start) + text[end:]
    return text


def _attributive(level: str, start: int, end: int) -> bool:
    after_article = _BEFORE_ATTRIBUTE.search(level, max(0, start - _LOOK_BACK), start)
    return bool((after_article and _NOUN.match(level, end)) or _AFTER_ATTRIBUTE.match(level[end:]))


def _is_label(text: str, start: int, amount: Quantity) -> bool:
    """The 2 of "Relay 2 routers" and of "room 2"."""
    if amount.dimension != amount.unit or amount.unit.isupper() or not amount.written.isascii():
        return False
    window = max(0, start - _LOOK_BACK), start
    return bool(_LABEL.search(text, *window)) and not _NOT_LABEL.search(text, *window)


def _counted(amount: Quantity) -> Quantity:
    """With one unit for equal things that are counted: employees and workers."""
    if amount.unit in _WORDS["counters"]:
        return amount._replace(unit=_WORDS["counters"][0])
    if amount.dimension == amount.unit and amount.unit.islower():
        return amount._replace(unit=min(words_of(amount.unit), default=amount.unit))
    return amount


def _fields(date: re.Match[str]) -> tuple[tuple[str, int], ...]:
    fields = {name[:-1]: _number(name[:-1], text) for name, text in date.groupdict().items() if text}
    if "hour" in fields:
        fields.setdefault("minute", 0)
        fields["hour"] += 12 if fields["hour"] < 12 and _AFTERNOON.search(date[0]) else 0
    return tuple(sorted(fields.items()))


def _number(field: str, text: str) -> int:
    if field == "weekday":
        return int(_WORDS["weekdays"].index(text[:3]) % 7)
    return _NAMED_NUMBERS[text[:3]] if text[:3] in _NAMED_NUMBERS else whole_number(text)
