"""Cosines over int8 vectors."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import simsimd
from numpy.typing import ArrayLike, NDArray

from hbrain.providers.embedder import Vectors
from hbrain.recall.index.table import Positions, Scores


def unit(vectors: ArrayLike) -> NDArray[np.float64]:
    floats = np.asarray(vectors, np.float64)
    return np.asarray(floats / np.maximum(np.linalg.norm(floats, axis=-1, keepdims=True), 1e-9))


class VectorSet(NamedTuple):
    values: Vectors
    lengths: Scores

    @classmethod
    def of(cls, values: Vectors) -> "VectorSet":
        squares = np.einsum("ij,ij->i", values, values, dtype=np.int32)
        return cls(np.ascontiguousarray(values), np.sqrt(np.maximum(squares, 1)))

    @classmethod
    def merged(cls, parts: Sequence[tuple["VectorSet", NDArray[np.bool_]]]) -> "VectorSet":
        return cls(
            np.concatenate([vectors.values[kept] for vectors, kept in parts]),
            np.concatenate([vectors.lengths[kept] for vectors, kept in parts]),
        )

    def take(self, positions: Positions) -> "VectorSet":
        return VectorSet(self.values.take(positions, axis=0), self.lengths[positions])

    def cosines(self, others: "VectorSet") -> Scores:
        """A row for each of the others, and a column for each of these."""
        if not (len(self.values) and len(others.values)):
            return np.zeros((len(others.values), len(self.values)))
        dots = np.asarray(simsimd.cdist(others.values, self.values, metric="dot"))
        return np.asarray(dots / self.lengths / others.lengths[:, None])
