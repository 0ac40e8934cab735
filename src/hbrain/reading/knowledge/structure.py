"""Relations that a document's layout states: headings, cited works, images, lists and tables."""

import re
from collections.abc import Sequence
from functools import lru_cache
from itertools import groupby, takewhile, zip_longest
from typing import NamedTuple

from hbrain.language import names
from hbrain.language.lexicon import lexicon
from hbrain.language.script import language_of, width
from hbrain.language.sentences import plain
from hbrain.language.wording import cells, shortened
from hbrain.reading.knowledge.lines import HEAD, ROLE, STATED, Line, Thing
from hbrain.reading.knowledge.notes import BY_PHRASE, BY_STRUCTURE, Notes
from hbrain.reading.knowledge.vocabulary import Kind, kind_of, vocabulary

_IMAGE = re.compile(r"!\[(?P<caption>(?:\\.|[^\[\]\\])*+)\]\([^()]*\)")
_FILE_NAME = re.compile(r"(?i)(?:image|img|picture|figure|photo|screenshot)?[\W\d_]*|\S*\.(?:png|jpe?g|gif|svg|webp)")
_HEADING_NUMBER = re.compile(lexicon(names.__file__, "names")["numbering"])
_WIDEST_NAME = 48
_SURELY_A_WORK = 0.8
_NARROWEST_CAPTION, _WIDEST_CAPTION = 16, 120


class _Column(NamedTuple):
    kind: Kind | None
    wording: str
    holds_names: bool
    holds_owners: bool


def read_sections(notes: Notes, lines: Sequence[Line]) -> None:
    """A work describes what its headings name, and mentions the works that it cites."""
    document = notes.document
    if document is None:
        return
    for headings, section in groupby(lines, _headings):
        opening = next(section)
        thing = notes.glossary.get(_HEADING_NUMBER.sub("", headings[-1])) if headings else None
        if thing and thing.matters:
            notes.link(opening, document, "describes", thing, opening.known.wordings["describes"], BY_STRUCTURE)
    for line in lines:
        for _, _, thing in line.mentions:
            if thing.form == "name" and thing.type == "Document" and thing.confidence >= _SURELY_A_WORK:
                notes.link(line, document, "mentions", thing, line.known.wordings["cites"], BY_STRUCTURE)


def _headings(line: Line) -> list[str]:
    return [heading for heading in line.source.section if heading != line.source.layout.article]


def read_images(notes: Notes, lines: Sequence[Line]) -> None:
    """An image goes by its caption. So does a figure of which only the caption is left, as when a PDF draws it."""
    for line, below in zip_longest(lines, lines[1:]):
        captions = [plain(image["caption"]) for image in _IMAGE.finditer(line.raw)]
        if not captions and line.known.patterns["figure"].match(line.text):
            captions = [line.text]
        elif below and "![" not in below.raw and below.known.patterns["figure"].match(below.text):
            continue
        for caption in captions:
            if not _FILE_NAME.fullmatch(caption):
                _note_image(notes, line, shortened(caption.rstrip(".。"), _WIDEST_CAPTION))


def _note_image(notes: Notes, line: Line, caption: str) -> None:
    wordings, number = line.known.wordings, line.known.patterns["figure"].match(caption)
    words = caption[number.end() :] if number else caption
    is_a_name = width(words) < _NARROWEST_CAPTION or notes.glossary.get(words)  # it must not become what it shows
    picture = Thing(wordings["picture"].format(caption=caption) if is_a_name and not number else caption, "name")
    picture.suggest("Image", STATED)
    notes.define(line, picture)
    if number and not is_a_name:
        notes.alias(line, picture, words)
    for start, end, thing in line.mentions:
        if thing.matters and line.text[start:end] in words:
            notes.link(line, picture, "describes", thing, wordings["shows"], BY_PHRASE)
    if notes.document:
        notes.link(line, notes.document, "contains", picture, wordings["contains"], BY_STRUCTURE)


