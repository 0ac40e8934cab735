"""The parts of a `Memory` that need models and arrays, wired together."""

from hbrain.documents import Options
from hbrain.ingest.librarian import Librarian
from hbrain.language.parser import Parser
from hbrain.providers.embedder import LocalEmbedder
from hbrain.reading.local import LocalReader
from hbrain.recall.index.follower import Index
from hbrain.settings import Settings
from hbrain.store.space import Space


class Engine:
    def __init__(self, space: Space, settings: Settings) -> None:
        embedder, parser = LocalEmbedder(settings.embedder, settings.models), Parser(settings)
        self.index = Index(space, embedder)
        self.librarian = Librarian(space, self.index, embedder, LocalReader(parser), Options())
