"""STUB. Follow library.py: one function for each command, named as in cli/app.py, which holds its summary."""


def entity() -> None:
    raise NotImplementedError


def related() -> None:
    raise NotImplementedError
