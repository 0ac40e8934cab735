"""STUB."""

from hbrain.memory.handle import Handle


class Digests(Handle):
    pass
