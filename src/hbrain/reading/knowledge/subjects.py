"""What each sentence is about: the name that it opens with, or the thing that its pronoun stands for."""

import re

from hbrain.reading.knowledge.lines import ROLE, Line, Mention, Thing
from hbrain.reading.knowledge.notes import Notes
from hbrain.reading.knowledge.vocabulary import head_of, kind_of, type_of

_OPENING = re.compile(r"(?:(?:The|An?|the|Dr\.|Mrs?\.|Ms\.|Prof\.|Sir|Dame) )?[\"“《「]? ?")
_SCENE = re.compile(
    r"(?:In|On|From|Since|After|During|As of|By|Today|Currently|Later)\b[^,]{0,40}(?:, \d{4})?, "
    r"|[^，]{0,12}[年月日后]，|[本上下今去][周月年]|目前|[^，的]{0,10}(?:总监|经理|主任|主管|护士|工程师|总裁|董事长)"
)


class Subjects:
    """Follows a document's sentences in order."""

    def __init__(self, notes: Notes) -> None:
        self._notes = notes
        self._latest = notes.topic

    def of(self, line: Line) -> Mention | None:
        notes = self._notes
        latest = self._latest if line.number else notes.topic
        scene = _SCENE.match(line.text)
        for at in (0, scene.end()) if scene else (0,):
            if subject := _referred(notes, line, at, latest) or _named(line, at):
                self._latest = subject.thing
                return subject
        self._latest = latest
        is_dropped = line.language == "zh" and latest is notes.topic  # Chinese omits a subject that has not changed
        return Mention(0, 0, latest) if latest and is_dropped else None


def _named(line: Line, at: int) -> Mention | None:
    opening = _OPENING.match(line.text, at)
    mention = line.mention_at(at) or (line.mention_at(opening.end()) if opening else None)
    return mention if mention and mention.thing.form != "value" else None


def _referred(notes: Notes, line: Line, at: int, latest: Thing | None) -> Mention | None:
    patterns = line.known.patterns
    candidates = [thing for thing in (latest, notes.topic) if thing and thing.form == "name"]
    if found := patterns["person_pronoun"].match(line.text, at):
        if latest and latest is notes.topic and not latest.noun:
            latest.suggest("person", ROLE)
        meant = [thing for thing in candidates if thing.is_person]
    elif found := patterns["thing_pronoun"].match(line.text, at):
        meant = [thing for thing in candidates[:1] if not thing.is_person and thing is latest]
    elif (
        (found := patterns["itself"].match(line.text, at))
        and notes.document
        and found["noun"].lower() in line.known.selves
    ):
        meant = [notes.document]
    elif found := patterns["definite"].match(line.text, at):
        meant = [thing for thing in candidates if is_called(thing, found["noun"])]
    else:
        return None
    return Mention(*found.span(), meant[0]) if meant else None


def is_called(thing: Thing, noun: str) -> bool:
    """Whether "the <noun>" can stand for a thing."""
    if noun in (thing.noun, head_of(thing.name)):
        return True
    kind = kind_of(noun)
    if not noun.isascii():
        return noun in thing.noun or thing.name.endswith(noun) or (kind is not None and type_of(kind) == thing.type)
    return noun in ("film", "movie") and thing.noun in ("film", "movie", "drama", "comedy", "documentary", "thriller")
