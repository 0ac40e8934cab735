"""Cosines in a space that is too large to scan: pgvector names the nearest passages, and only those are measured."""

import time
from collections.abc import Callable
from typing import Any

import numpy as np

from hbrain.recall.index.snapshot import Snapshot
from hbrain.recall.index.table import Positions, Scores
from hbrain.recall.index.vectors import VectorSet
from hbrain.store import neighbours
from hbrain.store.space import Space

_CANDIDATES = 200
_OF_THE_LAST = 0.8
"""A passage that is no candidate is taken to have this share of the last candidate's cosine."""
_ROWS_AT_ONCE = 100
_SECONDS_AT_ONCE = 10


class Estimated(np.ndarray[Any, np.dtype[np.float64]]):
    """A cosine for every passage, of which most are guesses. Those that are picked out by position are exact."""

    measure: Callable[[Positions], Scores] | None = None
    """None in the arrays that numpy derives from this one."""

    def __getitem__(self, key: Any) -> Any:
        if self.measure and isinstance(key, np.ndarray) and key.ndim == 1 and key.dtype.kind in "iu":
            return self.measure(key)
        return np.asarray(self)[key]


def cosines(space: Space, snapshot: Snapshot, question: VectorSet) -> Scores:
    with space.reading() as tx:
        reach = neighbours.reach(tx, snapshot.epoch)
        found = neighbours.nearest(tx, snapshot.epoch, question.values[0], _CANDIDATES) if reach else []

    def measure(passages: Positions) -> Scores:
        return np.asarray(snapshot.vectors_at(passages).cosines(question)[0])

    living, addresses = snapshot.by_address
    newer = living[addresses.searchsorted(np.uint64(reach), "right") :]  # not yet in pgvector
    if len(newer) > len(living) // 2:
        return snapshot.scan(question)
    wanted = np.array(found, np.uint64)
    places = addresses.searchsorted(wanted).clip(max=len(living) - 1)
    near = living[places[addresses[places] == wanted]]
    measured = measure(near)
    estimated = np.full(snapshot.size, _OF_THE_LAST * measured.min() if len(near) else 0.0).view(Estimated)
    estimated[near], estimated[newer], estimated.measure = measured, measure(newer), measure
    return estimated


def publish(space: Space, snapshot: Snapshot) -> None:
    """Give pgvector the passages that it lacks. A long backlog takes many calls, so that no caller waits for it all."""
    deadline, (living, addresses) = time.monotonic() + _SECONDS_AT_ONCE, snapshot.by_address
    if (dimensions := snapshot.parts[0][0].vectors.values.shape[1]) > neighbours.MOST_DIMENSIONS:
        return
    while time.monotonic() < deadline:
        with space.writing() as tx:
            reach = neighbours.reach(tx, snapshot.epoch)
            first = int(addresses.searchsorted(np.uint64(reach), "right"))
            batch = slice(first, first + _ROWS_AT_ONCE)
            if first == len(living) or tx.state().epoch != snapshot.epoch:
                return
            if not reach:
                neighbours.prepare(tx, dimensions)
            vectors = snapshot.vectors_at(living[batch]).values
            if not neighbours.extend(tx, snapshot.epoch, addresses[batch].tolist(), vectors):
                return  # all have been deleted since the snapshot
