"""STUB."""


def worker() -> None:
    raise NotImplementedError
