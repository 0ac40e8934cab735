"""What has been learnt from a document so far, and how that becomes its passages' readings."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from msgspec.structs import replace

from hbrain.domain.knowledge import Entity, Relation, RelationType
from hbrain.domain.reading import Reading
from hbrain.language.names import name_of
from hbrain.reading.knowledge.glossary import Glossary
from hbrain.reading.knowledge.lines import ROLE, Line, Thing
from hbrain.reading.knowledge.vocabulary import Verb

# How often each way of finding a relation is right, roughly, when both ends are.
BY_STRUCTURE, BY_PHRASE, BY_PROPOSITION, BY_GUESS = 1.0, 0.95, 0.85, 0.75

_IN_PASSING = 0.02
"""Off the confidence of a mention that no sentence is about, so that a summary quotes one that is."""
_LESSENING = ("reduces", "lowers", "降低", "减少")


class _Link(NamedTuple):
    line: Line
    source: Thing
    type: RelationType
    target: Thing
    wording: str
    confidence: float
    verb: Verb | None = None


@dataclass
class Notes:
    glossary: Glossary = field(default_factory=Glossary)
    document: Thing | None = None
    """The document itself, when it is a work with a title."""
    topic: Thing | None = None
    """What it is about, when its title or its opening names one thing."""
    _links: list[_Link] = field(default_factory=list)
    _definitions: dict[tuple[int, Thing], int] = field(default_factory=dict)
    _subjects: dict[tuple[int, Thing], int] = field(default_factory=dict)
    _aliases: dict[tuple[int, Thing], dict[str, str]] = field(default_factory=lambda: defaultdict(dict))

    def link(
        self, line: Line, source: Thing, type: RelationType, target: Thing, wording: str, confidence: float
    ) -> None:
        self._links.append(_Link(line, source, type, target, wording, confidence))

    def state(self, line: Line, subject: Thing, verb: Verb, object: Thing, wording: str, confidence: float) -> None:
        """Note the relation that a verb states, and what it shows of its parties' types."""
        if subject is object or (subject.form == "value" and subject.type == "Time"):
            return
        if object.form == "value" and object.type not in verb.only:
            return
        for thing, type in ((subject, verb.subject), (object, verb.object)):
            if thing.form == "name":
                thing.suggest(type, ROLE)
        source, target = (object, subject) if verb.turned else (subject, object)
        self._links.append(_Link(line, source, verb.relation, target, verb.turned or wording, confidence, verb))

    def define(self, line: Line, thing: Thing) -> None:
        thing.matters = True
        self._definitions.setdefault((line.passage, thing), line.number)

    def alias(self, line: Line, thing: Thing, name: str) -> None:
        """Note another name that holds beyond this document."""
        self.glossary.equate(name, thing)
        thing.matters = True
        if name_of(name) not in ("", name_of(thing.name)):
            self._aliases[line.passage, thing].setdefault(name_of(name), name)

    def written_into(self, readings: Sequence[Reading], lines: Sequence[Line]) -> list[Reading]:
        links = [link for link in map(_checked, self._links) if link]
        linked = {end for link in links for end in (link.source, link.target) if end.form != "value"}
        shown: list[dict[Thing, int]] = [{} for _ in readings]
        for line in lines:
            for start, end, thing in line.mentions:
                if thing.matters or thing in linked:
                    shown[line.passage].setdefault(thing, line.number)
                    self._note_spelling(line, thing, line.text[start:end])
                    if line.subject == (start, end, thing):
                        self._subjects.setdefault((line.passage, thing), line.number)
        relations: list[dict[tuple[Thing, Thing, RelationType, str], Relation]] = [{} for _ in readings]
        for line, source, type, target, wording, confidence, verb in links:
            for thing in (source, target):
                shown[line.passage].setdefault(thing, line.number)
            confidence = round(confidence * min(source.confidence, target.confidence), 2)
            relation = Relation(source.name, type, target.name, line.number, confidence, wording)
            sense = verb.phrases if verb and type == "creates" else ""  # to write and to direct are two facts
            relations[line.passage].setdefault((source, target, type, sense), relation)
        for (passage, thing), number in (self._subjects | self._definitions).items():
            shown[passage][thing] = number
        return [
            replace(reading, entities=self._entities(place, shown[place]), relations=tuple(relations[place].values()))
            for place, reading in enumerate(readings)
        ]

    def _note_spelling(self, line: Line, thing: Thing, written: str) -> None:
        if thing.form == "name" and written != thing.name and name_of(written) == name_of(thing.name):
            self._aliases[line.passage, thing].setdefault(written, written)

    def _entities(self, passage: int, shown: dict[Thing, int]) -> tuple[Entity, ...]:
        entities: dict[str, Entity] = {}
        for thing, number in shown.items():
            aliases = tuple(self._aliases.get((passage, thing), {}).values())
            defined = (passage, thing) in self._definitions
            doubt = 0 if defined or (passage, thing) in self._subjects else _IN_PASSING
            confidence = round(thing.confidence - doubt, 2)
            entity = Entity(thing.name, thing.type, number, confidence, aliases, defined=defined)
            entities.setdefault(thing.name, entity)
        return tuple(entities.values())


def _checked(link: _Link) -> _Link | None:
    """The link as the types of its ends allow it, now that all the evidence of those is in."""
    source, target, verb = link.source, link.target, link.verb
    if source.name == target.name:
        return None
    if verb is None:
        return link
    subject, object = (target, source) if verb.turned else (source, target)
    if not verb.telling and "term" in (source.form, target.form) and not (source.matters and target.matters):
        return None
    if not (_can_do(subject, verb) and _can_undergo(object, verb)):
        return None
    if link.type == "part_of" and verb.only and source.type != "Location":
        return link._replace(type="attribute")  # a firm is in a city, but no part of it
    if link.type == "affects" and target.type == "Issue" and verb.phrases in _LESSENING:
        return link._replace(type="mitigates")
    return link


def _can_do(subject: Thing, verb: Verb) -> bool:
    if verb.subject is None and verb.object == "Location":
        return not subject.is_person  # it was the book that was published in 1999, and not its author
    if verb.subject is None or subject.type == verb.subject:
        return True
    is_country = subject.type == "Location" and subject.form == "name" and verb.relation != "attribute"
    return verb.subject == "Agent" and (is_country or (verb.telling and subject.type == "Object"))


def _can_undergo(object: Thing, verb: Verb) -> bool:
    if verb.only:
        return object.type in verb.only
    if verb.relation == "creates":
        return not object.is_person and (verb.object != "Document" or object.type not in ("Agent", "Location"))
    is_about_acts = verb.relation in ("performs", "permits", "prohibits") and verb.telling
    return not (is_about_acts and object.type == "Agent")  # "allows developers to ..." allows no developer
