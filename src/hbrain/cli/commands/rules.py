"""STUB. Follow library.py: one function for each command, named as in cli/app.py, which holds its summary."""


def rules() -> None:
    raise NotImplementedError


def check() -> None:
    raise NotImplementedError
