"""Whole numbers in Chinese or Arabic numerals."""

from hbrain.language.lexicon import lexicon

_WORDS = lexicon(__file__, "numerals")
_DIGITS: dict[str, int] = _WORDS["digits"]
_UNITS: dict[str, int] = _WORDS["units"]

NUMERAL = "".join([*_DIGITS, *_UNITS])
"""The Chinese numerals, for use in a character class."""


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
