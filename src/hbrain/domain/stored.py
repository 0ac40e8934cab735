"""A passage as the store gives it back: with its text, its document's particulars and its reading."""

from msgspec import Struct

from hbrain.domain.reading import Reading
from hbrain.domain.results import Citation
from hbrain.domain.source import Passage

ORDINAL_BITS = 24
"""A passage's address is its document's serial number, followed by this many bits for its place in the document."""


class StoredPassage(Struct, frozen=True):
    address: int
    document: str
    title: str
    layout: Passage
    text: str
    lead: str
    """The text of `layout.lead`."""
    reading: Reading

    @property
    def ordinal(self) -> int:
        return self.address & ((1 << ORDINAL_BITS) - 1)

    @property
    def section(self) -> tuple[str, ...]:
        """The section path, without a first heading that only repeats the title."""
        path = self.layout.section
        return path[1:] if path[:1] == (self.title,) else path

    @property
    def heading(self) -> str:
        """The title and the section path: what the passage is about, where its own words do not say."""
        return " ".join(part for part in (self.title, *self.section) if part)

    @property
    def label(self) -> str:
        """A short name for the passage, as a step of a path."""
        return " › ".join((self.title or self.document, *self.section[-1:]))

    def sentence(self, number: int) -> str:
        start, end = self.layout.sentences[number]
        return self.text[start - self.layout.start : end - self.layout.start]

    def sentences(self) -> list[str]:
        return [self.sentence(number) for number in range(len(self.layout.sentences))]

    def cite(self, first: int | None = None, last: int | None = None) -> Citation:
        """A citation of one sentence, of a run of sentences, or with no argument of the whole passage."""
        layout = self.layout
        first, last = (0, -1) if first is None else (first, first if last is None else last)
        start, end = layout.sentences[first].start, layout.sentences[last].end
        return Citation(
            document=self.document,
            title=self.title,
            section=" › ".join(self.section),
            page=layout.page,
            start=start,
            end=end,
            quote=self.text[start - layout.start : end - layout.start],
            slide=layout.page if layout.slide else None,
            row=layout.rows[first] if layout.rows else None,
            last_row=layout.rows[last] if layout.rows else None,
        )
