"""How a table of the index is declared and filled. Each layer of the graph declares its own."""

from collections import defaultdict
from collections.abc import Iterable
from itertools import repeat
from typing import NamedTuple

import numpy as np

from hbrain.recall.index.table import Table

VERSION = 3
"""Raise it when the way in which a table is filled changes. A cache of another version is built again."""


class Layout(NamedTuple):
    name: str
    row: "np.dtype[np.void]"


def layout(table: str, /, **fields: str) -> Layout:
    return Layout(table, np.dtype([("passage", "i4"), *fields.items()]))


PASSAGE = np.dtype([("address", "u8"), ("order", "u8"), ("length", "i4"), ("sentences", "i4"), ("chinese", "?")])
"""`order` breaks ties. It comes from the document's id and the passage's place, so it is the same in any store."""


class RowSink:
    """Collects the rows of a run of passages."""

    def __init__(self) -> None:
        self.passage = 0
        self._keys: dict[str, list[int]] = defaultdict(list)
        self._rows: dict[str, list[tuple[float, ...]]] = defaultdict(list)

    def add(self, layout: Layout, key: int, *values: float) -> None:
        self._keys[layout.name].append(key)
        self._rows[layout.name].append((self.passage, *values))

    def extend(self, layout: Layout, keys: Iterable[int], *columns: Iterable[float]) -> None:
        """Many rows at once, given by column."""
        self._keys[layout.name] += keys
        self._rows[layout.name] += zip(repeat(self.passage), *columns)

    def tables(self, layouts: list[Layout]) -> dict[str, Table]:
        return {
            name: Table.of(np.array(self._keys[name], np.uint64), np.array(self._rows[name], row))
            for name, row in layouts
        }
