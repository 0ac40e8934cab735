"""Which language a text is in, and one spelling for its variants of case, width, accent and script."""

import re
import unicodedata
from functools import cache
from typing import Any, Literal

Language = Literal["zh", "en"]

HAN = "\u3007\u3400-\u4dbf\u4e00-\u9fff\uf900-\ufaff\U00020000-\U000323af"
"""The Chinese characters, for use in a character class."""

_HAN_RUN = re.compile(f"[{HAN}]+")
_LATIN_WORD = re.compile("[A-Za-z]+")
_ACCENTS_AND_INVISIBLES = re.compile("[\u0300-\u036f\u00ad\u200b-\u200f\u2060\ufeff]")


def han_count(text: str) -> int:
    return 0 if text.isascii() else sum(map(len, _HAN_RUN.findall(text)))


def language_of(text: str) -> Language:
    """Chinese borrows Latin words far more freely than English borrows characters, so a tie goes to Chinese."""
    characters = han_count(text)
    return "zh" if characters and characters >= len(_LATIN_WORD.findall(text)) else "en"


def width(text: str) -> int:
    """Length in letters of English: a Chinese character says about as much as three."""
    return len(text) + 2 * han_count(text)


def simplified(text: str) -> str:
    return str(_converter().convert(text)) if _HAN_RUN.search(text) else text


def unaccented(text: str) -> str:
    """The text in half-width, simplified and unaccented form, with its case kept."""
    if text.isascii():
        return text
    bare = _ACCENTS_AND_INVISIBLES.sub("", unicodedata.normalize("NFKD", text))
    return simplified(unicodedata.normalize("NFC", bare))


def fold(text: str) -> str:
    """The form in which texts are compared."""
    return unaccented(text).casefold()


@cache
def jieba() -> Any:
    """The Chinese word cutter. Importing it loads its dictionary, which English has no use for."""
    import rjieba

    return rjieba


@cache
def _converter() -> Any:
    import opencc

    return opencc.OpenCC("t2s")
