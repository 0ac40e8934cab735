"""STUB. Follow library.py: one function for each command, named as in cli/app.py, which holds its summary."""


def jobs() -> None:
    raise NotImplementedError


def retry() -> None:
    raise NotImplementedError


def cancel() -> None:
    raise NotImplementedError
