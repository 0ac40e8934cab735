"""Mend a sentence that runs over a page break. It then belongs to the page on which it begins."""

import re
from collections.abc import Sequence

from hbrain.documents import outline
from hbrain.documents.wrapping import is_closed
from hbrain.language.script import HAN, han_count
from hbrain.language.sentences import split_sentences

_FULL_LINE = 40
"""In columns. Something shorter at the foot of a page is a label or a running footer."""
_NOT_PROSE = ("#", "|", "![", "```")
_SEAMS = (
    (re.compile(r"[a-z]-\n[a-z]"), "\xad"),  # to be judged once all the words are known
    (re.compile(r"[\w,]\n[a-z]|(?:,|\b[a-z]{1,4})\n[A-Z\d]"), " "),
    (re.compile(f"[{HAN}，、]\n[{HAN}]"), ""),
)
"""What a sentence may look like on either side of the break, and what then joins its parts."""


def with_sentences_whole(pages: Sequence[str]) -> list[str]:
    mended = list(pages)
    for number in range(1, len(mended)):
        last, first = mended[number - 1].rpartition("\n\n")[2], mended[number].partition("\n\n")[0]
        if (joint := _joint(last, first)) is not None:
            end = split_sentences(first, 0, len(first))[0].end
            if is_closed(first[:end]):
                mended[number - 1] += joint + first[:end]
                mended[number] = mended[number][end:].lstrip()
    return mended


def _joint(last: str, first: str) -> str | None:
    if len(last) + han_count(last) < _FULL_LINE or last.startswith(_NOT_PROSE) or outline.starts_afresh(last, first):
        return None
    seam = f"{last[-6:].rpartition(chr(10))[2]}\n{first[:1]}"
    return next((joint for pattern, joint in _SEAMS if pattern.search(seam)), None)
