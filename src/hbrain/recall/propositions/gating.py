"""STUB."""

from hbrain.language.parser import Parser
from hbrain.providers.embedder import Embedder
from hbrain.recall.hits import Gated, Hit
from hbrain.recall.index.snapshot import Snapshot
from hbrain.settings import Settings
from hbrain.store.space import Transaction


class Gatekeeper:
    def __init__(self, embedder: Embedder, parser: Parser, settings: Settings) -> None:
        pass

    def read(self, snapshot: Snapshot, question: str) -> object:
        """Whatever `gate` needs of the question. It runs while another thread embeds the question."""
        return question

    def gate(self, tx: Transaction, snapshot: Snapshot, asked: object, hits: list[Hit]) -> Gated:
        return Gated(hits, [], [])
