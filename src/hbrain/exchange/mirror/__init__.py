"""STUB."""

from hbrain.recall.index.follower import Index
from hbrain.settings import Settings
from hbrain.store.space import Space


class Mirror:
    def __init__(self, space: Space, index: Index, settings: Settings) -> None:
        pass

    def maintain(self) -> None:
        """Called on the worker's thread after each write. It must neither block nor raise."""

    def purge(self) -> None:
        """Called by each scrub, whatever the settings say. On return no byte of a deleted document may be left."""

    def close(self, *, finish: bool) -> None:
        pass
