"""Where a question enters the memory: by its terms, by the names in it, and by its vector."""

from collections.abc import Callable
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from hbrain.language import names
from hbrain.language.script import language_of
from hbrain.language.words import STOP_WORDS, Word, question_words, terms
from hbrain.recall.index.snapshot import Snapshot
from hbrain.recall.index.table import Keys, Positions, Rows, Scores, best, keys_of, place_in_run
from hbrain.recall.index.text_rows import DEFINERS, MENTIONS, TERMS, cue_of
from hbrain.recall.index.vectors import VectorSet

UNSEEN_PASSAGES = 100
"""Rarity is judged as if the memory held this many more passages, so that it means something in a small one."""

_K1, _B = 0.9, 0.4
_MERIT_PER_ENERGY = 12
_FULL_NAME_IDF = 10
_FULL_DEFINERS = 2
_ARTICLE_WEIGHT = 3.0
"""Whoever gives an article's number wants that article, however well the ones that cite it match."""


class AskedName(NamedTuple):
    name: str
    start: int
    end: int
    weight: float
    sure: bool
    """Whether the question writes it as a name. If not, it is only a phrase that some passage defines."""


class Cells(NamedTuple):
    """A sparse matrix of passages by the question's terms, or by its names."""

    passage: Positions
    column: Positions
    value: Scores
    width: int

    def sums(self, size: int) -> Scores:
        return np.bincount(self.passage, self.value, size).astype(np.float64, copy=False)

    def dense(self, places: Positions, count: int, *others: NDArray[Any]) -> list[NDArray[Any]]:
        """The rows of the passages that have a place: of the values, then of any others that go with the cells."""
        rows = places[self.passage]
        kept = np.flatnonzero(rows >= 0)
        matrices = [np.zeros((count, self.width), values.dtype) for values in (self.value, *others)]
        for matrix, values in zip(matrices, (self.value, *others), strict=True):
            matrix[rows[kept], self.column[kept]] = values[kept]
        return matrices


class Entry:
    """A question's match with every passage."""

    def __init__(self, index: Snapshot, question: str, vector: Callable[[], VectorSet]) -> None:
        """The vector is asked for only when it is needed, so that it can be made meanwhile."""
        self.index, self.question, self._vector = index, question, vector
        self.words = question_words(question)
        self.chinese = language_of(question) == "zh"
        self.cues = np.array([cue_of(word) for word in self.words if word.text not in STOP_WORDS], np.uint16)
        self._match_terms(self.words)
        self._match_names(self.words)

    @cached_property
    def vector(self) -> VectorSet:
        return self._vector()

    @cached_property
    def cosine(self) -> Scores:
        return self.index.cosines(self.vector)

    @cached_property
    def best_cosine(self) -> float:
        return float(self.cosine[self.index.alive].max())

    def rarity(self, word: Word) -> float:
        """Of one of the question's words: the IDF of its rarest term."""
        return max((self.idf[term] for term in terms([word])), default=0)

    def known_part(self) -> str:
        """The question less the names and codes that no passage holds, which may be those of a forgotten document."""
        text = self.question
        for word in reversed(self.words):
            if not self._unheld.isdisjoint(terms([word])) and names.looks_like_a_name(self.question, word):
                text = f"{text[: word.start]}…{text[word.end :]}"
        return text

    def strongest(self, count: int, leaning: Scores | None = None) -> Positions:
        """The passages that are worth a closer look. One in the other language has only its vector to speak for it."""
        index = self.index
        energy = self.lexical + 0.85 * self.named + np.where(index.chinese == self.chinese, 0.7, 1.4) * self.cosine
        if leaning is not None:
            energy += leaning / _MERIT_PER_ENERGY
        return best(np.where(index.alive, energy, -np.inf), index.order, min(count, index.living))

    def definer_shares(self, which: Positions, definers: Rows) -> Scores:
        """Of the n passages that define a name, the two that best match the question get it whole, the rest 1/n."""
        passages = definers["passage"]
        ranked = np.lexsort(
            (self.index.order[passages], -self.lexical[passages].round(9), -definers["strength"], which)
        )
        shares = 1 / np.bincount(which)[which]
        shares[ranked[place_in_run(which[ranked]) < _FULL_DEFINERS]] = 1
        return np.asarray(shares * definers["strength"])

    def _match_terms(self, cut: list[Word]) -> None:
        index, asked = self.index, sorted(set(terms(cut)))
        self.term_keys = keys_of(asked)
        which, rows = index.find(TERMS, self.term_keys)
        passages, counts = rows["passage"].astype(np.intp), rows["count"].astype(np.float64)
        holders = np.bincount(which, minlength=len(asked))
        idf = np.log1p((index.living + UNSEEN_PASSAGES - holders + 0.5) / (holders + 0.5))
        self._unheld = {term for term, count in zip(asked, holders.tolist(), strict=True) if not count}
        self.total_idf = float(idf.sum())
        self.idf = dict(zip(asked, idf.tolist(), strict=True))
        # Terms that no passage holds count too, so a question about something else scores low everywhere.
        self.term_shares = idf / self.total_idf
        saturated = counts * (_K1 + 1) / (counts + _K1 * (1 - _B + _B * index.length[passages] / index.mean_length))
        self.terms = Cells(passages, which, saturated * self.term_shares[which], len(asked))
        self.term_sentences = rows["sentences"].copy()
        self.lexical = self.terms.sums(index.size)
        self.best_native = float(self.lexical[index.chinese == self.chinese].max(initial=0))
        self.best_lexical = float(self.lexical.max(initial=0))

    def _match_names(self, cut: list[Word]) -> None:
        index = self.index
        phrases = list(names.phrases(self.question, cut, any_case=True))
        self.phrase_keys: Keys = keys_of(phrase.name for phrase in phrases)
        capitalised = set(names.capitalised(self.question, cut))
        defined = [phrases[i] for i in np.flatnonzero(index.count(DEFINERS, self.phrase_keys))]
        defined = [defined[i] for i in names.longest([(phrase.start, phrase.end) for phrase in defined])]
        undefined = [
            phrase
            for phrase in phrases
            if phrase.name in capitalised and not any(d.start <= phrase.start and phrase.end <= d.end for d in defined)
        ]
        self.names = list({p.name: self._asked_name(p, capitalised) for p in (*defined, *undefined)}.values())
        keys, weights = keys_of(name.name for name in self.names), np.array([name.weight for name in self.names])
        which, rows = index.find(DEFINERS, keys)
        values = self.definer_shares(which, rows) * weights[which]
        self.definers = Cells(rows["passage"].astype(np.intp), which, values, len(keys))
        self.named = self.definers.sums(index.size)
        which, rows = index.find(MENTIONS, keys)
        self.mentions = Cells(rows["passage"].astype(np.intp), which, weights[which], len(keys))

    def _asked_name(self, phrase: names.Phrase, capitalised: set[str]) -> AskedName:
        own = [word for word in self.words if phrase.start <= word.start < phrase.end]
        idf = sum(map(self.rarity, own))
        if own[-1].kind == "article":
            return AskedName(phrase.name, phrase.start, phrase.end, _ARTICLE_WEIGHT, sure=True)
        inside = any(phrase.name in name and phrase.name != name for name in capitalised)
        written = phrase.proper and not inside and (phrase.start > 0 or len(own) > 1)
        sure = own[0].kind != "han" and (written or len(own) > 2)
        return AskedName(phrase.name, phrase.start, phrase.end, min(1, idf / _FULL_NAME_IDF), sure)
