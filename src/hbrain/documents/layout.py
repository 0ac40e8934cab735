"""Printed lines, from a PDF or from OCR, back into headings and paragraphs."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby, pairwise
from statistics import median
from typing import NamedTuple

from hbrain.documents import markup, outline
from hbrain.documents.page_breaks import with_sentences_whole
from hbrain.documents.wrapping import is_closed, wraps
from hbrain.language.script import HAN

_CHINESE = re.compile(f"[{HAN}\u3001-\u303f\uff01-\uff5e]")
_SPACE_BY_MARK = re.compile(r" +(?=[，。；：！？、）》])|(?<=[，。；！？、（《]) +")
_LEADER = re.compile(r" ?(?:[.·…] ?){6,}")
_WORD = re.compile(r"[a-z]+(?:-[a-z]+)*")
_BROKEN_WORD = re.compile(r"(?<![A-Za-z])([A-Za-z]+)-\xad([a-z]+)")
_MARGIN = 0.1
"""The share of a page's height, at the top and at the bottom, in which running heads stand."""
_LARGE = 1.3
"""Type this much taller than the body's is a heading's."""


class Line(NamedTuple):
    text: str
    left: float
    top: float
    right: float
    height: float
    level: int = 0
    """Of a heading, where the parser saw one."""

    @property
    def middle(self) -> float:
        return self.top + self.height / 2


class Page(NamedTuple):
    height: float
    parts: Sequence[Line | str]
    """In reading order. A string is a block that is Markdown already, such as a table."""


def lines_from(boxes: Iterable[Line]) -> list[Line]:
    """Boxes of text, given in reading order, joined where they stand side by side."""
    lines: list[Line] = []
    for box in boxes:
        last = lines[-1] if lines else None
        if last and box.left > last.left and abs(box.middle - last.middle) < 0.6 * max(box.height, last.height):
            gap = " " if box.left - last.right > 0.15 * min(box.height, last.height) else ""
            if _is_raised_number(box, last):
                # A raised number is a power after a digit or a letter, and a footnote's mark after a stop.
                gap, box = "", box._replace(text=f"^{box.text}" if last.text[-1].isalnum() else f"[{box.text}]")
            body = max(last, box, key=lambda one: len(one.text))
            lines[-1] = body._replace(text=last.text + gap + box.text, left=last.left, right=box.right)
        elif box.text.strip():
            lines.append(box)
    return [line._replace(text=_tidy(line.text)) for line in lines]


def pages_markdown(pages: Sequence[Page]) -> list[str]:
    """The Markdown of each page, without its number and running head."""
    pages = _with_headings(_without_furniture(pages))
    return _with_words_mended(with_sentences_whole([markup.joined(_blocks(page)) for page in pages]))


def _with_words_mended(pages: list[str]) -> list[str]:
    """Whether a hyphen at a line's end belongs to the word, judged by the words that the document uses elsewhere."""
    text = "\n".join(pages).lower()
    words = set(_WORD.findall(_BROKEN_WORD.sub("", text)))
    hyphenates = any(head + tail in words for head, tail in _BROKEN_WORD.findall(text))

    def mended(found: re.Match[str]) -> str:
        head, tail = found[1].lower(), found[2].lower()
        compound = not hyphenates or f"{head}-{tail}" in words or {head, tail} <= words
        return found[1] + ("-" if compound and head + tail not in words else "") + found[2]

    return [_BROKEN_WORD.sub(mended, page).replace("\xad", "") for page in pages]


def _is_raised_number(box: Line, line: Line) -> bool:
    raised = line.middle - box.middle > 0.15 * line.height
    return raised and box.height < 0.8 * line.height and box.text.lstrip("-−").isdecimal()


def _without_furniture(pages: Sequence[Page]) -> list[Page]:
    """A running head is kept where it first appears, so that its words can still be found."""
    heads = [
        {line: outline.without_page_number(line.text, number) for line in _lines(page) if _in_margin(line, page)}
        for number, page in enumerate(pages, 1)
    ]
    repeats = Counter(words for page in heads for words in set(page.values()))
    seen, kept = {""}, []
    for page, own in zip(pages, heads, strict=True):
        furniture = {line for line, words in own.items() if words in seen}
        seen |= {words for words in own.values() if repeats[words] >= min(3, len(pages))}
        kept.append(Page(page.height, [part for part in page.parts if part not in furniture]))
    return kept


