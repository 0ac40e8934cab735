"""Three levels of evidence within a token budget: a short document whole, a long one's passages, else a summary."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Literal

from hbrain.documents import split_passages
from hbrain.domain.results import Citation, RelatedEntity, SearchResult
from hbrain.domain.source import Converted
from hbrain.language.sentences import plain
from hbrain.providers.llm import count_tokens

WHOLE_UNDER = 5000
"""A document of fewer characters is given whole."""
MOST_PASSAGES = 10
"""Of one longer document."""

_TOKENS_A_LABEL = 5
_ROW = re.compile(r"^\|(?![ |:-]*$).*", re.MULTILINE)

Level = Literal["document", "passages", "summary"]


@dataclass(frozen=True)
class Exhibit:
    """One document's evidence, or one entity's."""

    level: Level
    title: str
    sentences: tuple[Citation, ...]
    """What an answer may cite. For a summary, the sentences that it rests on."""
    summary: str = ""

    @property
    def document(self) -> str:
        return self.sentences[0].document

    @property
    def tokens(self) -> int:
        context = {self.title, self.summary, *(sentence.section for sentence in self.sentences)}
        return sum(
            count_tokens(text) + _TOKENS_A_LABEL for text in (*context, *(plain(s.quote) for s in self.sentences))
        )


def gather(
    hits: Sequence[Citation], entities: Iterable[RelatedEntity], text_of: Callable[[str], str], budget: int
) -> list[Exhibit]:
    """The best hits' sentences come first, so that a short document's other parts never crowd a hit out.

    `text_of` gives a document's Markdown, or an empty string if it is gone.
    """
    text_of = cache(text_of)
    exhibits = _passages([hit for hit in hits if _stands(hit, text_of)], text_of, budget)
    room = budget - sum(exhibit.tokens for exhibit in exhibits.values())
    for document, exhibit in exhibits.items():
        if len(text := text_of(document)) < WHOLE_UNDER:
            whole = _whole(exhibit, text)
            if (more := whole.tokens - exhibit.tokens) <= room:
                exhibits[document], room = whole, room - more
    return [*exhibits.values(), *_summaries(entities, set(exhibits), text_of, room)]


def placed(sentence: Citation, hits: Sequence[Citation], search: Callable[[str], SearchResult]) -> Citation:
    """With its page, slide or row. The text does not show those, so a sentence outside the hits is searched for."""

    def around(passages: Iterable[Citation]) -> Citation | None:
        return next((p for p in passages if p.document == sentence.document and _overlap(p, sentence)), None)

    if sentence.place or not any(hit.place for hit in hits if hit.document == sentence.document):
        return sentence
    if not (passage := around(hits) or around(search(f"{sentence.title} {sentence.quote}").evidence)):
        return sentence
    first, last = passage.row, passage.last_row
    if first and last and len(rows := _ROW.findall(passage.quote)) == last - first + 1 and sentence.quote in rows:
        first = last = first + len(_ROW.findall(passage.quote, 0, sentence.start - passage.start))
    return sentence.model_copy(update={"page": passage.page, "slide": passage.slide, "row": first, "last_row": last})


def _stands(found: Citation, text_of: Callable[[str], str]) -> bool:
    """A document that was edited or forgotten since the search no longer has the words that were found."""
    return text_of(found.document)[found.start : found.end] == found.quote


def _passages(hits: Sequence[Citation], text_of: Callable[[str], str], room: int) -> dict[str, Exhibit]:
    exhibits: dict[str, Exhibit] = {}
    taken: dict[str, int] = {}
    for hit in hits:
        before = exhibits.get(hit.document)
        held = before.sentences if before else ()
        new = [s for s in _sentences(hit, text_of(hit.document)) if not any(_overlap(s, other) for other in held)]
        while new and taken.get(hit.document, 0) < MOST_PASSAGES:
            grown = Exhibit("passages", hit.title or hit.document, tuple(sorted([*held, *new], key=lambda s: s.start)))
            if (more := grown.tokens - (before.tokens if before else 0)) <= room:
                exhibits[hit.document], room = grown, room - more
                taken[hit.document] = taken.get(hit.document, 0) + 1
                break
            new = [] if exhibits else new[:-1]  # the best hit is shortened, rather than left out
    return exhibits


def _whole(exhibit: Exhibit, text: str) -> Exhibit:
    everything = exhibit.sentences[0].model_copy(update={"start": 0, "end": len(text), "quote": text, "section": ""})
    others = [s for s in _sentences(everything, text) if not any(_overlap(s, hit) for hit in exhibit.sentences)]
    return Exhibit("document", exhibit.title, tuple(sorted([*exhibit.sentences, *others], key=lambda s: s.start)))


def _summaries(
    entities: Iterable[RelatedEntity], given: set[str], text_of: Callable[[str], str], room: int
) -> Iterator[Exhibit]:
    """A document that is given at first hand suppresses every summary's claim on it."""
    for entity in entities:
        sources = tuple(source for source in entity.sources if source.document not in given)
        exhibit = Exhibit("summary", entity.name, sources, entity.summary)
        if sources and exhibit.tokens <= room and all(_stands(source, text_of) for source in entity.sources):
            room -= exhibit.tokens
            yield exhibit


def _sentences(span: Citation, text: str) -> Iterator[Citation]:
    """The sentences of a span, not yet `placed`, after the header row if the span begins inside a table."""
    table = _table_start(text, span.start)
    header_end = text.find("\n", text.find("\n", table) + 1) + 1 if table < span.start else table
    header = text[table : min(header_end, span.start)]
    for passage in split_passages(Converted(header + span.quote)):
        path = passage.section[1:] if passage.section[:1] == (span.title,) else passage.section
        for start, end in passage.sentences:
            shift = table if start < len(header) else span.start - len(header)
            yield Citation(
                document=span.document,
                title=span.title,
                section=span.section or " › ".join(path),
                page=None,
                start=start + shift,
                end=end + shift,
                quote=text[start + shift : end + shift],
            )


def _table_start(text: str, offset: int) -> int:
    while (
        offset and text.startswith("|", offset) and text.startswith("|", above := text.rfind("\n", 0, offset - 1) + 1)
    ):
        offset = above
    return offset


def _overlap(a: Citation, b: Citation) -> bool:
    return a.start < b.end and b.start < a.end
