"""The parts of a `Memory` that need models and arrays, wired together."""

from functools import partial

from hbrain.answer.inquiry import Inquiry
from hbrain.exchange.mirror import Mirror
from hbrain.ingest.librarian import Follower, Librarian
from hbrain.ingest.stages import Reader
from hbrain.language.parser import Parser
from hbrain.learning.learner import Learner
from hbrain.providers.embedder import Embedder, LocalEmbedder
from hbrain.providers.llm import Llm
from hbrain.providers.remote_embedder import RemoteEmbedder
from hbrain.reading.llm import LlmReader
from hbrain.reading.local import LocalReader
from hbrain.recall.index.follower import Index
from hbrain.recall.searcher import Searcher
from hbrain.settings import Settings
from hbrain.store import replies
from hbrain.store.space import Space


class Engine:
    def __init__(self, space: Space, settings: Settings) -> None:
        self.parser = Parser(settings)
        self.embedder: Embedder = (
            RemoteEmbedder(settings.embedder, settings.embeddings)
            if settings.embeddings.configured
            else LocalEmbedder(settings.embedder, settings.models)
        )
        self.llm = Llm(settings.llm, partial(replies.record_spending, space)) if settings.llm.configured else None
        local = LocalReader(self.parser)
        self.reader: Reader = LlmReader(local, self.llm, space) if self.llm and settings.llm.read else local
        self.index = Index(space, self.embedder)
        self.searcher = Searcher(self.embedder, self.parser, settings)
        self.learner = Learner(space, self.index, self.searcher, self.parser, settings)
        self.inquiry = Inquiry(self.index, self.searcher, self.learner, self.llm)
        self.mirror = Mirror(space, self.index, settings)
        followers: list[Follower] = [self.index, self.mirror, self.learner]
        self.librarian = Librarian(space, followers, self.embedder, self.reader, settings, self.llm)

    def close(self, *, finish: bool) -> None:
        if self.llm and not finish:
            self.llm.close()  # first, so that a worker that waits for a reply stops waiting
        self.librarian.close(finish=finish)
        self.learner.journal.close()
        self.mirror.close(finish=finish)
        self.searcher.close()
        if self.llm:
            self.llm.close()
        if isinstance(self.embedder, RemoteEmbedder):
            self.embedder.close()