def _with_headings(pages: Sequence[Page]) -> list[Page]:
    """Numbered chapters rank by their kind, and other headings by their size beside the chapters'."""
    lines = [line for page in pages for line in _lines(page)]
    if not lines:
        return list(pages)
    body = median(line.height for line in lines for _ in range(len(line.text) // 10 + 1))
    ranks = {line: rank for line in lines if (rank := outline.division_rank(line.text)) is not None}
    levels = {rank: level for level, rank in enumerate(sorted(set(ranks.values())), 2)}
    chapter = median([line.height for line, rank in ranks.items() if levels[rank] == 2] or [0])

    tallest = max(line.height for line in _lines(pages[0]) or lines)

    def level(line: Line, number: int) -> int:
        if line in ranks:
            return levels[ranks[line]]
        large = line.height >= _LARGE * body and line.right - line.left > line.height and _reads_as_title(line.text)
        if outline.article(line.text) or not (line.level or large):
            return 0
        if number == 0 and line.height >= 0.95 * tallest:
            return 1
        if ranks:
            return 2 if line.height >= 0.95 * chapter > 1.1 * body else 2 + len(levels)
        return line.level or 2

    return [
        Page(page.height, [p._replace(level=level(p, number)) if isinstance(p, Line) else p for p in page.parts])
        for number, page in enumerate(pages)
    ]


def _reads_as_title(text: str) -> bool:
    """Tall brackets and fractions make a line of a formula as high as a heading."""
    return outline.is_title(text) and "=" not in text and sum(map(str.isalpha, text)) >= max(2, 0.6 * len(text))


def _blocks(page: Page) -> Iterator[str]:
    for level, group in groupby(page.parts, lambda part: part.level if isinstance(part, Line) else None):
        parts = list(group)
        lines = [part for part in parts if isinstance(part, Line)]
        if level is None:
            yield from map(str, parts)
        elif level:
            wrapped = [_adjoins(*pair) and outline.division_rank(pair[1].text) is None for pair in pairwise(lines)]
            yield from (markup.heading(markup.inline(title), level) for title in _joined(lines, wrapped))
        else:
            yield from map(_paragraph, _joined(lines, _wrapped(lines)))


def _wrapped(lines: Sequence[Line]) -> list[bool]:
    """For each line but the last, whether its paragraph goes on."""
    steps = [below.top - line.top for line, below in pairwise(lines) if below.top - line.top >= line.height]
    usual_step = sorted(steps)[len(steps) // 3] if steps else 0
    flags = []
    for (line, below), goes_on in zip(pairwise(lines), wraps([line.text for line in lines]), strict=True):
        indented = below.left - line.left > 0.8 * line.height
        spaced = below.top - line.top > 1.3 * usual_step
        may_end = is_closed(line.text) or outline.ITEM.match(below.text)
        ends = (indented or spaced) if may_end else below.top - line.top > 1.8 * usual_step
        flags.append(goes_on and not ends and not outline.starts_afresh(line.text, below.text))
    return flags


def _joined(lines: Sequence[Line], wrapped: Sequence[bool]) -> Iterator[str]:
    pieces = [lines[0].text]
    for line, goes_on in zip(lines[1:], wrapped, strict=True):
        last = pieces[-1]
        if not goes_on:
            yield "".join(pieces)
            pieces = []
        elif last.endswith(("\xad", "\x02", "\ufffe")):  # The PDF itself says that the hyphen only breaks a word.
            pieces[-1] = last[:-1]
        elif re.fullmatch(r"\w-", last[-2:]):
            pieces.append("\xad")  # To be judged once all the words are known.
        elif not (_CHINESE.match(last[-1]) or _CHINESE.match(line.text)):
            pieces.append(" ")
        pieces.append(line.text)
    yield "".join(pieces)


def _paragraph(text: str) -> str:
    item = outline.ITEM.match(text)
    if item and item["bullet"]:
        return "- " + markup.inline(text[item.end() :])
    return markup.paragraph(markup.inline(text))


def _tidy(text: str) -> str:
    return _SPACE_BY_MARK.sub("", _LEADER.sub(" … ", " ".join(text.split()))).strip()


def _adjoins(line: Line, below: Line) -> bool:
    return 0 < below.top - line.top < 1.5 * line.height and abs(line.height - below.height) < 0.15 * line.height


def _in_margin(line: Line, page: Page) -> bool:
    return not _MARGIN < line.middle / page.height < 1 - _MARGIN


def _lines(page: Page) -> list[Line]:
    return [part for part in page.parts if isinstance(part, Line)]
