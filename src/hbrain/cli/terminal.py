"""The only way out to the terminal. Whatever a document holds arrives as text: never as markup or control codes."""

import os
import re
import sys
from typing import Any, TextIO

from rich.console import Console, RenderableType
from rich.segment import Segment, Segments
from rich.text import Text

from hbrain.cli.prose import Prose

# C0 and C1 controls but for tab and newline, line separators, and what overrides the direction of text.
_CONTROLS = re.compile("[\0-\x08\x0b-\x1f\x7f-\x9f\u061c\u200e\u200f\u2028-\u202e\u2066-\u2069]")
_UNWRAPPED = 1_000_000
_WIDEST = 120


class _Console(Console):
    def __init__(self, file: TextIO) -> None:
        super().__init__(file=file, markup=False, emoji=False, highlight=False)
        # In a pipe a line stays whole, for grep.
        self.width = min(self.width, _WIDEST) if self.is_terminal or "COLUMNS" in os.environ else _UNWRAPPED

    def render_str(self, text: str, **options: Any) -> Text:
        return Prose(text, options.get("style") or "")

    def on_broken_pipe(self) -> None:
        raise BrokenPipeError


def harmless(text: str) -> str:
    return _CONTROLS.sub("", text)


def echo(*pieces: RenderableType, file: TextIO | None = None) -> None:
    """Print strings and rich renderables, each on lines of its own."""
    console = _Console(file or sys.stdout)
    for piece in pieces:
        for line in console.render_lines(piece, pad=False):
            segments = [Segment(harmless(text), style) for text, style, _ in line]
            length = Segment.get_line_length([Segment("".join(segment.text for segment in segments).rstrip())])
            console.print(Segments([*Segment.adjust_line_length(segments, length), Segment.line()]), crop=False)


def warn(message: str, style: str = "yellow") -> None:
    """One line on standard error."""
    _Console(sys.stderr).print(Text(harmless(" ".join(message.split())), style), soft_wrap=True)


def write(text: str) -> None:
    """Print text as it comes, with no layout."""
    sys.stdout.write(harmless(text))
    sys.stdout.flush()


def echo_json(result: object, *, indent: int | None = 2) -> None:
    """Print JSON, in UTF-8 under any locale. Control codes are escaped, so it is exact and harmless too."""
    from pydantic import TypeAdapter

    dumped = TypeAdapter(object).dump_json(result, indent=indent).decode()
    text = _CONTROLS.sub(lambda control: f"\\u{ord(control[0]):04x}", dumped)
    sys.stdout.flush()
    sys.stdout.buffer.write(f"{text}\n".encode())
    sys.stdout.buffer.flush()
