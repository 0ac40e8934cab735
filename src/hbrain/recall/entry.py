"""Where a question enters the memory: by its terms, by the names in it, and by its vector."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from hbrain.language import names
from hbrain.language.words import Word, question_words, terms
from hbrain.recall.index.snapshot import Snapshot
from hbrain.recall.index.table import Keys, Positions, Rows, Scores, keys_of, place_in_run
from hbrain.recall.index.text_rows import DEFINERS, FOUND, MENTIONS, TERMS
from hbrain.recall.index.vectors import VectorSet
from hbrain.settings import Ranking

UNSEEN_PASSAGES = 100
"""Rarity is judged as if the memory held this many more passages, so that it means something in a small one."""

_K1, _B = 0.9, 0.4
_FULL_NAME_IDF = 10
_FULL_DEFINERS = 2


class AskedName(NamedTuple):
    name: str
    text: str
    weight: float


class Cells(NamedTuple):
    """A sparse matrix of passages by the question's terms, or by its names."""

    passage: Positions
    column: Positions
    value: Scores
    width: int

    def sums(self, size: int) -> Scores:
        return np.bincount(self.passage, self.value, size).astype(np.float64, copy=False)

    def dense(self, places: Positions, count: int) -> Scores:
        """The rows of the passages that have a place."""
        rows = places[self.passage]
        kept = np.flatnonzero(rows >= 0)
        matrix = np.zeros((count, self.width))
        matrix[rows[kept], self.column[kept]] = self.value[kept]
        return matrix


class Entry:
    """A question's match with every passage."""

    def __init__(self, index: Snapshot, question: str, vector: Callable[[], VectorSet], weights: Ranking) -> None:
        """The vector is asked for last, so that it can be made meanwhile."""
        self.index, self.question, self.weights = index, question, weights
        cut = question_words(question)
        self._match_terms(cut)
        self._match_names(cut)
        self.vector = vector()
        self.cosine = index.cosines(self.vector)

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
        which, rows = index.find(TERMS, keys_of(asked))
        passages, counts = rows["passage"].astype(np.intp), rows["count"].astype(np.float64)
        holders = np.bincount(which, minlength=len(asked))
        idf = np.log1p((index.living + UNSEEN_PASSAGES - holders + 0.5) / (holders + 0.5))
        self.idf = dict(zip(asked, idf.tolist(), strict=True))
        # Terms that no passage holds count too, so a question about something else scores low everywhere.
        self.term_shares = idf / idf.sum()
        saturated = counts * (_K1 + 1) / (counts + _K1 * (1 - _B + _B * index.length[passages] / index.mean_length))
        self.terms = Cells(passages, which, saturated * self.term_shares[which], len(asked))
        self.term_sentences = rows["sentences"]
        self.lexical = self.terms.sums(index.size)

    def _match_names(self, cut: list[Word]) -> None:
        index, question = self.index, self.question
        phrases = list(names.phrases(question, cut, any_case=True))
        keys = keys_of(phrase.name for phrase in phrases)
        cased = question[1:] != question[1:].lower()
        capitalised = set(names.capitalised(question, cut))
        defined = index.count(DEFINERS, keys) > 0
        known = [i for i, phrase in enumerate(phrases) if defined[i] or phrase.name in capitalised]
        chosen = {phrases[known[i]].name: known[i] for i in names.longest([phrases[i][1:3] for i in known])}
        self.names = []
        for name, start, end, proper in (phrases[i] for i in chosen.values()):
            own = [word for word in cut if start <= word.start < end]
            idf = sum(max((self.idf[term] for term in terms([word])), default=0) for word in own)
            doubt = 1 if proper or not cased or len(own) > 2 else self.weights.common_name
            if own[0].kind == "han":
                doubt = self.weights.zh_name if own[-1].kind != "article" else 1
            self.names.append(AskedName(name, question[start:end], doubt * min(1, idf / _FULL_NAME_IDF)))
        self.name_keys: Keys = keys[list(chosen.values())]
        name_weights = np.array([name.weight for name in self.names])
        which, rows = index.find(DEFINERS, self.name_keys)
        values = self.definer_shares(which, rows) * name_weights[which]
        self.definers = Cells(rows["passage"].astype(np.intp), which, values, len(chosen))
        self.named = self.definers.sums(index.size)
        which, rows = index.find(MENTIONS, self.name_keys)
        self.mentions = Cells(
            rows["passage"].astype(np.intp),
            which,
            name_weights[which] * np.where(rows["form"] == FOUND, 1, 0.7),
            len(chosen),
        )
        self.mentioned = self.mentions.sums(index.size)
