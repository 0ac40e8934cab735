"""Numbers in Arabic numerals, Chinese numerals and English words."""

import re
from fractions import Fraction

from hbrain.language.lexicon import any_of, lexicon

_WORDS = lexicon(__file__, "numerals")
_DIGITS: dict[str, int] = _WORDS["digits"]
_UNITS: dict[str, int] = _WORDS["units"]

NUMERAL = "".join([*_DIGITS, *_UNITS])
"""The Chinese numerals, for use in a character class."""

_FORMAL = str.maketrans(_WORDS["formal"]["written"], _WORDS["formal"]["plain"])
_POINT, _ZEROS = _WORDS["marks"]["point"], _WORDS["marks"]["zero"]
_SMALL = {word: value for value, word in enumerate(_WORDS["english"]["small"].split())}
_TENS = {word: 10 * value for value, word in enumerate(_WORDS["english"]["tens"].split(), 2)}
_SCALES: dict[str, int] = _WORDS["english"]["scales"]

_HAN, _UNIT, _SCALE = NUMERAL + _WORDS["formal"]["written"], "".join(_UNITS), any_of(_SCALES)
_ARABIC = r"(?:[0-9]{1,3}(?:,[0-9]{3}){1,5}(?![0-9])|[0-9]{1,18})(?:\.[0-9]{1,12})?"
_BELOW_100 = rf"(?:{any_of(_TENS)}(?:[ -]{any_of(list(_SMALL)[1:10])})?|{any_of(_SMALL)})\b"

NUMBER = (
    rf"(?:{_ARABIC}(?: ?[{_UNIT}]{{1,2}}(?:[0-9]{{1,4}}[{_UNIT}]?)?| {_SCALE}\b)?"
    rf"|[{_HAN}]{{1,20}}(?:{_POINT}[{''.join(_DIGITS)}]{{1,6}}[{_UNIT}]?)?"
    rf"|\b(?:a(?= {_SCALE})|{_BELOW_100})(?:(?: {_SCALE}\b){{1,2}}(?: (?:and )?{_BELOW_100})?){{0,4}})"
)
"""A pattern, for text in lower case, of what `number` reads."""

_DECIMAL = re.compile(rf"(?P<whole>[^.{_POINT}]+)[.{_POINT}](?P<part>[^{_UNIT}]+)(?P<scale>.*)")
_CLIPPED = re.compile(rf"(?P<head>.*(?P<unit>[{_UNIT}]))(?P<last>[^{_UNIT}{_ZEROS}])")


def number(written: str) -> Fraction:
    """The value of a match of `NUMBER`: 1,200.50, 1.5万, 两千五, 伍佰, forty-five, 2 million."""
    written = written.replace(",", "").translate(_FORMAL)
    if re.search("[a-z]", written):
        return _english(written)
    written = written.replace(" ", "")
    if decimal := _DECIMAL.fullmatch(written):
        value = whole_number(decimal["whole"]) + Fraction(whole_number(decimal["part"]), 10 ** len(decimal["part"]))
        return value * (whole_number(decimal["scale"]) or 1)
    if clipped := _CLIPPED.fullmatch(written):  # speech drops the last unit
        return Fraction(whole_number(clipped["head"]) + whole_number(clipped["last"]) * _UNITS[clipped["unit"]] // 10)
    return Fraction(whole_number(written))


def _english(written: str) -> Fraction:
    total = group = Fraction(0)
    for word in re.split("[ -]", written):
        if (scale := _SCALES.get(word)) == 100:
            group = (group or Fraction(1)) * scale
        elif scale:
            total, group = total + (group or 1) * scale, Fraction(0)
        else:
            group += Fraction(word) if word[0].isdigit() else (_SMALL | _TENS).get(word, 0)
    return total + group


def whole_number(numeral: str) -> int:
    """The value of a run of `NUMERAL` characters and digits: 三十七, 一千零二, 二〇二四, 3万, 37."""
    total = group = digits = 0
    for letter in numeral:
        unit = _UNITS.get(letter)
        if unit is None:
            digits = digits * 10 + (_DIGITS[letter] if letter in _DIGITS else int(letter))
        elif unit < 10_000:
            group, digits = group + (digits or 1) * unit, 0
        else:
            below = group + digits
            total = ((total + below) or 1) * unit if total < unit else total + below * unit
            group = digits = 0
    return total + group + digits
