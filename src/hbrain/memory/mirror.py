"""STUB."""

from hbrain.memory.handle import Handle


class Mirrored(Handle):
    pass
