"""The names that a passage defines, and the phrases in it that may be names.

Which phrases are names depends on what the rest of the memory defines, so a passage lists every candidate, and the
index links them. That is why the order of adds does not matter.
"""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import pairwise, zip_longest
from typing import NamedTuple

from hbrain.language.lexicon import any_of, lexicon
from hbrain.language.tree import Tree
from hbrain.language.words import ARTICLE, PARTICLES, STOP_WORDS, Word, words

_PATTERNS = lexicon(__file__, "names")
_INTRODUCTIONS = [re.compile(pattern) for pattern in _PATTERNS["introductions"]]
_SUBJECT_END, _NUMBERING, _OTHER_WORK = (re.compile(_PATTERNS[k]) for k in ("subject_ends", "numbering", "other_work"))
_PREFIX = re.compile(f"^{any_of(_PATTERNS['prefixes'])}")
_ASIDE = re.compile(r"\s*[(（][^()（）]*[)）]")
_NICKNAME = re.compile(r'["“]\s?([^"“”]+?)\s?["”] (?=\w)')
_BREAK = re.compile(r"[;()（）\[\]，。；、：|]")

_LONGEST_NAME = 10
_LONGEST_COMMON_PHRASE = {"latin": 3, "han": 5}
_NAME_CLASSES = ("nr", "nrt", "nrfg", "ns", "nt", "")
_VALUES = frozenset({"DATE", "TIME", "PERCENT", "MONEY", "QUANTITY", "ORDINAL", "CARDINAL"})


class Phrase(NamedTuple):
    name: str
    """As `name_of` gives it."""
    start: int
    end: int
    proper: bool
    """Whether it is written as a name would be. Chinese has no capitals, so there it always is."""


@lru_cache(maxsize=1 << 14)
def name_of(text: str) -> str:
    """The form in which names are compared: `The KX-17` and `kx17` are one name."""
    cut = [word.text for word in words(text)]
    if STOP_WORDS.issuperset(cut) and len(cut) < 2:
        return ""
    return "".join(cut[1:] if cut[0] == "the" else cut)


def is_chinese_name(word: Word) -> bool:
    """Chinese has no capitals, but most names are in no dictionary, or are marked in it."""
    if word.kind != "han" or len(word.text) < 2:
        return False
    from hbrain.language.zh.dictionary import word_class

    return word_class(word.text) in _NAME_CLASSES


def looks_like_a_name(text: str, word: Word) -> bool:
    """Out of context: it has capitals or digits, or is a Chinese name."""
    if word.kind == "han":
        return is_chinese_name(word)
    return any(c.isupper() or c.isdigit() for c in text[max(1, word.start) : word.end + 1])


def is_value(label: str) -> bool:
    """Whether a parser's label marks a date or an amount, which links nothing."""
    return label in _VALUES


def phrases(text: str, cut: Sequence[Word], *, any_case: bool = False) -> Iterator[Phrase]:
    """Every run of words that could be a name. `any_case` also takes long lower-case runs, as people type them."""
    capital = [not text[word.start].islower() for word in cut]
    joined = [not _BREAK.search(text, a.end, b.start) for a, b in pairwise(cut)]
    for first, opening in enumerate(cut):
        common = _LONGEST_NAME if any_case else _LONGEST_COMMON_PHRASE.get(opening.kind, 1)
        titled = capital[first] and opening.kind != "han"
        if opening.text == "the" or (opening.text in STOP_WORDS and not (titled or any_case)):
            continue
        name = ""
        for last in range(first, min(len(cut), first + (_LONGEST_NAME if titled else common))):
            word = cut[last]
            name += word.text
            proper = capital[first] and capital[last]
            closes = word.text not in STOP_WORDS or (proper and last > first and word.kind == "latin")
            if closes and len(name) > 1 and (proper or last - first < common):
                yield Phrase(name, opening.start, word.end, proper)
            if last == len(joined) or not joined[last]:
                break


