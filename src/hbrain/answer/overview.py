"""STUB."""

from hbrain.domain.results import Answer, SearchResult
from hbrain.recall.index.snapshot import Snapshot
from hbrain.store.space import Transaction


def overview(tx: Transaction, snapshot: Snapshot, search: SearchResult) -> Answer | None:
    """The answer to a question that the digest is for, such as "what is still open?"."""
    return None
