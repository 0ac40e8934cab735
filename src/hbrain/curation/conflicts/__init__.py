"""STUB."""

from collections.abc import Sequence

from hbrain.domain.results import Conflict
from hbrain.recall.hits import Hit
from hbrain.recall.index.snapshot import Snapshot
from hbrain.store.space import Transaction


def touching(tx: Transaction, snapshot: Snapshot, question: str, hits: Sequence[Hit]) -> list[Conflict]:
    return []
