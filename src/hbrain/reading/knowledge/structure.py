"""Relations that a document's layout states: headings, cited works, images, lists and tables."""

import re
from collections.abc import Sequence
from itertools import groupby, takewhile

from hbrain.language import names
from hbrain.language.lexicon import lexicon
from hbrain.language.script import language_of, width
from hbrain.language.sentences import plain
from hbrain.reading.knowledge.lines import HEAD, ROLE, STATED, Line, Thing
from hbrain.reading.knowledge.notes import BY_PHRASE, BY_STRUCTURE, Notes
from hbrain.reading.knowledge.vocabulary import Kind, kind_of, vocabulary

_IMAGE = re.compile(r"!\[(?P<caption>[^\[\]]{0,200})\]\([^()]*\)")
_FILE_NAME = re.compile(r"(?i)(?:image|img|picture|figure|photo|screenshot)?[\W\d_]*|\S*\.(?:png|jpe?g|gif|svg|webp)")
_CELL_BORDER = re.compile(r"(?<!\\)\|")
_HEADING_NUMBER = re.compile(lexicon(names.__file__, "names")["numbering"])
_WIDEST_NAME = 48


def read_sections(notes: Notes, lines: Sequence[Line]) -> None:
    """A work describes what its headings name, and mentions the works that it cites."""
    document = notes.document
    if document is None:
        return
    for _, section in groupby(
        lines, lambda line: [its for its in line.source.section if its != line.source.layout.article]
    ):
        opening = next(section)
        headings = [its for its in opening.source.section if its != opening.source.layout.article]
        thing = notes.glossary.get(_HEADING_NUMBER.sub("", headings[-1])) if headings else None
        if thing and thing.matters:
            notes.link(opening, document, "describes", thing, opening.known.wordings["describes"], BY_STRUCTURE)
    for line in lines:
        for _, _, thing in line.mentions:
            if thing.form == "name" and thing.type == "Document":
                notes.link(line, document, "mentions", thing, line.known.wordings["cites"], BY_STRUCTURE)


def read_images(notes: Notes, lines: Sequence[Line]) -> None:
    """An image goes by its own caption, or by the "Figure 1" line under it."""
    for line, below in zip(lines, [*lines[1:], None], strict=True):
        for image in _IMAGE.finditer(line.raw):
            captioned, caption = line, plain(image["caption"])
            if _FILE_NAME.fullmatch(caption):
                if not (below and below.known.patterns["figure"].match(below.text)):
                    continue
                captioned, caption = below, below.text.rstrip(".。")
            picture = Thing(caption, "name", matters=True)
            picture.suggest("Image", STATED)
            shown = [
                its.thing
                for its in captioned.mentions
                if its.thing.matters and captioned.text[its.start : its.end] in caption
            ]
            if any(thing.name.casefold() == caption.casefold() for thing in shown):
                picture.name = captioned.known.wordings["picture"].format(caption=caption)
            notes.define(captioned, picture)
            wordings = captioned.known.wordings
            for thing in shown:
                notes.link(captioned, picture, "describes", thing, wordings["shows"], BY_PHRASE)
            if notes.document:
                notes.link(captioned, notes.document, "contains", picture, wordings["contains"], BY_STRUCTURE)


def read_lists(notes: Notes, lines: Sequence[Line]) -> None:
    """The short items of a list are the objects of its lead-in: "The kit includes:"."""
    for place, lead in enumerate(lines):
        if not lead.text.endswith((":", "：")) or lead.subject is None or lead.is_hedged:
            continue
        said = lead.known.patterns["lead_in"].fullmatch(lead.text, lead.subject.end)
        verb = lead.known.verb(said["verb"]) if said else None
        if not said or not verb:
            continue
        for item in takewhile(lambda line: line.is_item, (lines[i] for i in range(place + 1, len(lines)))):
            name = re.sub(r"^(?:an?|the) |[,;.；。，]$", "", item.text, flags=re.IGNORECASE)
            is_phrase = width(name) <= _WIDEST_NAME and not re.search("[,:，：、]|其他", name)
            if is_phrase and (thing := notes.glossary.enter(name, "term")):
                thing.matters = lead.subject.thing.matters = True
                notes.state(item, lead.subject.thing, verb, thing, said["verb"], BY_PHRASE)


def read_table(notes: Notes, rows: Sequence[Line]) -> None:
    """A row is about its first named cell, and each column whose header says what it holds gives it an attribute."""
    lead = rows[0].source.lead
    headers = _cells(lead.partition("\n")[0] if lead else rows[0].raw)
    kinds = [_column_kind(header) for header in headers]
    for row in rows if lead else rows[1:]:
        cells = list(zip(headers, kinds, _cells(row.raw), strict=False))
        first = next((place for place, (_, _, cell) in enumerate(cells[:2]) if _is_name(cell)), None)
        subject = None if first is None else _cell_thing(notes, *cells[first])
        if first is None or subject is None:
            continue
        notes.define(row, subject)
        for header, kind, cell in cells[first + 1 :]:
            if cell and (thing := _cell_thing(notes, header, kind, cell) if kind else None):
                known = vocabulary(language_of(header))
                if known.patterns["owners"].fullmatch(header):
                    notes.link(row, thing, "responsible_for", subject, known.wordings["responsible"], BY_STRUCTURE)
                else:
                    wording = known.wordings["column"].format(header=header.lower() if header.istitle() else header)
                    notes.link(row, subject, "attribute", thing, wording, BY_STRUCTURE)


def _cells(row: str) -> list[str]:
    return [plain(cell) for cell in _CELL_BORDER.split(row.strip().strip("|"))]


def _column_kind(header: str) -> Kind | None:
    if vocabulary(language_of(header)).patterns["owners"].fullmatch(header):
        return "Agent"
    bare = re.sub(r"\s*[(（].*|(?i: name)$|名称$", "", header)
    return "person" if bare == "姓名" else None if bare.lower() == "name" else kind_of(bare)


def _is_name(cell: str) -> bool:
    return 1 < width(cell) <= _WIDEST_NAME and cell[0].isalpha() and not re.search("[,，。;；]", cell)


def _cell_thing(notes: Notes, header: str, kind: Kind | None, cell: str) -> Thing | None:
    if kind in ("Metric", "Time") and not _is_name(cell):
        has_unit = not re.fullmatch(r"[\d.,\s-]+", cell) or kind == "Time"
        is_short = width(cell) <= _WIDEST_NAME and any(map(str.isalnum, cell))
        thing = notes.glossary.enter(cell, "value") if is_short and has_unit else None
    else:
        thing = notes.glossary.enter(cell, "name") if _is_name(cell) else None
    if thing:
        thing.suggest(kind, HEAD)
        thing.suggest(kind_of(cell), ROLE)
    return thing
