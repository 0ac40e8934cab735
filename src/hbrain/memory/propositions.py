"""STUB."""

from hbrain.memory.handle import Handle


class Propositions(Handle):
    pass


def parse(sentence: str) -> object:
    raise NotImplementedError
