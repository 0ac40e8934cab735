"""Pairs of names that may be one name. Each kind of likeness files names under keys, so no step tries all pairs."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import combinations, product
from typing import NamedTuple

import numpy as np
from anyascii import anyascii

from hbrain.domain.knowledge import EntityType
from hbrain.language.lexicon import any_of, lexicon
from hbrain.language.script import fold, han_count
from hbrain.language.words import STOP_WORDS
from hbrain.providers.embedder import Embedder
from hbrain.recall.index.vectors import VectorSet

_WORDS = lexicon(__file__, "likeness")
_TITLE = re.compile(rf"^{any_of(_WORDS['titles'])} ")
_ENDING = re.compile(rf"(?<=\w\w)(?: |(?![a-z])){any_of(_WORDS['endings'])}$")
_SHORTENED = re.compile(rf"(?<![a-z]){any_of(_WORDS['shortened'])}(?![a-z])")
_NUMBERING, _WORD = re.compile(_WORDS["numbering"]), re.compile(r"[^\W_]+")

_CROWD = 3
"""A short form that fits more names than this says too little about any of them."""
_LEAST_LETTERS, _LEAST_CHARACTERS = 6, 5
_MOST_TRANSLATED, _LEAST_COSINE = 1000, 0.85


class Named(NamedTuple):
    name: str
    type: EntityType
    words: tuple[str, ...]
    """Folded, without a title or a legal form, and with shortened words written out."""
    joined: str
    chinese: bool

    @classmethod
    def of(cls, name: str, type: EntityType) -> "Named":
        bare = _ENDING.sub("", _TITLE.sub("", " ".join(_WORD.findall(fold(name)))))
        words = tuple(_SHORTENED.sub(lambda short: _WORDS["shortened"][short[0]], bare).split())
        return cls(name, type, words, "".join(words), han_count(name) > 0)


class Likeness(NamedTuple):
    a: int
    b: int
    score: float
    reason: str
    distinctive: bool = False
    """Two names are not so alike by chance, however many there are."""


Filing = Callable[[Named], Iterable[str]]


def likenesses(names: Sequence[Named], embedder: Embedder) -> Iterator[Likeness]:
    """`names` has the most mentioned first, and a likeness holds two positions in it."""
    for filing, score, reason in (
        (_forms, 0.9, "spelling: the same words in another form"),
        (_reordered, 0.7, "spelling: the same words in another order"),
        (_typos, 0.55, "spelling: one letter apart"),
    ):
        for group in _filed(names, filing).values():
            for a, b in combinations(group if len(group) <= _CROWD else (), 2):
                same_numbers = _NUMBERING.findall(names[a].name) == _NUMBERING.findall(names[b].name)
                if same_numbers and (filing is not _typos or _is_slip(names[a], names[b])):
                    distinctive = names[a].chinese or (filing is _forms and len(names[a].words) > 1)
                    yield Likeness(a, b, score, reason, distinctive)
    for short, long, score, reason in (
        (_acronym, _initials, 0.7, "abbreviation: its initials"),
        (_part_of_a_name, _name_parts, 0.5, "abbreviation: part of the full name"),
        (_two_characters, _contractions, 0.4, "abbreviation: some of its characters"),
        (_latin, _pinyin, 0.8, "translation: the same name in pinyin"),
    ):
        shorts, longs = _filed(names, short), _filed(names, long)
        for key in shorts.keys() & longs.keys():
            for a, b in product(shorts[key], longs[key] if len(longs[key]) <= _CROWD else ()):
                yield Likeness(a, b, score / len(longs[key]), reason, long is _pinyin)
    yield from _translations(names, embedder)


def _filed(names: Sequence[Named], filing: Filing) -> dict[str, tuple[int, ...]]:
    """Tuples, since the garbage collector would walk half a million lists again and again."""
    found: dict[str, tuple[int, ...]] = {}
    for at, named in enumerate(names):
        for key in set(filing(named) if named.words else ()):
            found[key] = (*found.get(key, ()), at)
    return found


def _forms(named: Named) -> list[str]:
    """Whatever the plural of its words."""
    return [" ".join(word.removesuffix("s") if len(word) > 3 else word for word in named.words)]


def _reordered(named: Named) -> list[str]:
    kept = [word for word in named.words if word not in ("of", "the", "and")]
    return [" ".join(sorted(kept))] if len(kept) > 1 else []


def _typos(named: Named) -> list[str]:
    text = named.joined
    if len(text) < (_LEAST_CHARACTERS if named.chinese else _LEAST_LETTERS):
        return []
    return [text, *(text[:at] + text[at + 1 :] for at in range(1, len(text)))]


def _is_slip(a: Named, b: Named) -> bool:
    """A letter added, dropped or moved, or changed in a long word. In Chinese, a character with the same sound."""
    if a.type != b.type or a.joined == b.joined:
        return False
    if a.chinese:
        return anyascii(a.joined) == anyascii(b.joined)
    changed = set(a.words) ^ set(b.words)
    replaced = len(a.joined) == len(b.joined) and Counter(a.joined) != Counter(b.joined)
    least = _LEAST_LETTERS + (2 * (len(a.words) == 1) if replaced else -1)  # Ireland is not Iceland
    return all(len(word) >= least for word in changed)


def _acronym(named: Named) -> list[str]:
    return [named.joined] if named.name.isupper() and 1 < len(named.joined) < 7 and not named.chinese else []


def _initials(named: Named) -> list[str]:
    """Two letters fit too much, so they count only for what is not a person or a work."""
    written = _WORD.findall(fold(named.name))
    forms = (named.words, written, [word for word in written if word not in STOP_WORDS])
    least = 2 if named.type in ("Concept", "Activity", "Location") else 3
    return ["".join(word[0] for word in form) for form in forms if len(form) >= least]


def _part_of_a_name(named: Named) -> list[str]:
    return [" ".join(named.words)] if len(named.words) < 3 and named.name[0].isupper() else []


def _name_parts(named: Named) -> list[str]:
    """A family name alone, with an initial, or without the middle names."""
    if named.type != "Agent" or not 1 < len(named.words) < 5 or not named.name.istitle():
        return []
    first, *middle, last = named.words
    if STOP_WORDS & {*middle} or _NUMBERING.search(named.name):
        return []
    return [last, *([f"{first[0]} {last}"] if len(first) > 1 else []), *([f"{first} {last}"] if middle else [])]


def _two_characters(named: Named) -> list[str]:
    return [named.joined] if named.chinese and named.type == "Agent" and 1 < len(named.joined) < 4 else []


def _contractions(named: Named) -> list[str]:
    """The first character and one or two later ones, with a gap: 北大 for 北京大学."""
    text = named.joined
    if not named.chinese or named.type != "Agent" or not 3 < len(text) < 10 or len(named.words) > 1:
        return []
    shorts = (text[0] + "".join(rest) for size in (1, 2) for rest in combinations(text[1:], size))
    return [short for short in shorts if short not in text and len(short) < len(text) - 1]


def _latin(named: Named) -> list[str]:
    """With the family name at either end."""
    words = named.words
    return [] if named.chinese else [named.joined, "".join([words[-1], *words[:-1]])]


def _pinyin(named: Named) -> list[str]:
    return [anyascii(named.joined).lower()] if named.chinese and len(named.joined) > 1 else []


def _translations(names: Sequence[Named], embedder: Embedder) -> Iterator[Likeness]:
    """The most mentioned Chinese and English names that are each other's nearest in meaning."""
    chinese = [at for at, named in enumerate(names) if named.chinese][:_MOST_TRANSLATED]
    english = [at for at, named in enumerate(names) if not named.chinese and not named.name.isupper()]
    if not chinese or not (english := english[:_MOST_TRANSLATED]):
        return
    rows, columns = (VectorSet.of(embedder.embed([names[at].name for at in side])) for side in (chinese, english))
    cosines = columns.cosines(rows)
    for row, column in enumerate(np.argmax(cosines, axis=1).tolist()):
        if (cosine := float(cosines[row, column])) >= _LEAST_COSINE and cosines[:, column].argmax() == row:
            yield Likeness(chinese[row], english[column], cosine - 0.3, "translation: the same meaning")
