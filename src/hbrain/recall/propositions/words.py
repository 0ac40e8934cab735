"""The words that a concept is composed of. A common word has a vector, and a name is like itself alone."""

import re
from collections import defaultdict
from functools import lru_cache
from typing import NamedTuple

from hbrain.domain.propositions import ASKED, Action, Concept, Term, slots
from hbrain.language.lexicon import lexicon
from hbrain.language.numerals import NUMERAL
from hbrain.language.script import fold, han_count
from hbrain.language.words import STOP_WORDS, question_words, words
from hbrain.language.zh.dictionary import GATE_WORDS, word_class
from hbrain.recall.index.table import key_of
from hbrain.svo import word_key
from hbrain.svo.meaning import SCOPE_NOUNS

LEXICON = lexicon(__file__, "words")

_DEPTH_DECAY = 0.8
_CHINESE_NAMES = ("nr", "nrt", "nrfg", "ns", "nt")
_NUMBER = re.compile(rf"\d|^第?[{NUMERAL}]+.?$")


def listed(name: str) -> frozenset[str]:
    """The stems of a list in words.toml."""
    return frozenset(map(word_key, LEXICON["words"][name].split()))


_EXACT = listed("exact") | listed("calendar")


class Word(NamedTuple):
    text: str
    """Folded."""
    stem: str
    named: bool
    key: int
    """A common word goes by its spelling, which its vector depends on, and a name by its stem."""


def name_key(stem: str) -> int:
    return key_of(f"={stem}")


@lru_cache(maxsize=1 << 16)
def word_of(text: str, named: bool = False) -> Word:
    text, stem = fold(text), word_key(text)
    return Word(text, stem, named, name_key(stem) if named else key_of(text))


def core_words(concept: Concept) -> tuple[Word, ...]:
    if concept.role == "scope" and concept.modifiers and concept.core in SCOPE_NOUNS:
        return ()
    return _cut(concept.core, concept.role == "entity")


def composition(concept: Concept) -> dict[Word, float]:
    """Each word's weight in the concept's vector: v(concept) = sum of 0.8^depth * v(word)."""
    weights: dict[Word, float] = defaultdict(float)
    pending = [(concept, 1.0)]
    for part, weight in pending:
        for word in core_words(part):
            weights[word] += weight
        pending += [(modifier, weight * _DEPTH_DECAY) for modifier in part.modifiers]
    return weights


@lru_cache(maxsize=1024)
def words_in(term: Term | None) -> tuple[Word, ...]:
    """Every word of a term and of all that it holds, connectors aside."""
    if term is None:
        return ()
    found = core_words(term) if isinstance(term, Concept) else sum(map(words_in, slots(term)), ())
    if isinstance(term, Action):
        if term.verb != ASKED:
            found += (word_of(term.verb),)
        for complement in term.complements:
            found += words_in(complement.concept)
    return sum(map(words_in, term.modifiers), found)


def bare_words(question: str) -> list[Word]:
    """The content words of a question, without parsing it. A capital after the first word marks a name."""
    cased = not question.isupper() and not question.istitle()
    return [
        word_of(text, (cased and start > 0 and question[start].isupper()) or text.isdigit() or _is_chinese_name(text))
        for text, start, _, _ in question_words(question)
        if text not in STOP_WORDS and text not in GATE_WORDS
    ]


@lru_cache(maxsize=1 << 16)
def _cut(core: str, named: bool) -> tuple[Word, ...]:
    """Names are cut too, so that "Lovelace" finds "Ada Lovelace". A pronoun is kept, as a name."""
    cut = [word.text for word in words(core)]
    if content := [text for text in cut if text not in STOP_WORDS or (named and len(text) == 1)]:
        return tuple(word_of(text, named or _is_exact(text)) for text in content)
    return tuple(word_of(text, True) for text in cut)


@lru_cache(maxsize=1 << 16)
def _is_exact(text: str) -> bool:
    if (len(text) == 1 and text.isascii()) or word_key(text) in _EXACT or _NUMBER.search(text):
        return True
    return bool(han_count(text)) and word_class(text) in ("", *_CHINESE_NAMES)  # most names are in no dictionary


def _is_chinese_name(text: str) -> bool:
    return han_count(text) > 1 and word_class(text) in _CHINESE_NAMES
