"""How far everyday words say what a rule's words say."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache
from typing import NamedTuple

from hbrain.language.lexicon import any_of, lexicon
from hbrain.language.quantities import levelled
from hbrain.language.words import STOP_WORDS, stem, words

LEXICON = lexicon(__file__, "words")
PATTERNS = {name: re.compile(pattern) for name, pattern in LEXICON["patterns"].items()}

_LIGHT = frozenset(map(stem, LEXICON["light"].split()))
_LIGHT_WEIGHT = 0.12
_SYNONYM, _PART, _INITIALS, _ROOT, _CHARACTER = 0.9, 0.8, 0.7, 0.6, 0.25
_SHORTEST_CLIPPING = 5
_CAMEL_JOINT = re.compile(r"(?<=[a-z])(?=[A-Z])")


def _synonyms() -> dict[str, list[str]]:
    found: defaultdict[str, list[str]] = defaultdict(list)
    for line in LEXICON["synonyms"].strip().splitlines():
        for word in (own := [stem(word) for word in line.split()]):
            found[word] += [other for other in own if other != word]
    for kind, *members in map(str.split, LEXICON["kinds"].strip().splitlines()):
        for member in members:
            found[stem(member)].append(stem(kind))
            found[stem(kind)].append(stem(member))
    return dict(found)


_SYNONYMS = _synonyms()
_LISTED = re.compile(any_of(word for word in _SYNONYMS if len(word) > 1 and not word.isascii()))


class Term(NamedTuple):
    text: str
    """A Chinese word, or an English stem."""
    start: int
    end: int


Rarity = Callable[[Sequence[str]], Sequence[float]]
"""For each word, a weight from 0 to 1."""


@lru_cache(maxsize=8192)
def terms_of(text: str) -> tuple[Term, ...]:
    """A listed word that the segmenter has cut through is put together again."""
    cut = [Term(stem(word.text), word.start, word.end) for word in words(text) if word.kind in ("han", "latin")]
    for listed in _LISTED.finditer(text):
        start, end = listed.span()
        if len(touched := [term for term in cut if term.start < end and term.end > start]) > 1:
            first, last = touched[0].start, touched[-1].end
            pieces = [Term(text[a:b], a, b) for a, b in ((first, start), (start, end), (end, last)) if a < b]
            cut[cut.index(touched[0]) : cut.index(touched[-1]) + 1] = pieces
    return tuple(term for term in cut if text[term.start : term.end].lower() not in STOP_WORDS)


def spaced(name: str) -> str:
    """A key such as noticePeriod or notice_period, as words."""
    return _CAMEL_JOINT.sub(" ", name).replace("_", " ")


def other_words(word: str) -> list[str]:
    """Its synonyms, but for those of one character, which are found everywhere."""
    return [other for other in _SYNONYMS.get(word, ()) if len(other) > 1]


@lru_cache(maxsize=1 << 15)
def _features(word: str) -> dict[str, float]:
    """Two words are as alike as the weaker of their strengths in the best feature that they share."""
    found: dict[str, float] = {}
    if len(word) == 2 and word[1] in LEXICON["verb_endings"] and word not in _SYNONYMS:
        return _features(word[0]) | {word: 1.0}
    if word.isascii():
        found |= {word[:size]: _INITIALS for size in range(_SHORTEST_CLIPPING, len(word))}  # const, config
    else:
        pairs = [word[i : i + 2] for i in range(len(word) - 1)]
        found |= {f"{letter}*": _CHARACTER for letter in word}
        found |= {word[0] + letter: _INITIALS for letter in word[2:]}
        found |= {letter: _ROOT for letter in word if len(word) == 2 and letter not in _LIGHT}
        found |= {other: _INITIALS for pair in pairs for other in _SYNONYMS.get(pair, ())}
        found |= {pair: _PART for pair in pairs if pair not in _LIGHT}
    return found | dict.fromkeys(_SYNONYMS.get(word, ()), _SYNONYM) | {word: 1.0}


class Wording:
    """A text, in which words can be looked up by likeness."""

    def __init__(self, text: str) -> None:
        self.terms = terms_of(text)
        self._holders: defaultdict[str, list[tuple[Term, float]]] = defaultdict(list)
        self._alike: dict[str, dict[Term, float]] = {}
        for term in self.terms:
            for feature, strength in _features(term.text).items():
                self._holders[feature].append((term, strength))

    def alike(self, word: str) -> dict[Term, float]:
        if word not in self._alike:
            found = self._alike[word] = {}
            for feature, strength in _features(word).items():
                for term, other in self._holders.get(feature, ()):
                    weaker, stronger = sorted((strength, other))
                    if stronger == 1 or weaker in (_CHARACTER, _PART):  # likeness does not chain
                        found[term] = max(found.get(term, 0), weaker)
        return self._alike[word]

    def likeness(self, word: str, nearness: Callable[[Term], float] = lambda _: 1) -> float:
        alike = self.alike(word)
        return max(likeness * nearness(term) for term, likeness in alike.items()) if alike else 0


class Weights:
    """How much each word tells, by its rarity in the memory."""

    def __init__(self, rarity: Rarity) -> None:
        self._rarity = rarity
        self._known: dict[str, float] = {}
        self._texts: dict[str, dict[str, float]] = {}

    def learn(self, texts: Iterable[str]) -> None:
        """Look many words up at once."""
        if new := list({term.text for text in texts for term in terms_of(text) if term.text not in self._known}):
            for word, rarity in zip(new, self._rarity(new), strict=True):
                self._known[word] = _LIGHT_WEIGHT if word in _LIGHT else rarity * (0.5 if len(word) == 1 else 1)

    def of(self, text: str) -> dict[str, float]:
        if text not in self._texts:
            self.learn([text])
            self._texts[text] = {term.text: self._known[term.text] for term in terms_of(text)}
        return self._texts[text]

    def found(self, text: str, within: Wording, nearness: Callable[[Term], float] = lambda _: 1) -> tuple[float, float]:
        """The weight of the text's words that the other text holds, and the weight of them all."""
        own = self.of(text)
        return sum(weight * within.likeness(word, nearness) for word, weight in own.items()), sum(own.values())

    def share(self, text: str, within: Wording, nearness: Callable[[Term], float] = lambda _: 1) -> float:
        found, whole = self.found(text, within, nearness)
        return found / whole if whole else 0

    def shares(self, text: str, within: Wording) -> dict[str, float]:
        """`share`, word by word."""
        own = self.of(text)
        whole = sum(own.values())
        return {word: weight * within.likeness(word) / whole for word, weight in own.items() if within.alike(word)}


def is_negative(text: str) -> bool:
    return len(PATTERNS["negator"].findall(levelled(text))) % 2 == 1


def affirms(answer: str) -> bool | None:
    """What an answer such as "yes" or 未通过 says."""
    answer = levelled(answer).strip(" .。")
    if PATTERNS["unknown"].fullmatch(answer):
        return None
    return False if PATTERNS["no"].fullmatch(answer) else True if PATTERNS["yes"].fullmatch(answer) else None


def same_words(given: str, wanted: str) -> bool | None:
    """Whether a fact has the value that a rule names. Another wording may mean the same, so it settles nothing."""
    options = [levelled(option).strip() for option in (wanted, *re.split(r"[,，、/]| or ", wanted))]
    if levelled(given).strip() in options:
        return True
    if affirms(wanted) is not None and affirms(given) is not None:
        return affirms(wanted) == affirms(given)
    return None
