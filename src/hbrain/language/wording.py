"""Take a source's words out of their layout, and fit them into a name or a summary."""

import re

from hbrain.language.script import width
from hbrain.language.sentences import plain
from hbrain.language.words import ARTICLE

_ITEM_NUMBER = r"[(（][一二三四五六七八九十\d]{1,3}[)）]|\d{1,3}[.)、](?!\d)"
NUMBERING = re.compile(rf"(?:{ARTICLE.pattern}[.:]?\s|(?P<item>{_ITEM_NUMBER}))\s*")
"""The number that opens an article or an item of a list."""

_PAUSE = re.compile(r"[，；。：、]|[,;:.] ")
_CELL_BORDER = re.compile(r"(?<!\\)\|")


def cells(row: str) -> list[str]:
    """The words of each cell of a table's row."""
    return [plain(cell) for cell in _CELL_BORDER.split(row.strip().removeprefix("|").removesuffix("|"))]


def shortened(text: str, widest: int) -> str:
    """The text, or as much of it as fits, up to a pause and with an ellipsis."""
    head = text[: widest + 1]
    if width(head) <= widest:
        return text
    head = head[: widest * len(head) // width(head)]
    pauses = [pause.start() for pause in _PAUSE.finditer(head, len(head) // 3)]
    return (head[: pauses[-1]] if pauses else head.rpartition(" ")[0] or head) + "…"
