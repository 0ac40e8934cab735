"""Where the passages that learning names are in a snapshot."""

import re
from collections.abc import Collection

import numpy as np

from hbrain.domain.stored import ORDINAL_BITS
from hbrain.language.numerals import NUMERAL
from hbrain.recall.index.snapshot import Snapshot
from hbrain.recall.index.table import Positions, key_of
from hbrain.store import usage
from hbrain.store.space import Transaction
from hbrain.store.usage import Ref

_NUMBERS = re.compile(rf"[\d{NUMERAL}]+")


class Places:
    """The text under a serial number never changes, so each document is looked at once."""

    def __init__(self) -> None:
        self._addresses: dict[int, dict[int, int]] = {}
        self._series: dict[int, int] = {}

    def addresses(self, tx: Transaction, refs: Collection[Ref]) -> dict[Ref, int]:
        """Of those that still exist."""
        serials, known = usage.held(tx, (ref.document for ref in refs)), self._addresses
        known = known | usage.addresses(tx, (serial for serial in serials.values() if serial not in known))
        self._addresses = {serial: known.get(serial, {}) for serial in serials.values()}
        found = {
            ref: self._addresses[serials[ref.document]].get(ref.passage) for ref in refs if ref.document in serials
        }
        return {ref: address for ref, address in found.items() if address is not None}

    def positions(self, tx: Transaction, index: Snapshot, refs: Collection[Ref]) -> dict[Ref, int]:
        addresses = self.addresses(tx, refs)
        held = np.flatnonzero(np.isin(index.address, np.fromiter(addresses.values(), np.uint64)) & index.alive)
        position = dict(zip(index.address[held].tolist(), held.tolist(), strict=True))
        return {ref: position[address] for ref, address in addresses.items() if address in position}

    def series(self, tx: Transaction, index: Snapshot) -> Positions:
        """A number for each passage. Titles that differ only in numbers, like a law's articles, share one."""
        for serial, title in usage.titles(tx, after=max(self._series, default=0)):
            self._series[serial] = key_of(_NUMBERS.sub("", title))
        serials, which = np.unique(index.address >> np.uint64(ORDINAL_BITS), return_inverse=True)
        keys = np.array([self._series.get(serial, 0) for serial in serials.tolist()], np.uint64)
        return np.unique(np.where(index.alive, keys[which], 0), return_inverse=True)[1]
