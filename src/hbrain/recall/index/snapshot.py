"""The index at one revision: a large base segment, a small tail, and which of their passages still live."""

from collections.abc import Callable, Collection, Sequence
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from hbrain.recall.index.layout import PASSAGE, Layout
from hbrain.recall.index.segment import Segment
from hbrain.recall.index.table import Keys, Positions, Rows, Scores, joined
from hbrain.recall.index.vectors import VectorSet
from hbrain.recall.propositions.vocabulary import Vocabulary

Part = tuple[Segment, NDArray[np.bool_]]


class Snapshot:
    """Passages are numbered through the parts in turn. No result may depend on those numbers, only on `order`."""

    def __init__(self, parts: Sequence[Part], revision: int, epoch: str) -> None:
        self.parts, self.revision, self.epoch = list(parts), revision, epoch
        passages = joined([np.empty(0, PASSAGE), *(segment.passages for segment, _ in parts)])
        self.alive = np.concatenate([np.empty(0, bool), *(alive for _, alive in parts)])
        self.address: Keys = passages["address"].copy()
        self.order: Keys = passages["order"].copy()
        self.length: NDArray[np.int32] = passages["length"].copy()
        self.sentences: NDArray[np.int32] = passages["sentences"].copy()
        self.chinese: NDArray[np.bool_] = passages["chinese"].copy()
        self.size = len(passages)
        self.living = int(self.alive.sum())
        self.mean_length = max(1.0, int(self.length[self.alive].sum()) / max(1, self.living))
        self._firsts = np.cumsum([0, *(len(segment) for segment, _ in parts)]).tolist()
        self._whole = [bool(alive.all()) for _, alive in parts]
        self.estimate: Callable[[Snapshot, VectorSet], Scores] | None = None
        """Stands in for the scan, in a space that is too large for it."""

    @property
    def vocabularies(self) -> list[Vocabulary]:
        """They may hold words that no living passage does."""
        return [segment.vocabulary for segment, _ in self.parts]

    def without(self, documents: Collection[int]) -> list[Part]:
        gone = np.fromiter(documents, np.uint64)
        return [(segment, alive & ~np.isin(segment.documents, gone)) for segment, alive in self.parts]

    def find(self, layout: Layout, keys: Keys) -> tuple[Positions, Rows]:
        """The living rows under some keys, and for each row the position of its key."""
        if not self.parts:
            return np.empty(0, np.intp), np.empty(0, layout.row)
        positions, found = [], []
        for (segment, alive), first, whole in zip(self.parts, self._firsts, self._whole, strict=False):
            which, rows = segment.tables[layout.name].find(keys)
            if not whole:
                kept = np.flatnonzero(alive[rows["passage"]])
                which, rows = which[kept], rows.take(kept)
            if first:
                rows["passage"] += first
            positions.append(which)
            found.append(rows)
        return np.concatenate(positions), joined(found)

    def count(self, layout: Layout, keys: Keys) -> Positions:
        """How many living rows each key has."""
        if self.parts and all(self._whole):
            return np.asarray(np.sum([segment.tables[layout.name].ranges(keys)[1] for segment, _ in self.parts], 0))
        return np.bincount(self.find(layout, keys)[0], minlength=len(keys))

    def cosines(self, question: VectorSet) -> Scores:
        """Of every passage."""
        return self.estimate(self, question) if self.estimate else self.scan(question)

    def scan(self, question: VectorSet) -> Scores:
        return np.concatenate([segment.vectors.cosines(question)[0] for segment, _ in self.parts])

    def vectors_at(self, passages: Positions) -> VectorSet:
        size = self.parts[0][0].vectors.values.shape[1]
        values, lengths = np.empty((len(passages), size), np.int8), np.empty(len(passages))
        for (segment, _), first in zip(self.parts, self._firsts, strict=False):
            own = (first <= passages) & (passages < first + len(segment))
            values[own], lengths[own] = segment.vectors.take(passages[own] - first)
        return VectorSet(values, lengths)

    @cached_property
    def by_address(self) -> tuple[Positions, Keys]:
        """The living passages and their addresses, in rising order of those."""
        living = np.flatnonzero(self.alive)
        living = living[self.address[living].argsort(kind="stable")]
        return living, self.address[living]

    def sentence_cosines(self, question: VectorSet, passages: Positions) -> tuple[Scores, Positions]:
        """The cosines of the sentences of some passages, given in rising order, and where each passage's begin."""
        counts = self.sentences[passages]
        begins = counts.cumsum() - counts
        rows = np.arange(counts.sum()) + (self._first_sentence[passages] - begins).repeat(counts)
        cosines, first = [], 0
        for segment, _ in self.parts:
            end = first + len(segment.sentence_vectors.values)
            own = rows[rows.searchsorted(first) : rows.searchsorted(end)] - first
            cosines.append(segment.sentence_vectors.take(own).cosines(question)[0])
            first = end
        return np.concatenate(cosines), begins

    @cached_property
    def _first_sentence(self) -> Positions:
        return np.asarray(self.sentences.cumsum() - self.sentences)
