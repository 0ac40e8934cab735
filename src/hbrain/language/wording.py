"""Fit a source's words into a name or a summary."""

import re

from hbrain.language.script import width
from hbrain.language.words import ARTICLE

_ITEM_NUMBER = r"[(（][一二三四五六七八九十\d]{1,3}[)）]|\d{1,3}[.)、](?!\d)"
NUMBERING = re.compile(rf"(?:{ARTICLE.pattern}[.:]?\s|(?P<item>{_ITEM_NUMBER}))\s*")
"""The number that opens an article or an item of a list."""

_PAUSE = re.compile(r"[，；。：、]|[,;:.] ")


def shortened(text: str, widest: int) -> str:
    """The text, or as much of it as fits, up to a pause and with an ellipsis."""
    head = text[: widest + 1]
    if width(head) <= widest:
        return text
    head = head[: widest * len(head) // width(head)]
    pauses = [pause.start() for pause in _PAUSE.finditer(head, len(head) // 3)]
    return (head[: pauses[-1]] if pauses else head.rpartition(" ")[0] or head) + "…"