def read_lists(notes: Notes, lines: Sequence[Line]) -> None:
    """The short items of a list are the objects of its lead-in: "The kit includes:"."""
    for place, lead in enumerate(lines):
        if not lead.text.endswith((":", "：")) or lead.subject is None or lead.is_hedged:
            continue
        said = lead.known.patterns["lead_in"].fullmatch(lead.text, lead.subject.end)
        verb = lead.known.verb(said["verb"]) if said else None
        if not said or not verb:
            continue
        following = (lines[at] for at in range(place + 1, len(lines)))
        for item in takewhile(lambda line: line.is_item and not line.text.endswith((":", "：")), following):
            name = re.sub(r"^(?:an?|the) |[,;.；。，]$", "", item.text, flags=re.IGNORECASE)
            is_phrase = width(name) <= _WIDEST_NAME and not re.search("[,:，：、]|其他", name)
            if is_phrase and (thing := notes.glossary.enter(name, "term")):
                thing.matters = lead.subject.thing.matters = True
                notes.state(item, lead.subject.thing, verb, thing, said["verb"], BY_PHRASE)


def read_table(notes: Notes, rows: Sequence[Line]) -> None:
    """A row is about its first named cell, and each column whose header says what it holds gives it an attribute."""
    lead = rows[0].source.lead
    headers = cells(lead.partition("\n")[0] if lead else rows[0].raw)
    columns = [_column(header) for header in headers]
    for row in rows if lead else rows[1:]:
        filled = list(zip(columns, cells(row.raw), strict=False))
        first = next((place for place, (_, cell) in enumerate(filled[:2]) if _is_name(cell)), None)
        if first is None:
            continue
        others = [(column, _cell_thing(notes, column, cell)) for column, cell in filled[first + 1 :] if column.kind]
        is_known = columns[first].holds_names or any(thing for _, thing in others)
        if not is_known or not (subject := _cell_thing(notes, *filled[first])):
            continue
        notes.define(row, subject)
        for column, thing in others:
            if thing and column.holds_owners:
                notes.link(row, thing, "responsible_for", subject, column.wording, BY_STRUCTURE)
            elif thing:
                notes.link(row, subject, "attribute", thing, column.wording, BY_STRUCTURE)


@lru_cache(maxsize=1 << 10)
def _column(header: str) -> _Column:
    known = vocabulary(language_of(header))
    if known.patterns["owners"].fullmatch(header):
        return _Column("Agent", known.wordings["responsible"], holds_names=True, holds_owners=True)
    bare = re.sub(r"\s*[(（].*|(?i: name)$|(?<=.)名称$", "", header)
    is_name = bool(known.patterns["names"].fullmatch(bare))
    kind = "person" if bare == "姓名" else None if is_name else kind_of(bare)
    wording = known.wordings["column"].format(header=header.lower() if header.istitle() else header)
    return _Column(kind, wording, holds_names=is_name or kind is not None, holds_owners=False)


def _is_name(cell: str) -> bool:
    return 1 < width(cell) <= _WIDEST_NAME and cell[0].isalpha() and not re.search("[,，。;；:：]", cell)


def _cell_thing(notes: Notes, column: _Column, cell: str) -> Thing | None:
    kind = column.kind
    if kind in ("Metric", "Time") and not _is_name(cell):
        has_unit = not re.fullmatch(r"[\d.,\s-]+", cell) or kind == "Time"
        is_short = width(cell) <= _WIDEST_NAME and any(map(str.isalnum, cell))
        thing = notes.glossary.enter(cell, "value") if is_short and has_unit else None
    else:
        thing = notes.glossary.enter(cell, "name") if _is_name(cell) else None
    if thing:
        thing.suggest(kind, HEAD)
        thing.suggest(kind_of(cell) if thing.form == "name" else None, ROLE)
    return thing
