"""STUB."""

from hbrain.memory.handle import Handle


class Rules(Handle):
    pass
