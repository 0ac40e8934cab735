"""Text that wraps well in both languages. rich breaks lines at spaces only, and Chinese has none."""

import re
import unicodedata
from collections.abc import Iterator
from typing import Any

from rich.cells import cell_len
from rich.console import Console
from rich.containers import Lines
from rich.text import Text

_WIDE = "\u2e80-\u9fff\uf900-\ufaff\uff00-\uff60\U00020000-\U0003ffff"
_PIECE = re.compile(rf"(?:[{_WIDE}]|[^\s{_WIDE}]+) *")


class Prose(Text):
    def wrap(self, console: Console, width: int, **options: Any) -> Lines:
        options["overflow"] = "fold"  # an id that was cut short could not be copied
        lines = Lines()
        for paragraph in self.split(allow_blank=True):
            for line in paragraph.divide(list(_breaks(paragraph.plain, width))):
                line.rstrip()
                lines.extend(line.wrap(console, width, **options))
        return lines


def _breaks(text: str, width: int) -> Iterator[int]:
    if cell_len(text) <= width:
        return
    starts = [piece.start() for piece in _PIECE.finditer(text) if _may_break(text, piece.start())]
    line = 0
    for start, end in zip(starts, [*starts[1:], len(text)], strict=False):
        if cell_len(text[line:end].rstrip()) > width:
            yield (line := start)


def _may_break(text: str, at: int) -> bool:
    """No line starts with closing punctuation, or ends with an opening bracket."""
    if at == 0 or text[at - 1] == " ":
        return at > 0
    before, after = (unicodedata.category(character) for character in text[at - 1 : at + 1])
    return before not in ("Ps", "Pi") and after not in ("Pe", "Pf", "Po")
