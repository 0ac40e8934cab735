"""Reduce a clause to the words that say what it is about, and the gates that say which side it takes."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any, NamedTuple

from hbrain.language.lexicon import lexicon
from hbrain.language.script import HAN, Language, fold
from hbrain.svo import word_key

LEXICONS: dict[Language, dict[str, Any]] = {
    "en": lexicon(__file__, "words_en"),
    "zh": lexicon(__file__, "words_zh"),
}
_NEGATIVE_PREFIX = re.compile(LEXICONS["en"]["patterns"]["negative_prefix"])
_TOKEN = re.compile(rf"[{HAN}]|[0-9]+(?:\.[0-9]+)*|[^\W\d_{HAN}]+|[+#]+")
_CONTRACTION = re.compile(r"\b(?:(ca)|(wo)|(\w+))n['’]t\b")
_MARKS = ("hedges", "negators", "never", "partial", "shared", "sole", "binding", "reversing", "scheduling")
_WHOLE = ("opaque", "once", "optional")


class Sense(NamedTuple):
    """What a listed word does. A light word does nothing."""

    word: str = ""
    mark: str = ""
    sign: int = 0
    """Which end it is of the scale that `word` names."""
    modal: str = ""


@dataclass(slots=True)
class Wording:
    words: set[str] = field(default_factory=set)
    """English stems and Chinese characters, with one word for each group of synonyms or scale of opposites."""
    marks: set[str] = field(default_factory=set)
    signs: dict[str, int] = field(default_factory=dict)
    negators: int = 0
    modal: str = ""


def listed(words: str) -> list[str]:
    return [word.strip() for word in words.split(",")]


def patterns(name: str) -> dict[Language, re.Pattern[str]]:
    return {language: re.compile(words["patterns"][name]) for language, words in LEXICONS.items()}


def wording(text: str) -> Wording:
    """`text` is in lower case, half-width and simplified."""
    found, bound, turned = Wording(), "", False
    for word, mark, sign, modal in _senses(_tokens(text)):
        if mark == "binding":
            bound = word
        elif mark == "reversing":
            turned = True
        elif word:
            found.words.add(word if sign else bound + word)
            if sign or turned:
                found.signs[word] = found.signs.get(word, 1) * (sign or 1) * (-1 if turned else 1)
            bound, turned = "", False
        elif modal:
            found.modal = modal if found.modal in ("", "may", "should") else found.modal
        elif mark:
            found.marks.add(mark)
            found.negators += mark in ("negators", "never")
    return found


@lru_cache(maxsize=1 << 15)
def words_of(text: str) -> frozenset[str]:
    """The words of a name or a phrase, as written."""
    return frozenset(wording(fold(text)).words)


def _tokens(text: str) -> list[str]:
    if "n't" in text or "n’t" in text:
        text = _CONTRACTION.sub(lambda found: f"{'can' if found[1] else found[3] or 'will'} not", text)
    return list(map(_stem, _TOKEN.findall(_NEGATIVE_PREFIX.sub("non ", text))))


@lru_cache(maxsize=1 << 16)
def _stem(token: str) -> str:
    """An adverb keeps its ending: "finally" is idle, and "final" is not."""
    return token if token.endswith("ly") and not token.endswith("ply") else word_key(token)


def _senses(tokens: list[str]) -> Iterator[Sense]:
    at = 0
    while at < len(tokens):
        token, size = tokens[at], 1
        for phrase, sense in _PHRASES.get(token, ()):
            if tokens[at : at + len(phrase)] == phrase:
                size = len(phrase)
                yield sense
                break
        else:
            yield _plain(token)
        at += size


@lru_cache(maxsize=1 << 15)
def _plain(token: str) -> Sense:
    return Sense(token)


def _head(group: str) -> str:
    return "".join(_tokens(listed(group)[0]))


def _entries(words: dict[str, Any]) -> Iterator[tuple[str, Sense]]:
    """A later entry for a phrase replaces an earlier one."""
    yield from ((word, Sense()) for word in listed(words["light"]))
    yield from ((word, Sense(_head(word))) for word in listed(",".join(words[name] for name in _WHOLE)))
    for mark in _MARKS:
        yield from ((word, Sense(word if mark == "binding" else "", mark)) for word in listed(words[mark]))
    scales = {}
    for ends in (*words["changes"], *words["opposites"]):
        for end, sign in zip(ends, (1, -1), strict=True):
            scales.update(dict.fromkeys(listed(end), Sense(_head(ends[0]), sign=sign)))
    for group in (*words["same"], *words["measures"]):
        yield from ((word, scales.get(listed(group)[0], Sense(_head(group)))) for word in listed(group))
    yield from scales.items()
    for modal, group in words["modals"].items():
        yield from ((word, Sense(modal=modal)) for word in listed(group))


def _phrases() -> dict[str, list[tuple[list[str], Sense]]]:
    """By first token, the longest first."""
    senses = {tuple(_tokens(phrase)): sense for words in LEXICONS.values() for phrase, sense in _entries(words)}
    found = defaultdict(list)
    for phrase in sorted(senses, key=len, reverse=True):
        found[phrase[0]].append((list(phrase), senses[phrase]))
    return dict(found)


_PHRASES = _phrases()


def _class(name: str) -> frozenset[str]:
    lists = (words[name] for words in LEXICONS.values())
    phrases = (word for own in lists for word in (listed(own) if isinstance(own, str) else own))
    return frozenset().union(*(words_of(listed(one if isinstance(one, str) else one[0])[0]) for one in phrases))


ONCE, GENRE, MEASURES, CHANGES, OPTIONAL = map(_class, ("once", "genre", "measures", "changes", "optional"))
LISTED = frozenset(sense.word for phrases in _PHRASES.values() for _, sense in phrases)
"""The words whose synonyms the lexicon has settled."""
_CONVERSES = [tuple(map(words_of, pair)) for words in LEXICONS.values() for pair in words["converses"]]
CONVERSES = [*_CONVERSES, *(pair[::-1] for pair in _CONVERSES)]
REGIONS = frozenset(words_of(region) for words in LEXICONS.values() for region in listed(words["regions"]))
