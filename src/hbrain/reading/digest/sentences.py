"""A document as a row of sentences, each with what its place says about it."""

import re
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import pairwise

from hbrain.domain.digest import Point, PointKind, StatementType
from hbrain.domain.source import Span
from hbrain.domain.stored import StoredPassage
from hbrain.language.script import language_of, width
from hbrain.language.sentences import plain
from hbrain.reading.digest.cues import Wording, cues

_MARKER = re.compile(r"(?:\[(?P<box>[ xX✓])\]|(?P<sign>[☐☑✅])|[(（]?\d{1,2}[)）、]|\d{1,2}\.(?!\d))\s*")
_BULLET = re.compile(r"(?:[-*+•·]|\d[.)]|(?P<box>\[ \]))\s*$")
_LABEL = re.compile(r"[*_]*(?P<label>[^:：*_]{2,24})[*_]*[:：][*_]*\s*(?=\S)")
_CLOSED = re.compile(r"[.!?。！？;；,，…][\"'”’)）」]*$")
_NUMBERED = re.compile(r"[*_]*(?:\d+\.\d|[^\W\d]{1,2}、)")
_WIDEST_HEADING = 45


class Sentence(Wording):
    def __init__(self, passage: StoredPassage, number: int) -> None:
        self.passage, self.number = passage, number
        layout = passage.layout
        start, end = layout.sentences[number]
        gap = passage.text[layout.sentences[number - 1].end - layout.start : start - layout.start] if number else "\n"
        marker, bullet = _MARKER.match(passage.sentence(number)), _BULLET.search(gap)
        self.span = Span(start + marker.end() if marker and start + marker.end() < end else start, end)
        box = (marker and (marker["box"] or marker["sign"])) or (bullet and bullet["box"])
        self.ticked = box not in (" ", "[ ]", "☐") if box else None
        """None if it has no box."""
        self.is_item = bool(marker or bullet) or layout.kind == "table"
        self.is_bullet = bullet is not None and not bullet[0][0].isdigit()
        self.opens_paragraph = self.is_item or "\n" in gap
        self.under: StatementType | None = None
        """What its heading or label announces."""
        self.following: Sentence | None = None
        """The next sentence of its paragraph."""
        self.is_reply = False
        """It follows a question in its paragraph."""
        self.progress = 0.0
        """How far into its document it stands, from 0 to 1."""
        text = plain(self.written(self.span))
        super().__init__(text, language_of(text))

    @property
    def is_closed(self) -> bool:
        return bool(_CLOSED.search(self.text[-4:]))

    @property
    def is_asked(self) -> bool:
        return self.text.rstrip("\"'”’」)）").endswith(("?", "？"))

    @property
    def is_heading(self) -> bool:
        """Whether it is a short line of its own, which Markdown need not know for a heading."""
        alone = self.opens_paragraph and not self.following and self.ticked is None
        return alone and width(self.text) <= _WIDEST_HEADING and not self.is_closed

    @cached_property
    def clauses(self) -> list[tuple[Span, Wording]]:
        start, end = self.span
        pauses = cues(self.language).pause.finditer(self.written(self.span))
        edges = [start, *(start + edge for pause in pauses for edge in pause.span()), end]
        spans = [Span(*pair) for pair in zip(edges[::2], edges[1::2], strict=True) if pair[0] < pair[1]]
        return [(span, Wording(plain(self.written(span)), self.language)) for span in spans]

    def written(self, span: Span) -> str:
        return self.passage.text[span.start - self.passage.layout.start : span.end - self.passage.layout.start]

    def point(self, kind: PointKind, weight: float, span: Span | None = None) -> Point:
        start, end = span or self.span
        end = start + len(self.written(Span(start, end)).rstrip(" ,;，；"))
        return Point(kind, self.number, start, end, round(weight, 1), done=bool(self.ticked))


def sentences_of(passages: Sequence[StoredPassage]) -> Iterator[Sentence]:
    """Those of the prose, and the rows of a table of tasks. A line that only announces what follows is left out."""
    section: tuple[str, ...] = ()
    under: StatementType | None = None
    for passage in passages:
        if passage.section != section:
            section = passage.section
            under = announced(section[-1]) if section else None
        is_table = passage.layout.kind == "table"
        if passage.layout.kind != "prose" and not (is_table and under):
            continue
        header = is_table and not passage.lead
        row = [Sentence(passage, number) for number in range(header, len(passage.layout.sentences))]
        for sentence, following in pairwise(row):
            sentence.following = None if following.opens_paragraph else following
            following.is_reply = sentence.is_asked and not following.opens_paragraph
        if len(row) > 1 and row[1].is_item and not row[0].text.endswith((":", "：")):
            row[0].is_item |= under is not None  # a passage starts after its first bullet
        listed = False
        for sentence in row:
            if sentence.is_heading and (not under or _is_set_off(sentence)) and not is_table:
                under, listed = None if sentence.is_bullet else announced(sentence.text), False
                if under:
                    continue
            elif sentence.opens_paragraph and listed and not sentence.is_item:
                under = None  # the prose after a list is no longer what the heading announced
            listed |= sentence.is_item
            sentence.under = _labelled(sentence) or under
            sentence.progress = sentence.span.start / passages[-1].layout.end
            yield sentence


def announced(heading: str) -> StatementType | None:
    return Wording(heading, language_of(heading)).announces() if width(heading) <= _WIDEST_HEADING else None


def _is_set_off(line: Sentence) -> bool:
    """Whether a line is surely the next heading, and not a terse entry under the last."""
    written = line.written(line.span)
    marked = written.endswith(("*", "_", ":", "：", "】")) or bool(_NUMBERED.match(written))
    return marked or (not line.is_item and width(written) < _WIDEST_HEADING / 3)


def _labelled(sentence: Sentence) -> StatementType | None:
    """What a label such as "Takeaway:" announces. The label is left out of the sentence."""
    label = _LABEL.match(sentence.written(sentence.span))
    if label and width(label["label"]) <= _WIDEST_HEADING / 2 and (kind := announced(label["label"])):
        sentence.span = Span(sentence.span.start + label.end(), sentence.span.end)
        sentence.is_item = True
        return kind
    return None
