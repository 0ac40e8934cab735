"""STUB."""

from hbrain.memory.handle import Handle


class Exchange(Handle):
    pass
