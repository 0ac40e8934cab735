"""Tell the line ends that only wrap a paragraph from those that end a record, a title or a paragraph."""

import re
from collections.abc import Sequence
from itertools import pairwise

from hbrain.language.script import han_count

_NARROWEST, _WIDEST = 20, 160
"""The columns between which people and programs wrap text."""

_CLOSED = re.compile(r"[.!?:;。！？：；…][\"'”’」』)）*_\]]*$")
_OPEN = (",", "，", "、", "(", "（")
_FORCED_BREAK = ("\\", "<br>", "<br/>", "<br />")
_FIELD = re.compile(r"[*_]*[\w ]{1,20}[*_]*(?:：|:[*_]*\s)")
_NEARBY = 3


def is_closed(line: str) -> bool:
    """Whether a line ends as a sentence or a lead-in does."""
    return bool(_CLOSED.search(line[-8:]))


def wraps(lines: Sequence[str]) -> list[bool]:
    """For each of a paragraph's lines but the last, whether the next one carries it on."""
    columns = [len(line) + han_count(line) for line in lines]
    punctuated = [is_closed(line) or "。" in line or ". " in line or "，" in line for line in lines]
    lower = [line.lstrip('*_`[("')[:1].islower() for line in lines]
    flags = []
    for index, (line, following) in enumerate(pairwise(lines)):
        nearby = slice(max(0, index - _NEARBY), index + _NEARBY + 1)
        margin = max(columns[nearby])
        next_word = len(following[:80].split(" ")[0]) if following[:1].isascii() else 2
        full = _NARROWEST <= margin <= _WIDEST and columns[index] + next_word >= 0.75 * margin
        prose = any(punctuated[nearby]) or (full and lines[0][:1].isupper() and any(lower[nearby]))
        if line.endswith(_FORCED_BREAK) or (_FIELD.match(line) and _FIELD.match(following)):
            flags.append(False)
        else:
            flags.append(line.endswith(_OPEN) or (prose and (full or lower[index + 1])))
    return flags
