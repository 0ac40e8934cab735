"""Cut text into words, and turn words into search terms."""

import re
import threading
from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import NamedTuple

import Stemmer

from hbrain.language.lexicon import any_of, lexicon
from hbrain.language.numerals import NUMERAL, whole_number
from hbrain.language.script import HAN, fold, jieba, simplified

_LISTS = lexicon(__file__, "words")
STOP_WORDS = frozenset(_LISTS["stop"].split())
PARTICLES = frozenset(_LISTS["particles"])

ARTICLE = re.compile(_LISTS["article"].replace("{number}", rf"(?P<number>[{NUMERAL}\d]{{1,9}})"))
_LETTER = rf"(?:[^\W\d_{HAN}]|[\u0300-\u036f\u00ad])"
_PIECE = re.compile(
    rf"(?P<article>{ARTICLE.pattern})|(?P<han>(?:(?!{ARTICLE.pattern.replace('?P<number>', '')})[{HAN}])+)"
    rf"|(?P<latin>{_LETTER}+)|(?P<digits>\d+(?:,\d{{3}}(?!\d))*)"
)
_ASKING = re.compile(any_of(_LISTS["asking"]), re.IGNORECASE)
_stemmer, _stemming = Stemmer.Stemmer("english", 0), threading.Lock()


class Word(NamedTuple):
    text: str
    """Folded."""
    start: int
    end: int
    kind: str
    """One of article, han, latin and digits."""


def words(text: str) -> list[Word]:
    found: list[Word] = []
    for piece in _PIECE.finditer(text):
        kind, (start, end) = str(piece.lastgroup), piece.span()
        if kind == "han":
            found += _chinese_words(piece[0], start)
        elif kind == "article":
            suffix = text[piece.end("number") : end].strip()[1:]
            number = whole_number(piece["number"])
            found.append(Word(_LISTS["article_word"].format(number=number) + suffix, start, end, kind))
        else:
            found.append(Word(_folded(piece[0]), start, end, kind))
    return found


def terms(cut: Iterable[Word]) -> list[str]:
    """Stems for English. For Chinese, words, bigrams and characters together, so no cut can hide a match."""
    found: list[str] = []
    before = Word("", -2, -2, "")
    for word in cut:
        text, touching = word.text, before.end == word.start
        if word.kind == "han":
            run = (before.text[-1] if touching and before.kind == "han" else "") + text
            found += [run[i : i + 2] for i in range(len(run) - 1)]
            if text not in STOP_WORDS:
                found += [*text, f" {text}"] if len(text) > 1 else text  # the space tells a word from its bigram
        elif text not in STOP_WORDS:
            found.append(stem(text))
            if {before.kind, word.kind} == {"latin", "digits"} and touching:
                found.append(before.text + text)
        before = word
    return found


def question_words(question: str) -> list[Word]:
    """The words of a question, without those that only make it a question."""
    return words(_ASKING.sub(lambda asking: " " * len(asking[0]), question))


@lru_cache(maxsize=1 << 16)
def stem(word: str) -> str:
    with _stemming:
        return str(_stemmer.stemWord(word))


@lru_cache(maxsize=1 << 16)
def _folded(word: str) -> str:
    return fold(word).replace(",", "")


def _chinese_words(run: str, start: int) -> Iterator[Word]:
    simple = simplified(run)
    for word in jieba().cut(simple if len(simple) == len(run) else run):
        yield Word(word, start, start + len(word), "han")
        start += len(word)
