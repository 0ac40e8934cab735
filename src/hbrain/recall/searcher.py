"""From a question to its passages: enter, spread along chains, and gate."""

from collections import OrderedDict
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor

from hbrain.language.parser import Parser
from hbrain.providers.embedder import Embedder
from hbrain.providers.reranker import Reranker
from hbrain.recall.chains import spread
from hbrain.recall.entry import Entry
from hbrain.recall.guide import Guide
from hbrain.recall.hits import Gated, Hit
from hbrain.recall.index.snapshot import Snapshot
from hbrain.recall.index.vectors import VectorSet
from hbrain.recall.propositions.gating import Gatekeeper
from hbrain.recall.reranking import reranked
from hbrain.settings import Settings
from hbrain.store import documents
from hbrain.store.space import Transaction

_FEWEST_GATED = 10
"""A gate may lift a passage from this far down, so the best results do not depend on how few are asked for."""
_MOST_PRIMED = 256


class Searcher:
    def __init__(self, embedder: Embedder, parser: Parser, settings: Settings) -> None:
        self.embedder, self._ranking = embedder, settings.ranking
        self._gatekeeper = Gatekeeper(embedder, parser, settings)
        self._reranker = Reranker(settings.reranker, settings.models)
        self._beside = ThreadPoolExecutor(8, thread_name_prefix="hbrain-question")
        self.primed: OrderedDict[str, VectorSet] = OrderedDict()

    def prime(self, entry: Entry) -> None:
        """Keep a question's vector at hand, in this process only, for when it comes again."""
        self.primed[entry.question] = entry.vector
        if len(self.primed) > _MOST_PRIMED:
            self.primed.popitem(last=False)

    def vector(self, question: str) -> VectorSet:
        return self.primed.get(question) or VectorSet.of(self.embedder.embed([question], query=True))

    def entry(self, snapshot: Snapshot, question: str) -> Entry:
        """The embedder works outside the GIL, so the question's terms are matched while it does."""
        return Entry(snapshot, question, self._beside.submit(self.vector, question).result)

    def search(self, tx: Transaction, snapshot: Snapshot, question: str, k: int) -> Gated:
        return self.follow(tx, self.entry(snapshot, question), k)

    def follow(
        self,
        tx: Transaction,
        entry: Entry,
        k: int,
        guided: Callable[[Entry], Guide] | None = None,
        *,
        deep: bool = False,
    ) -> Gated:
        if not entry.index.living:
            return Gated([], [], [])
        asked = self._gatekeeper.read(entry.index, entry.question)
        hits = self.hits(tx, entry, max(k, _FEWEST_GATED), guided(entry) if guided else None)
        if deep:
            hits = reranked(self._reranker, entry.question, hits)
        return self._gatekeeper.gate(tx, entry.index, asked, hits)

    def hits(self, tx: Transaction, entry: Entry, count: int, guide: Guide | None = None) -> list[Hit]:
        """The best passages, before any gate."""
        reached = spread(entry, guide or Guide(self._ranking), count)
        addresses = {step.passage: int(entry.index.address[step.passage]) for one in reached for step in one.route}
        stored = documents.passages_at(tx, addresses.values())
        passages = {position: stored[address] for position, address in addresses.items()}
        return [Hit.of(one, passages) for one in reached]

    def close(self) -> None:
        self._beside.shutdown()
