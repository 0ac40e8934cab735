"""Record a decision that was worked out from an earlier snapshot."""

from hbrain.errors import NotFoundError
from hbrain.store import decisions, documents
from hbrain.store.decisions import Decision
from hbrain.store.space import Transaction


def decide(tx: Transaction, decision: Decision) -> None:
    """A decision on a document that has been forgotten meanwhile would never be erased, so it is refused."""
    if gone := set(decision.documents).difference(documents.entries_by_id(tx, decision.documents)):
        raise NotFoundError(f"The document {min(gone)!r} has just been forgotten")
    decisions.put(tx, decision)
