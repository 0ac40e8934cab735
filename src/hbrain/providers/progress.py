"""A progress bar on standard error, for long work that a person watches. Elsewhere than a terminal there is none."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from rich.console import Console, RenderableType


@contextmanager
def showing(poll: Callable[[], tuple[str, float | None]]) -> Iterator[None]:
    """While the block runs, keep drawing what `poll` returns: a label, and the share done if that is known."""
    if not (sys.stderr and sys.stderr.isatty()):
        yield
        return

    from rich.live import Live
    from rich.progress_bar import ProgressBar
    from rich.table import Table
    from rich.text import Text

    def draw() -> "RenderableType":
        label, share = poll()
        row = Table.grid(padding=(0, 1))
        row.add_row(ProgressBar(None if share is None else 1, share or 0, width=20), Text(label, no_wrap=True))
        return row

    with Live(console=_console(), get_renderable=draw, transient=True, redirect_stdout=False):
        yield


@cache
def _console() -> "Console":
    """One for all bars, so that a download's can show under an add's."""
    from rich.console import Console

    return Console(stderr=True)
