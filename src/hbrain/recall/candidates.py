"""A closer look at some passages: what each holds of the question, and what it would add to a chain."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from hbrain.recall.entry import Entry
from hbrain.recall.index.table import Positions, Scores
from hbrain.settings.ranking import Weights

Features = Mapping[str, NDArray[Any]]
"""Arrays of one shape, under the names of their weights in `settings.ranking`."""


def weighed(features: Features, weights: Weights) -> Scores:
    """The sum of the features that `weights` names, each times its weight."""
    columns = np.array([features[name] for name in weights.names], np.float64)
    return np.asarray(weights.values @ columns.reshape(len(columns), -1)).reshape(columns.shape[1:])


class Candidates:
    def __init__(self, entry: Entry, passages: Positions) -> None:
        """`passages` are in rising order. Each has a row in the matrices, and each term or name a column."""
        self.entry, self.passages = entry, passages
        self.row = np.full(entry.index.size, -1)
        self.row[passages] = np.arange(len(passages))
        self._terms, self.term_sentences = entry.terms.dense(self.row, len(passages), entry.term_sentences)
        (self._defined,) = entry.definers.dense(self.row, len(passages))
        (self._mentioned,) = entry.mentions.dense(self.row, len(passages))
        self._held = (self._terms > 0).astype(np.float64)
        self._sure = np.array([name.sure for name in entry.names], np.float64)
        self.sentence_cosines, self.first_sentence = entry.index.sentence_cosines(entry.vector, passages)
        self.best_cosine = np.maximum.reduceat(self.sentence_cosines, self.first_sentence)
        self.own = self._own_features()

    def lacking(self, chains: Positions) -> Scores:
        """For each chain, the share in the question of each term that none of its passages holds."""
        return np.asarray((1 - self._held[self.row[chains]].max(1)) * self.entry.term_shares)

    def gains(self, chains: Positions) -> Features:
        """A row for each chain, and a column for each candidate."""

        def beyond(matrix: Scores) -> Scores:
            return np.asarray(np.maximum(matrix - matrix[self.row[chains]].max(1)[:, None], 0))

        return {
            "new_terms": self.lacking(chains) @ self._held.T,
            "new_defined": beyond(self._defined) @ self._sure,
            "new_mentioned": beyond(self._mentioned).sum(2),
        }

    def ends(self, chains: Positions) -> Features:
        """For each chain, what tells whether it is complete."""
        return {
            "base": np.ones(len(chains)),
            "length": np.full(len(chains), chains.shape[1] - 1),
            "terms_left": self.lacking(chains) @ self._held.max(0),
        }

    def _own_features(self) -> Features:
        entry, shares = self.entry, self.entry.term_shares
        bm25, cosine = entry.lexical[self.passages], entry.cosine[self.passages]
        in_sentence = np.unpackbits(self.term_sentences.view(np.uint8), axis=1).reshape(*self._terms.shape, 16)
        foreign = entry.index.chinese[self.passages] != entry.chinese
        return {
            "bm25": bm25 * entry.total_idf**0.5 / 6,
            "bm25_to_best": bm25 / (entry.best_lexical + 0.1),
            "heading": (self._held * (self.term_sentences == 0)) @ shares,
            "length": np.log(entry.index.length[self.passages] / entry.index.mean_length + 0.1) / 2,
            "terms": self._held @ shares,
            "sentence_terms": (shares @ in_sentence).max(1),
            "defined": self._defined @ self._sure,
            "loosely_defined": self._defined @ (1 - self._sure),
            "mentioned": self._mentioned @ self._sure,
            "cosine": cosine - entry.best_cosine,
            "sentence_cosine": self.best_cosine - entry.best_cosine,
            "foreign_rivalled": foreign * entry.best_native,
            "foreign_cosine": foreign * cosine,
            "foreign_sentence_cosine": foreign * self.best_cosine,
        }
