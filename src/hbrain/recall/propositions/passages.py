"""The passages that a request has in hand, by their positions in the snapshot."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from hbrain.domain.stored import ORDINAL_BITS, StoredPassage
from hbrain.recall.hits import Said
from hbrain.recall.index.snapshot import Snapshot
from hbrain.recall.index.table import Positions, Rows, Scores, best
from hbrain.store.documents import passages_at
from hbrain.store.space import Transaction

SentenceCodes = NDArray[np.int64]
"""A passage's position and a sentence's number, as one integer."""

_SENTENCES = 1 << 16


class Place(NamedTuple):
    passage: int
    sentence: int


class Passages(dict[int, StoredPassage]):
    def __init__(self, tx: Transaction, snapshot: Snapshot) -> None:
        self._tx, self._snapshot = tx, snapshot

    def fetch(self, positions: Iterable[int]) -> None:
        """One SQL call, or none if they are all here."""
        if missing := {int(self._snapshot.address[at]): at for at in positions if at not in self}:
            self.update((missing[address], found) for address, found in passages_at(self._tx, missing).items())

    def said(self, place: Place) -> Said:
        return Said(self[place.passage], place.sentence)

    def best_sentences(self, codes: SentenceCodes, scores: Scores, count: int) -> Positions:
        """Where the highest scores are. Ties fall the same way in every store."""
        positions, sentences = np.divmod(codes, _SENTENCES)
        order = self._snapshot.order[positions] ^ (sentences << ORDINAL_BITS).astype(np.uint64)
        return best(scores, order, count)


def sentence_codes(rows: Rows) -> SentenceCodes:
    return np.asarray(rows["passage"].astype(np.int64) * _SENTENCES + rows["sentence"])


def place_of(code: int) -> Place:
    return Place(*divmod(int(code), _SENTENCES))
