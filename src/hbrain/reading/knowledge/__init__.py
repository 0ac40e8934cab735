"""Typed entities and relations, derived from a document's propositions, names and structure."""

from collections.abc import Sequence
from itertools import groupby

from hbrain.domain.reading import Reading
from hbrain.domain.stored import StoredPassage
from hbrain.reading.knowledge import structure
from hbrain.reading.knowledge.actions import read_actions
from hbrain.reading.knowledge.chinese_phrases import ChinesePhrases
from hbrain.reading.knowledge.english_phrases import EnglishPhrases, read_places
from hbrain.reading.knowledge.introductions import read_title
from hbrain.reading.knowledge.lines import Line, lines_of
from hbrain.reading.knowledge.mentions import find_mentions
from hbrain.reading.knowledge.notes import Notes
from hbrain.reading.knowledge.phrases import Cursor, read_life_dates
from hbrain.reading.knowledge.statements import read_statements
from hbrain.reading.knowledge.subjects import Subjects

_PHRASES: dict[str, type[Cursor]] = {"en": EnglishPhrases, "zh": ChinesePhrases}


def with_knowledge(passages: Sequence[StoredPassage], readings: list[Reading]) -> list[Reading]:
    """The readings of one document's passages, with their entities and relations."""
    lines = list(lines_of(passages, readings))
    if not lines:
        return readings
    notes = Notes()
    prose = [line for line in lines if line.source.layout.kind != "table"]
    read_title(notes, lines)
    for _, rows in groupby((line for line in lines if line.source.layout.kind == "table"), lambda line: line.passage):
        structure.read_table(notes, list(rows))
    find_mentions(notes, prose)
    subjects = Subjects(notes)
    for line in prose:
        line.subject = subjects.of(line)
        _read_sentence(notes, line)
    structure.read_lists(notes, prose)
    structure.read_images(notes, prose)
    structure.read_sections(notes, lines)
    return notes.written_into(readings, lines)


def _read_sentence(notes: Notes, line: Line) -> None:
    if line.subject and not line.is_hedged:
        _PHRASES[line.language](notes, line, line.subject).read()
    read_life_dates(notes, line)
    read_actions(notes, line)
    read_statements(notes, line)
    if line.language == "en":
        read_places(notes, line)
