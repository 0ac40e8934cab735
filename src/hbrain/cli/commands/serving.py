"""STUB."""


def serve() -> None:
    raise NotImplementedError


def mcp() -> None:
    raise NotImplementedError


def tokens() -> None:
    raise NotImplementedError
