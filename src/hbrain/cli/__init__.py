"""The `hbrain` command: turn a command line into a `Memory` call, and its outcome into an exit code."""

import gc
import sys
from collections.abc import Sequence
from typing import NoReturn

from cyclopts import CycloptsError, UnknownCommandError

from hbrain.cli import interrupts, streams
from hbrain.cli.app import build_app
from hbrain.errors import HBrainError

FAILED, MISUSED, PIPE_CLOSED = 1, 2, 141


def main() -> NoReturn:
    gc.set_threshold(50_000)  # the default spends a sixth of a short command on collecting during imports
    streams.speak_chinese()
    interrupts.leave_at_once()
    try:
        code = run(sys.argv[1:])
        sys.stdout.flush()
    except BrokenPipeError:
        streams.discard_output()
        code = PIPE_CLOSED
    except OSError as error:  # a full disk, mostly
        streams.discard_output()
        code = _complain(str(error), FAILED)
    except KeyboardInterrupt:
        code = interrupts.INTERRUPTED
    gc.freeze()  # nor is a last collection worth waiting for
    sys.exit(code)


def run(arguments: Sequence[str]) -> int:
    """Run one command line, and return its exit code."""
    try:
        return int(build_app()(arguments) or 0)
    except CycloptsError as error:
        if isinstance(error, UnknownCommandError) and arguments[0].startswith("-"):
            return _complain(f"Put the command first, and {arguments[0]} after it. See --help.", MISUSED)
        return _complain(f"{error} See --help.", MISUSED)
    except HBrainError as error:
        return _complain(str(error), FAILED)


def _complain(message: str, code: int) -> int:
    from hbrain.cli.terminal import warn

    warn(f"hbrain: {message}", "red")
    return code
