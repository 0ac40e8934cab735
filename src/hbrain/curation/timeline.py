"""STUB."""

from datetime import date

from hbrain.recall.index.snapshot import Snapshot
from hbrain.store.space import Transaction


def as_it_stood(tx: Transaction, snapshot: Snapshot, as_of: date | str | None) -> Snapshot:
    return snapshot
