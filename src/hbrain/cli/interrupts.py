"""Ctrl-C. A write is a transaction and the rest stays queued, so nothing is lost by leaving in the middle."""

import atexit
import os
import signal
import sys
import threading
from typing import NoReturn

INTERRUPTED = 130

_GRACE_SECONDS = 0.5
_SHOW_CURSOR = "\x1b[?25h"


def leave_at_once() -> None:
    signal.signal(signal.SIGINT, _interrupt)


def _interrupt(_signal: int, _frame: object) -> NoReturn:
    """Unwind as usual, but do not wait long for a worker that is deep in a model or a download."""
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    deadline = threading.Timer(_GRACE_SECONDS, _leave)
    deadline.daemon = True
    deadline.start()
    raise KeyboardInterrupt


def _leave() -> NoReturn:
    try:
        atexit._run_exitfuncs()  # temporary folders go too
        if sys.stderr.isatty():
            print(_SHOW_CURSOR, end="", file=sys.stderr, flush=True)
    finally:
        os._exit(INTERRUPTED)
