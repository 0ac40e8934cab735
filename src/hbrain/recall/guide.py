"""How what has been learned bears on one question."""

from collections.abc import Mapping
from types import MappingProxyType
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from hbrain.recall.index.snapshot import Snapshot
from hbrain.recall.index.table import Positions, Scores
from hbrain.settings.ranking import Ranking

Floats = NDArray[np.float32]


class Centred:
    """The passages' vectors less their mean, at unit length: what sets each apart from the rest."""

    def __init__(self, index: Snapshot) -> None:
        self._sets = [segment.vectors for segment, _ in index.parts]
        total = sum(np.einsum("i,ij->j", alive / s.vectors.lengths, s.vectors.values) for s, alive in index.parts)
        self._mean = np.asarray(total / max(1, index.living), np.float32)
        self.dimensions = self._mean.size

    def at(self, passages: Positions) -> Floats:
        """`passages` are in rising order."""
        pieces, first = [], 0
        for vectors in self._sets:
            end = first + len(vectors.values)
            own = vectors.take(passages[passages.searchsorted(first) : passages.searchsorted(end)] - first)
            pieces.append(own.values / own.lengths[:, None].astype(np.float32))
            first = end
        return unit_rows(np.asarray(np.concatenate(pieces) - self._mean, np.float32))


class Guide(NamedTuple):
    ranking: Ranking
    leaning: Scores | None = None
    """Added to each passage's merit."""
    toward: tuple[Centred, Floats] | None = None
    """A passage's merit also gains its vector's product with this direction."""
    edges: Mapping[int, Mapping[int, float]] = MappingProxyType({})
    """The share of a passage's chance that others get from it."""

    def merit(self, passages: Positions) -> Scores:
        merit = np.zeros(len(passages)) if self.leaning is None else self.leaning[passages]
        return merit + self.toward[0].at(passages) @ self.toward[1] if self.toward else merit


def unit_rows(rows: Floats) -> Floats:
    return np.asarray(rows / np.maximum(np.sqrt(np.einsum("ij,ij->i", rows, rows)), 1e-4)[:, None])
