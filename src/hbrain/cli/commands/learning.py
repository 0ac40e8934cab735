"""STUB."""


def feedback() -> None:
    raise NotImplementedError


def consolidate() -> None:
    raise NotImplementedError


def learned() -> None:
    raise NotImplementedError


def tune() -> None:
    raise NotImplementedError
