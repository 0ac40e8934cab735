"""STUB. Follow library.py: one function for each command, named as in cli/app.py, which holds its summary."""


def parse() -> None:
    raise NotImplementedError


def facts() -> None:
    raise NotImplementedError
