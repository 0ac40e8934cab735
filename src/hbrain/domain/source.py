"""The source layer: a document's Markdown, and the spans that everything else points into."""

from typing import Literal, NamedTuple

from msgspec import Struct

PassageKind = Literal["prose", "table", "code", "svo"]


class Span(NamedTuple):
    """Character offsets into a document's stored Markdown."""

    start: int
    end: int


class Converted(Struct, frozen=True):
    """A file or text as Markdown."""

    markdown: str
    title: str = ""
    """The title that the content itself gives, if it gives one."""
    pages: tuple[int, ...] = ()
    """The offset at which each page begins. Empty for formats without pages."""
    date: str = ""
    """The day that the content says it was written, as YYYY-MM-DD, if it says so."""
    warnings: tuple[str, ...] = ()
    """What could not be read, a line each, for the user to see."""
    slides: bool = False
    """Whether the pages are slides."""


class Passage(Struct, frozen=True):
    """The unit that search ranks: a run of whole sentences within one section and one page."""

    start: int
    end: int
    sentences: tuple[Span, ...]
    """Never empty. A table row, a line of code and a line of SVO notation each count as a sentence."""
    section: tuple[str, ...] = ()
    """The headings above it, outermost first, then its article number if it has one."""
    page: int | None = None
    kind: PassageKind = "prose"
    lead: Span | None = None
    """The table header or list lead-in that it needs to be understood, where that lies before it."""
    article: str = ""
    """The number of the article that it is part of, as written."""
    rows: tuple[int, ...] = ()
    """In a spreadsheet, the row number of each sentence."""
    slide: bool = False
    """Whether its page is a slide."""

    @property
    def row(self) -> int | None:
        """In a spreadsheet, the number of its first row."""
        return self.rows[0] if self.rows else None
