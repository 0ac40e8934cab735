"""STUB."""


def cypher() -> None:
    raise NotImplementedError
