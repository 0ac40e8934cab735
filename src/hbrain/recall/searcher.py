"""STUB: entry only."""

from hbrain.language.parser import Parser
from hbrain.providers.embedder import Embedder
from hbrain.recall.entry import Entry
from hbrain.recall.hits import Gated, Hit
from hbrain.recall.index.snapshot import Snapshot
from hbrain.recall.index.table import best
from hbrain.recall.index.vectors import VectorSet
from hbrain.recall.propositions.gating import Gatekeeper
from hbrain.settings import Settings
from hbrain.store import documents
from hbrain.store.space import Transaction


class Searcher:
    def __init__(self, embedder: Embedder, parser: Parser, settings: Settings) -> None:
        self._embedder, self._weights = embedder, settings.ranking
        self._gatekeeper = Gatekeeper(embedder, parser, settings)

    def entry(self, snapshot: Snapshot, question: str) -> Entry:
        return Entry(snapshot, question, lambda: VectorSet.of(self._embedder.embed([question], query=True)), self._weights)

    def hits(self, tx: Transaction, snapshot: Snapshot, question: str, k: int) -> list[Hit]:
        """The best passages, before any gate."""
        if not snapshot.living:
            return []
        entry = self.entry(snapshot, question)
        scores = (entry.lexical + 0.5 * entry.cosine + 0.85 * entry.named + 1) * snapshot.alive
        top = best(scores, snapshot.order, min(k, snapshot.living)).tolist()
        passages = documents.passages_at(tx, snapshot.address[top].tolist())
        found = [passages[address] for address in snapshot.address[top].tolist()]
        return [Hit(p, at, float(scores[at] - 1), f"question -> {p.label}") for p, at in zip(found, top, strict=True)]

    def search(self, tx: Transaction, snapshot: Snapshot, question: str, k: int) -> Gated:
        hits = self.hits(tx, snapshot, question, max(k, 10))
        return self._gatekeeper.gate(tx, snapshot, self._gatekeeper.read(snapshot, question), hits)
