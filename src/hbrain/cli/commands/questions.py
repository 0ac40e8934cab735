"""STUB. Follow library.py: one function for each command, named as in cli/app.py, which holds its summary."""


def ask() -> None:
    raise NotImplementedError


def search() -> None:
    raise NotImplementedError