def capitalised(text: str, cut: Sequence[Word]) -> Iterator[str]:
    """The longest runs of capitalised words. A lone one that opens the sentence proves nothing."""
    run: list[Word] = []
    for word in [*cut, Word("", len(text) + 9, 0, "")]:
        capital = word.kind == "latin" and text[word.start].isupper()
        near = bool(run) and text[run[-1].end : word.start].strip(" -.'’") == ""
        if near and (capital or word.text in PARTICLES):
            run.append(word)
            continue
        while run and text[run[-1].start].islower():
            run.pop()
        if len(run) > 1 or (run and run[0] is not cut[0] and run[0].text not in STOP_WORDS):
            yield "".join(part.text for part in run[run[0].text == "the" :])
        run = [word] if capital and (word is not cut[0] or word.text not in STOP_WORDS) else []


def parsed_names(tree: Tree) -> dict[str, str]:
    """The named entities and the runs of proper nouns, each with its label."""
    found = {tree.text[start:end]: label for start, end, label in tree.named}
    start = None
    for token, following in zip_longest(tree.tokens, tree.tokens[1:]):
        if token.pos == "PROPN":
            start = token.start if start is None else start
            if following is None or following.pos != "PROPN":
                found.setdefault(tree.text[start : token.end], "")
                start = None
    return found


def longest(found: Sequence[tuple[int, int]]) -> list[int]:
    """The positions of the spans that lie inside no longer one."""
    kept, reached = [], (-1, -1)
    for position in sorted(range(len(found)), key=lambda i: (found[i][0], -found[i][1])):
        if found[position][1] > reached[1] or found[position] == reached:
            kept.append(position)
            reached = found[position]
    return kept


def defined(title: str, section: Sequence[str], sentences: Sequence[str]) -> dict[str, float]:
    """The names that a passage is the place to look for, each with how surely."""
    forms = [*_title_forms(title), *_opening_forms(sentences[0])]
    for heading in section[-2:] if section and ARTICLE.fullmatch(section[-1]) else section[-1:]:
        forms += [(heading, 1.0), *_title_forms(_NUMBERING.sub("", heading))]
    if section:
        forms += [(f"{form} {section[-1]}", strength) for form, strength in _title_forms(title)]
    for sentence in sentences:
        forms += [(found["name"], 0.8) for pattern in _INTRODUCTIONS for found in pattern.finditer(sentence)]
    strengths = {name_of(form): strength for form, strength in sorted(forms, key=lambda form: form[1])}
    strengths.pop("", None)
    return strengths


def own_articles(title: str, text: str, cut: Sequence[Word]) -> Iterator[Phrase]:
    """References to other articles of the same work, such as 依照本法第三十九条, under those articles' full names."""
    for word in cut:
        if word.kind == "article" and not _OTHER_WORK.search(text, max(0, word.start - 3), word.start):
            yield Phrase(name_of(ARTICLE.sub("", title)) + word.text, word.start, word.end, True)


def _title_forms(title: str) -> list[tuple[str, float]]:
    bare = _ASIDE.sub("", title)
    return [(title, 1.0), (bare, 1.0), (_PREFIX.sub("", bare), 1.0), (bare.split(",")[0], 0.7)] if title else []


def _opening_forms(sentence: str) -> list[tuple[str, float]]:
    end = _SUBJECT_END.search(sentence, 2, 90)
    subject = sentence[: end.start()] if end else ""
    parts = _NICKNAME.sub("", _PREFIX.sub("", subject)).split()
    forms = [(subject, 0.8), (" ".join(parts), 0.8)]
    if 1 < len(parts) < 7 and all(part[0].isupper() for part in parts) and parts[0].lower() not in STOP_WORDS:
        # People are mentioned by one given name or a nickname, and their family name.
        forms += [(f"{given} {parts[-1]}", 0.7) for given in [*parts[:-1], *_NICKNAME.findall(subject)]]
    return forms
