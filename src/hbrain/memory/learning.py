"""STUB."""

from hbrain.memory.handle import Handle


class Learns(Handle):
    pass
