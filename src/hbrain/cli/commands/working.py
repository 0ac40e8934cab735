"""worker."""

import logging
import signal
import threading
import time
from contextlib import closing

from hbrain.cli import FAILED
from hbrain.cli.options import DEFAULTS, Options
from hbrain.cli.terminal import warn
from hbrain.errors import InputError


def worker(*, once: bool = False, consolidate_every: float = 60, options: Options = DEFAULTS) -> int:
    """It serves every space, unless --space names one.

    Args:
        once: End when nothing is left to do.
        consolidate_every: The minutes between two consolidations of a space, 60 by default. 0 means never.
    """
    from hbrain.ingest import rounds
    from hbrain.server.served import ServedMemory
    from hbrain.store.database import Database

    if not consolidate_every >= 0:
        raise InputError("--consolidate-every takes a number of minutes, or 0 for never")
    settings = options.settings()
    if callable(interrupt := signal.getsignal(signal.SIGINT)) and interrupt is not signal.default_int_handler:
        signal.signal(signal.SIGTERM, interrupt)  # as `docker stop` sends
    rounds.log.handlers, rounds.log.propagate = [_Lines()], False
    rounds.log.setLevel(logging.INFO)
    with closing(Database(settings.store)) as database:
        rounds.log.info("Working on %s.", settings.store)
        shift = rounds.Rounds(
            database,
            lambda name: ServedMemory(space=name, settings=settings, config=options.config),
            period=60 * consolidate_every,
            only=options.space,
        )
        return 0 if shift.run(threading.Event(), once=once) else FAILED


class _Lines(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        warn(f"{time.strftime('%F %T')} {record.getMessage()}", "yellow" if record.levelno > logging.INFO else "dim")
