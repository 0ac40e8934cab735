"""Gather a document's blocks into passages, along its structure."""

from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise
from math import ceil
from typing import NamedTuple

from hbrain.documents.blocks import Block, BlockReader
from hbrain.domain.source import Converted, Passage, PassageKind, Span
from hbrain.language.script import width
from hbrain.language.sentences import split_sentences

TARGET = 1500
"""The width up to which neighbouring paragraphs merge."""
WHOLE = 2000
"""The width up to which one paragraph, list or table is not cut."""


class _Place(NamedTuple):
    """Where a block stands. A passage holds blocks of one place only."""

    opening: int
    """The offset of the last heading or article, which tells apart two of the same name."""
    section: tuple[str, ...]
    article: str
    page: int | None


class _Piece(NamedTuple):
    """Sentences that stay together."""

    kind: PassageKind
    sentences: list[Span]
    width: int
    lead: Span | None = None
    rows: tuple[int, ...] = ()


def split_passages(document: Converted) -> list[Passage]:
    """The passages of a document, in order. None crosses a heading, an article or a page."""
    text = document.markdown
    reader = BlockReader(text)
    pages = [Span(*page) for page in pairwise([*(document.pages or (0,)), len(text)])]
    blocks = [
        (block, number if document.pages else None)
        for number, page in enumerate(pages, 1)
        for block in reader.read(page)
    ]
    if not blocks:  # Only a comment or a link definition, say: better found than not.
        blocks = [
            (Block("paragraph", sentences), number if document.pages else None)
            for number, page in enumerate(pages, 1)
            if (sentences := split_sentences(text, *page))
        ]
    passages = []
    for place, placed in groupby(_placed(blocks), lambda pair: pair[0]):
        for kind, sentences, _, lead, rows in _merged(_pieces(text, [block for _, block in placed])):
            start, end = sentences[0].start, sentences[-1].end
            section, article, page = place[1:]
            passages.append(
                Passage(start, end, tuple(sentences), section, page, kind, lead, article, rows, document.slides)
            )
    return passages


def _placed(blocks: Sequence[tuple[Block, int | None]]) -> Iterator[tuple[_Place, Block]]:
    """Each block of text with its place. A heading with nothing under it is text, or it could not be found."""
    headings: list[Block] = []
    opening, was_bare = 0, False
    path: tuple[str, ...] = ()
    article = ""
    for index, (block, page) in enumerate(blocks):
        bare = False
        if block.kind == "heading":
            following = blocks[index + 1][0] if index + 1 < len(blocks) else None
            bare = following is None or (following.kind == "heading" and following.level <= block.level)
            headings = [heading for heading in headings if heading.level < block.level]
            headings += [block] if block.article or not bare else []
        if block.kind == "heading" or block.article:
            opening = opening if bare and was_bare else block.sentences[0].start
            openers = headings if block.kind == "heading" else [*headings, block]
            path = tuple(name for opener in openers for name in (opener.title, opener.article) if name)
            article = next((opener.article for opener in reversed(openers) if opener.article), "")
        was_bare = bare
        if bare or block.kind != "heading":
            yield _Place(opening, path, article, page), block


def _pieces(text: str, blocks: list[Block]) -> Iterator[_Piece]:
    starts = [index for index, block in enumerate(blocks) if not index or not _continues(blocks[index - 1], block)]
    for start, end in pairwise([*starts, len(blocks)]):
        first = blocks[start]
        lead = first.header
        if first.kind == "paragraph" and end - start > 1:
            lead = first.sentences[-1]
        elif first.kind == "code" and start and blocks[start - 1].kind == "paragraph":
            before = blocks[start - 1].sentences[-1]
            lead = before if text[before.end - 1] in ":：" else None
        yield from _cut(text, blocks[start:end], lead)


def _continues(before: Block, block: Block) -> bool:
    return block.kind == "item" and before.kind in ("paragraph", "item")


def _cut(text: str, run: list[Block], lead: Span | None) -> Iterator[_Piece]:
    """A paragraph, a list with its lead-in, a table or code: whole if it fits, or else in even pieces."""
    kind: PassageKind = run[0].kind if run[0].kind in ("table", "code", "svo") else "prose"
    sentences = [sentence for block in run for sentence in block.sentences]
    widths = [width(text[start:end]) for start, end in sentences]
    cuts = _even_cuts(widths, [len(block.sentences) for block in run]) if sum(widths) > WHOLE else []
    for start, end in pairwise([0, *cuts, len(sentences)]):
        needed = lead if lead and lead.end <= sentences[start].start else None
        yield _Piece(kind, sentences[start:end], sum(widths[start:end]), needed, run[0].rows[start:end])


def _even_cuts(widths: list[int], block_sizes: list[int]) -> list[int]:
    """The sentences at which new pieces begin. An item is cut only if it is too long by itself."""
    units, start = [], 0
    for size in block_sizes:
        own = widths[start : start + size]
        units += [(start, sum(own))] if sum(own) <= TARGET else list(enumerate(own, start))
        start += size
    cuts, left, filled = [], sum(widths), 0
    for start, size in units:
        share = left / ceil(left / TARGET)
        if filled and left > TARGET and (filled + size / 2 > share or filled + size > WHOLE):
            cuts.append(start)
            left, filled = left - filled, 0
        filled += size
    return cuts


def _merged(pieces: Iterator[_Piece]) -> list[_Piece]:
    merged: list[_Piece] = []
    for piece in pieces:
        last = merged[-1] if merged else None
        if last and last.kind == piece.kind != "table" and not piece.lead and last.width + piece.width <= TARGET:
            merged[-1] = last._replace(sentences=last.sentences + piece.sentences, width=last.width + piece.width)
        else:
            merged.append(piece)
    return merged
