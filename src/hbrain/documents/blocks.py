"""Markdown as a flat run of headings, paragraphs, items, tables and code, each with its sentences."""

import re
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import accumulate, groupby, pairwise
from typing import Literal

from markdown_it import MarkdownIt
from markdown_it.token import Token
from msgspec import Struct

from hbrain.documents import outline
from hbrain.documents.wrapping import is_closed, wraps
from hbrain.domain.source import Span
from hbrain.language.script import width
from hbrain.language.sentences import LONGEST, plain, split_sentences, trimmed

_MARKDOWN_LEVELS = 6
_DEEPEST = 40

_ONE_PARAGRAPH = re.compile(r"[^\W\d_][^\n]*\s*")
# A longer number than an item's is more likely a year that ends a sentence.
_MARKERS = re.compile(r"(?:\s*(?:>|(?:[-*+]|\d{1,3}[.)])(?=\s|$)))*")
_QUOTE_MARKS = re.compile(r"[\s>]*")
_HASHES = re.compile(r"#{1,6}(?=\s|$)")
_TABLE_RULE = re.compile(r"(?=.*\|)(?=.*-)[-|: \t]+")
_LINK_DEFINITION = re.compile(r"\[(?!\^)[^\]]{1,200}\]:\s*<?(?:\w+:|[./#]|[\w-]+[./])[!-~]*(?:\s+[\"'(].*[\"')])?")
_IMAGE = re.compile(r"!\[(?:\\.|[^\]\\])*\]\(\S*(?: \"[^\"]*\")?\)|!\[\[[^\[\]]+\]\]")
_HIDDEN = re.compile(r"<!--(?:(?!<!--).)*?-->|<(script|style)\b(?:(?!<\1).)*?</\1>", re.DOTALL)
_FIRST_ROW = re.compile(r"<!-- row (\d{1,9}) -->")
_CONTENT = re.compile(r"[^\s|*_=~`>#\\-]")
_PROSE_END = re.compile(r"[.!?。！？；：]$")


class Block(Struct):
    kind: Literal["heading", "paragraph", "item", "table", "code", "svo"]
    sentences: list[Span]
    """Never empty."""
    title: str = ""
    """Of a heading, as plain text."""
    level: int = 0
    """Of a heading. Chapters that are only numbered lines lie below all of Markdown's levels."""
    article: str = ""
    """The number of the article that it opens."""
    header: Span | None = None
    """Of a table."""
    rows: tuple[int, ...] = ()
    """Of a table from a spreadsheet: the row of each sentence."""


def row_marker(number: int) -> str:
    """The line that, above a table, says which row of a spreadsheet its header is."""
    return f"<!-- row {number} -->"


