"""End a parser's process when it stops making progress.

The timer is a thread in C, so it fires even while native code holds the interpreter, and even if the parent is dead.
"""

import faulthandler
from collections.abc import Iterator
from contextlib import contextmanager

_seconds: float | None = None


@contextmanager
def watched(seconds: float) -> Iterator[None]:
    global _seconds
    _seconds = seconds
    made_progress()
    try:
        yield
    finally:
        _seconds = None
        faulthandler.cancel_dump_traceback_later()


def made_progress() -> None:
    """Start the allowance afresh. Long work calls this after each page or batch."""
    if _seconds is not None:
        faulthandler.dump_traceback_later(_seconds, exit=True)
