"""The index's one data structure: rows under 64-bit keys. Keys are hashes of content, so parts need no shared ids."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from xxhash import xxh3_64_intdigest

Keys = NDArray[np.uint64]
Rows = NDArray[np.void]
"""A structured array with a field `passage`: the passage that the row came from, and dies with."""
Positions = NDArray[np.intp]
Scores = NDArray[np.float64]


def key_of(text: str) -> int:
    return xxh3_64_intdigest(text.encode("utf-8", "replace"))


def keys_of(texts: Iterable[str]) -> Keys:
    return np.fromiter(map(key_of, texts), np.uint64)


class Table(NamedTuple):
    keys: Keys
    """Sorted and distinct."""
    starts: Positions
    """The rows of `keys[i]` are `rows[starts[i]:starts[i + 1]]`."""
    rows: Rows

    @classmethod
    def of(cls, keys: Keys, rows: Rows) -> "Table":
        """From a key for each row. The stable sort is linear in runs that are sorted already, so merging is quick."""
        order = np.argsort(keys, kind="stable")
        keys = keys[order]
        starts = run_starts(keys)
        return cls(keys[starts], np.append(starts, len(keys)), rows.take(order))

    @classmethod
    def merged(cls, tables: Sequence["Table"], renumberings: Sequence[Positions]) -> "Table":
        """One table, with each passage's new number. A passage numbered -1 takes its rows with it."""
        keys, rows = [], []
        for table, numbers in zip(tables, renumberings, strict=True):
            passages = numbers[table.rows["passage"]]
            kept = np.flatnonzero(passages >= 0)
            keys.append(np.repeat(table.keys, np.diff(table.starts))[kept])
            rows.append(table.rows.take(kept))
            rows[-1]["passage"] = passages[kept]
        return cls.of(np.concatenate(keys), joined(rows))

    def ranges(self, keys: Keys) -> tuple[Positions, Positions]:
        """Where each key's rows start, and how many there are."""
        first = self.starts[self.keys.searchsorted(keys)]
        return first, self.starts[self.keys.searchsorted(keys, side="right")] - first

    def find(self, keys: Keys) -> tuple[Positions, Rows]:
        """A copy of the keys' rows, and for each row the position of its key."""
        first, counts = self.ranges(keys)
        which = np.arange(len(keys)).repeat(counts)
        return which, self.rows.take(np.arange(len(which)) + (first - counts.cumsum() + counts)[which])


def joined(parts: Sequence[Rows]) -> Rows:
    """`np.concatenate`, which is several times quicker on plain bytes than on fields."""
    return parts[0] if len(parts) == 1 else np.concatenate([p.view(np.uint8) for p in parts]).view(parts[0].dtype)


def run_starts(values: NDArray[np.generic]) -> Positions:
    """Where each run of equal values begins."""
    begins = np.ones(len(values), bool)
    begins[1:] = values[1:] != values[:-1]
    return np.flatnonzero(begins)


def place_in_run(values: NDArray[np.generic]) -> Positions:
    """For each value, how many equal ones come directly before it."""
    starts = run_starts(values)
    return np.arange(len(values)) - starts.repeat(np.diff(starts, append=len(values)))


def best(scores: Scores, order: Keys, count: int) -> Positions:
    """The positions of the highest scores, highest first. Ties go by `order`, never by position."""
    scores = scores.round(9)  # sums in another order differ in their last bits
    floor = np.partition(scores, -count)[-count] if count < len(scores) else -np.inf
    top = np.flatnonzero(scores >= floor)
    return top[np.lexsort((order[top], -scores[top]))[:count]]
