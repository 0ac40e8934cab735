"""STUB. Follow library.py: one function for each command, named as in cli/app.py, which holds its summary."""


def digest() -> None:
    raise NotImplementedError


def note() -> None:
    raise NotImplementedError


def done() -> None:
    raise NotImplementedError


def supersede() -> None:
    raise NotImplementedError


def history() -> None:
    raise NotImplementedError
