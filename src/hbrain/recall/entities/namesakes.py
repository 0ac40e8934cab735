"""Namesakes that people have told apart: in some documents, a name stands for an entity of its own."""

import re
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from hbrain.domain.stored import ORDINAL_BITS
from hbrain.language.script import fold
from hbrain.recall.index.knowledge_rows import entity_key
from hbrain.recall.index.table import Keys, Positions, Table, key_of

_LABELLED = re.compile(r"(?P<name>.+?)\s*[(（](?P<label>[^()（）]+)[)）]\s*", re.DOTALL)
_KEY = np.dtype([("key", "u8")])
_BITS = np.uint64(ORDINAL_BITS)


class Parting(NamedTuple):
    """In this document, the name with this key stands for the namesake with this label."""

    document: str
    name: int
    label: str


class Namesakes:
    """A namesake has a name key of its own, so aliases and merges treat it like any other name."""

    def __init__(self, partings: Iterable[Parting] = ()) -> None:
        moves = {
            (p.name, key_of(p.document) >> ORDINAL_BITS): (namesake_key(p.name, p.label), p.label) for p in partings
        }
        self._moves = moves
        self._originals = {key: name for (name, _), (key, _) in moves.items()}
        self._parted = np.array(sorted({name for name, _ in moves}), np.uint64)
        keys, names = (np.fromiter(side, np.uint64) for side in (self._originals, self._originals.values()))
        self._by_name = Table.of(names, keys.view(_KEY))

    def __bool__(self) -> bool:
        return bool(self._moves)

    def renamed(self, names: Keys, order: Keys) -> Keys:
        """What names stand for in the passages with that `order`, which begins with a hash of the document's id."""
        if not self:
            return names
        names = names.copy()
        for at in np.flatnonzero(np.isin(names, self._parted)):
            if move := self._moves.get((int(names[at]), int(order[at] >> _BITS))):
                names[at] = move[0]
        return names

    def meant(self, name: str, document: str) -> tuple[int, str]:
        """The key of what a name stands for in a document, and the name that tells it from its namesakes."""
        key = entity_key(name)
        key, label = self._moves.get((key, key_of(document) >> ORDINAL_BITS), (key, ""))
        return key, labelled(name, label)

    def filed_under(self, names: Keys) -> Keys:
        """The keys under which the index holds the rows of these names."""
        return np.array([self._originals.get(name, name) for name in names.tolist()], np.uint64)

    def of(self, names: Keys) -> tuple[Positions, Keys]:
        """The namesakes that have been split from some names, and for each the position of its name."""
        which, rows = self._by_name.find(names)
        return which, rows["key"]

    def key_for(self, typed: str) -> int:
        """The key of a name as a user gives it, which may end with a namesake's label."""
        if self and (parts := _LABELLED.fullmatch(typed)):
            key = namesake_key(entity_key(parts["name"]), parts["label"])
            if key in self._originals:
                return key
        return entity_key(typed)


def labelled(name: str, label: str) -> str:
    return f"{name} ({label})" if label else name


def namesake_key(name: int, label: str) -> int:
    return key_of(f"{name}\n{fold(label).strip()}")