class BlockReader:
    """Reads the blocks of one document, a page at a time."""

    def __init__(self, text: str) -> None:
        self._text = text
        self._statute = outline.is_statute(text)
        self._first_row: int | None = None

    def read(self, page: Span) -> Iterator[Block]:
        source = self._text[page.start : page.end]
        starts = list(accumulate((len(line) + 1 for line in source.split("\n")), initial=page.start))
        lines = [Span(start, after - 1) for start, after in pairwise(starts)]
        if _ONE_PARAGRAPH.fullmatch(source):
            yield from self._paragraphs([trimmed(self._text, *page)], listed=False)
            return
        tokens: list[Token] = []
        _parser().block.parse(source, _parser(), {}, tokens)
        depth = done = 0
        for token in tokens:
            depth += token.nesting if token.tag == "li" else 0
            if token.map and (token.type in ("heading_open", "paragraph_open") or not token.nesting):
                first, last = token.map
                if first >= done:
                    yield from self._unparsed(lines[done:first])
                    yield from self._leaf(token, lines[first:last], listed=depth > 0)
                    done = last
        yield from self._unparsed(lines[done:])

    def _unparsed(self, lines: list[Span]) -> Iterator[Block]:
        """The parser passes over blank lines, and over whatever is nested too deeply."""
        for line in lines:
            if line.start < line.end:
                yield from self._paragraphs([self._after(_MARKERS, line)], listed=True)

    def _leaf(self, token: Token, lines: list[Span], listed: bool) -> Iterator[Block]:
        if token.type == "hr":
            return
        if token.level:
            lines = [self._after(_MARKERS, lines[0]), *(self._after(_QUOTE_MARKS, line) for line in lines[1:])]
        else:
            lines = [trimmed(self._text, *line) for line in lines]
        if token.type == "heading_open":
            yield from self._heading(token, lines)
        elif token.type == "fence":
            closed = len(lines) > 1 and self._at(lines[-1]).startswith(token.markup)
            body = lines[1 : -1 if closed else None]
            yield from self._code(body, "svo" if token.info.lower().split()[:1] == ["svo"] else "code")
        elif token.type == "code_block" and not self._reads_as_prose(lines):
            yield from self._code(lines, "code")
        else:
            yield from self._text_lines(self._shown(lines) if token.type == "html_block" else lines, listed)

    def _heading(self, token: Token, lines: list[Span]) -> Iterator[Block]:
        if token.markup.startswith("#"):
            line = self._after(_HASHES, lines[0])
        else:  # A rule under several lines of a text file is a separator, and only the last could be a title.
            *above, line, _ = lines
            if above or not outline.is_title(self._at(line)):
                yield from self._text_lines([*above, line], listed=False)
                return
        words = self._at(line)
        opened = outline.article(words, self._statute)
        title = plain(words[opened.end() if opened else 0 :]) if len(words) <= 2 * LONGEST else words
        if width(title) > LONGEST or (opened and is_closed(title) and not title.isascii()):
            yield from self._paragraphs([line], listed=False)
        elif title or opened:
            title = re.sub(r" #+$", "", title)
            yield Block("heading", [line], title, int(token.tag[1]), opened["number"] if opened else "")

    def _code(self, lines: list[Span], kind: Literal["code", "svo"]) -> Iterator[Block]:
        written = [line for line in lines if line.start < line.end]
        if sentences := written if kind == "svo" else [part for line in written for part in self._whole(line)]:
            yield Block(kind, sentences)

    def _reads_as_prose(self, lines: list[Span]) -> bool:
        """Text files indent their paragraphs, which Markdown takes for code."""
        written = [self._at(line) for line in lines if line.start < line.end]
        ends = sum(bool(_PROSE_END.match(line[-1])) for line in written)
        return ends * 6 >= len(written) and not any(line.endswith(("{", "}", ");")) for line in written)

    def _shown(self, lines: list[Span]) -> list[Span]:
        """The lines of raw HTML without its comments, scripts and styles."""
        start, end = lines[0].start, lines[-1].end
        if marker := _FIRST_ROW.fullmatch(self._text, start, end):
            self._first_row = int(marker[1])
        edges = [start, *(edge for found in _HIDDEN.finditer(self._text, start, end) for edge in found.span()), end]
        shown = []
        for left, right in zip(edges[::2], edges[1::2], strict=True):
            for line in self._text[left:right].split("\n"):
                shown.append(trimmed(self._text, left, left + len(line)))
                left += len(line) + 1
        return shown

    def _text_lines(self, lines: list[Span], listed: bool) -> Iterator[Block]:
        for is_text, group in groupby(lines, lambda line: self._is_text(self._at(line))):
            if not is_text:
                continue
            run, done = list(group), 0
            for index in range(1, len(run)):
                if index > done and _TABLE_RULE.fullmatch(self._at(run[index])) and "|" in self._at(run[index - 1]):
                    end = next((i for i in range(index, len(run)) if "|" not in self._at(run[i])), len(run))
                    yield from self._paragraphs(run[done : index - 1], listed)
                    yield from self._table([run[index - 1], *run[index + 1 : end]])
                    done = end
            yield from self._paragraphs(run[done:], listed)

    @staticmethod
    def _is_text(line: str) -> bool:
        return bool(line) and not _LINK_DEFINITION.fullmatch(line)

    def _table(self, rows: list[Span]) -> Iterator[Block]:
        first, self._first_row = self._first_row, None
        parts = [(index, part) for index, row in enumerate(rows) if self._has_words(row) for part in self._whole(row)]
        if parts:
            numbers = () if first is None else tuple(first + index for index, _ in parts)
            header = parts[0][1] if parts[0][0] == 0 else None
            yield Block("table", [part for _, part in parts], header=header, rows=numbers)

    def _paragraphs(self, lines: Sequence[Span], listed: bool) -> Iterator[Block]:
        """One paragraph to Markdown may be many to a reader: a text file needs no blank lines between them."""
        texts = [self._at(line) for line in lines]
        first = 0
        for index, wrapped in enumerate([*wraps(texts), False] if len(lines) > 1 else [False] * len(lines)):
            if not wrapped or _stands_apart(texts[index], texts[index + 1]):
                yield from self._paragraph(Span(lines[first].start, lines[index].end), listed)
                first = index + 1

    def _paragraph(self, span: Span, listed: bool) -> Iterator[Block]:
        words = self._at(span)
        if (rank := outline.division_rank(words, self._statute)) is not None and not listed:
            yield Block("heading", [span], plain(words), _MARKDOWN_LEVELS + 1 + rank)
            return
        opened, item = outline.article(words, self._statute), outline.ITEM.match(words)
        number = opened or item
        start = span.start + (item.end() if item and item["bullet"] else 0)
        if _IMAGE.fullmatch(words):
            sentences = [span]
        else:  # The full stop of "Article 5." ends no sentence.
            sentences = split_sentences(self._text, span.start + (number.end() if number else 0), span.end)
            sentences[:1] = [Span(start, sentences[0].end if sentences else span.end)]
        if sentences := [sentence for sentence in sentences if self._has_words(sentence)]:
            kind: Literal["item", "paragraph"] = "item" if (listed or item) and not opened else "paragraph"
            yield Block(kind, sentences, article=opened["number"] if opened else "")

    def _whole(self, line: Span) -> list[Span]:
        """A row or a line of code as one sentence, unless it is too long to quote."""
        return [line] if width(self._at(line)) <= LONGEST else split_sentences(self._text, *line)

    def _has_words(self, span: Span) -> bool:
        words = self._at(span)
        return bool(_CONTENT.search(plain(words) if words.startswith(("<", "!", "[", "&")) else words))

    def _after(self, prefix: re.Pattern[str], line: Span) -> Span:
        found = prefix.match(self._text, *line)
        return trimmed(self._text, found.end() if found else line.start, line.end)

    def _at(self, span: Span) -> str:
        return self._text[span.start : span.end]


def _stands_apart(line: str, following: str) -> bool:
    return bool(_IMAGE.fullmatch(line) or _IMAGE.fullmatch(following)) or outline.starts_afresh(line, following)


@cache
def _parser() -> MarkdownIt:
    # Tables and link definitions are told line by line here. The parser would make three tokens of every cell,
    # and would swallow "[Note]: unpaid" as a link.
    return MarkdownIt("commonmark", {"maxNesting": _DEEPEST}).disable("reference")
