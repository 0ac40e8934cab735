"""STUB. Follow library.py: one function for each command, named as in cli/app.py, which holds its summary."""


def conflicts() -> None:
    raise NotImplementedError


def dismiss() -> None:
    raise NotImplementedError


def duplicates() -> None:
    raise NotImplementedError


def merge() -> None:
    raise NotImplementedError


def unmerge() -> None:
    raise NotImplementedError


def split() -> None:
    raise NotImplementedError
