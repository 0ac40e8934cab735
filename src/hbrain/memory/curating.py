"""STUB."""

from hbrain.memory.handle import Handle


class Curating(Handle):
    pass
