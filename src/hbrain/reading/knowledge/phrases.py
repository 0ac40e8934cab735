"""What the readers of a sentence's surface share: a cursor over its text and mentions."""

import re
from abc import ABC, abstractmethod

from hbrain.reading.knowledge.lines import STATED, Line, Mention, Thing
from hbrain.reading.knowledge.notes import BY_PHRASE, Notes
from hbrain.reading.knowledge.vocabulary import head_of, kind_of

_CLOSING = re.compile(r"(?: ?[\"”](?!\w)|[》」])?(?: ?[(（][^()（）]*[)）])*")
_QUOTE = re.compile(r"[\"“《「]? ?")
_LIFE = re.compile(r"[》」”\"]? ?[(（][^()（）]*[)）]")
_DASH = re.compile("[–—－~～-]")


class Cursor(ABC):
    """Reads on from a sentence's subject, for as long as the subject is still what is being spoken of."""

    def __init__(self, notes: Notes, line: Line, subject: Mention) -> None:
        self.notes, self.line, self.text = notes, line, line.text
        self.subject = subject.thing
        self.at = subject.end
        self._mentions = {mention.start: mention for mention in line.mentions}
        self.take(_CLOSING)

    @abstractmethod
    def read(self) -> None:
        """Note the relations that the phrases after the subject state."""

    def take(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        if found := pattern.match(self.text, self.at):
            self.at = found.end()
        return found

    def thing(self) -> Thing | None:
        """The thing that is mentioned here. The cursor moves past it, its quotes and its brackets."""
        quote = _QUOTE.match(self.text, self.at)
        mention = self._mentions.get(self.at) or self._mentions.get(quote.end() if quote else -1)
        if mention is None:
            return None
        self.at = mention.end
        self.take(_CLOSING)
        return mention.thing

    def classify(self, description: str, wording: str) -> None:
        """Note that the subject is a `description`."""
        if not self.subject.noun:
            self.subject.noun = head_of(description) or description.rpartition(" ")[2]
            self.subject.suggest(kind_of(description), STATED if self.subject.form == "name" else 1)
            self.notes.define(self.line, self.subject)
        if description.lower() in self.line.known.vague:
            return
        category = self.notes.glossary.get(description) or Thing(description, "term")
        if not category.evidence:
            category.suggest("Concept", STATED)
        self.notes.link(self.line, self.subject, "belongs_to", category, wording, BY_PHRASE)


def read_life_dates(notes: Notes, line: Line) -> None:
    """The dates in brackets after a person's name."""
    for person in line.mentions:
        aside = _LIFE.match(line.text, person.end) if person.thing.is_person else None
        if not aside:
            continue
        dates = [its for its in line.mentions if aside.start() < its.start < aside.end() and its.thing.type == "Time"]
        for date in dates if len(dates) < 3 and person == line.subject else ():
            before, after = line.text[aside.start() : date.start], line.text[date.end : aside.end()]
            has_died = bool(_DASH.search(before[-6:]) or re.search(r"\b(?:died|d\.)", before))
            is_born = bool(_DASH.search(after) or re.search(r"\b(?:born|b\.)", before)) and date == dates[0]
            if (has_died or is_born) and not re.search(r"\b(?:fl|r|reigned|c|ca|before|after)\b|约", before):
                event = ("died" if has_died else "born") + ("_on" if date.thing.name.count(" ") > 1 else "")
                notes.link(line, person.thing, "attribute", date.thing, line.known.wordings[event], BY_PHRASE)
