"""Relations from the chain of clauses that share a Chinese subject.

"X是一座教堂，位于Y，由Z设计" names its subject once. Each clause is read by its surface, and the reading stops at the
first clause that may have a subject of its own.
"""

import re
from functools import cache

from hbrain.language.lexicon import any_of, lexicon
from hbrain.language.script import simplified
from hbrain.reading.knowledge.lines import Thing
from hbrain.reading.knowledge.notes import BY_GUESS, BY_PHRASE
from hbrain.reading.knowledge.phrases import Cursor
from hbrain.reading.knowledge.vocabulary import Verb, head_of, kind_of, vocabulary

_PATTERNS = {name: re.compile(pattern) for name, pattern in lexicon(__file__, "clauses_zh").items()}
_CLAUSE = re.compile(r"(?:[(（][^()（）]*[)）]|《[^《》]*》|[^，,；;。])*")
_PAUSE = re.compile(r"[，,；;]\s*")
_WIDEST_DESCRIPTION = 12


@cache
def _verbs() -> re.Pattern[str]:
    return re.compile(f"(?P<verb>{any_of(vocabulary('zh').verbs)})[了过有]?")


class ChinesePhrases(Cursor):
    def read(self) -> None:
        if len(simple := simplified(self.text)) == len(self.text):
            self.text = simple
        self.take(_PAUSE)
        while self.at < len(self.text):
            clause = _CLAUSE.match(self.text, self.at)
            assert clause
            self._end = clause.end()
            if not self._clause():
                return
            self.at = self._end
            if not self.take(_PAUSE):
                return

    def _clause(self) -> bool:
        """Read one clause, and say whether the subject is still the same after it."""
        start, when = self.at, self._circumstances()
        if self.take(_PATTERNS["denial"]):
            return True
        for read in (self._measure, self._by_agent, self._verb, self._copula, self._post):
            at = self.at
            if read():
                return True
            self.at = at
        if when and (event := self.take(_PATTERNS["event"])) and self.at == self._end:
            self.notes.link(self.line, self.subject, "attribute", when, f"{event['verb']}于", BY_PHRASE)
            return True
        if self.line.known.patterns["also_called"].match(self.text, start) or _PATTERNS["going_on"].match(
            self.text, start
        ):
            return True
        return self.line.number == 0 and self.subject is self.notes.topic and self._bare_description(start)

    def _circumstances(self) -> Thing | None:
        """Pass over the adverbs and dates before a verb, and give the date."""
        when = None
        while True:
            self.take(_PATTERNS["adverbs"])
            start = self.at
            self.take(_PATTERNS["at_time"])
            thing = self.thing()
            if thing is None or thing.form != "value" or thing.type != "Time":
                self.at = start
                return when
            when = thing
            self.take(_PATTERNS["since"])

    def _measure(self) -> bool:
        """全长364公里"""
        found = self.take(_PATTERNS["measure"])
        amount = self.thing() if found else None
        if found and amount and amount.type == "Metric":
            self.notes.link(self.line, self.subject, "attribute", amount, found[0], BY_PHRASE)
        return amount is not None

    def _by_agent(self) -> bool:
        """由A、B设计"""
        agents = self._list() if self.take(_PATTERNS["by"]) else []
        self._circumstances()
        if agents and self.take(_PATTERNS["made_of"]):
            for part in agents:
                self.notes.link(
                    self.line, self.subject, "contains", part, self.line.known.wordings["includes"], BY_PHRASE
                )
            return True
        found = self.take(_verbs()) if agents else None
        verb = self.line.known.verb(found["verb"]) if found else None
        if not verb or not (self.at == self._end or _PATTERNS["phrase_end"].match(self.text, self.at)):
            return False
        for agent in agents:
            self.notes.state(self.line, agent, verb, self.subject, verb.phrases, BY_PHRASE)
        return True

    def _verb(self) -> bool:
        """位于Y"""
        found = self.take(_verbs())
        verb = self.line.known.verb(found["verb"]) if found else None
        if not found or not verb:
            return False
        things = self._list()
        is_whole = self.at == self._end or _PATTERNS["list_end"].match(self.text, self.at)
        if things and (
            is_whole
            or (
                verb.only
                and verb.object == "Location"
                and not _PATTERNS["beside"].search(self.text, self.at, self._end)
            )
        ):
            if verb.object is None and verb.only and things[0].form != "value":
                return False
            for thing in things:
                self.notes.state(self.line, self.subject, verb, thing, found[0], BY_PHRASE)
            return True
        return not _PATTERNS["copula"].fullmatch(found["verb"])

    def _copula(self) -> bool:
        """是由A开发的一款游戏, 是A的长子"""
        if not self.take(_PATTERNS["copula"]):
            return False
        if self.subject.matters and _PATTERNS["definition"].fullmatch(self.text, len(self.subject.name), self._end):
            self.notes.define(self.line, self.subject)
        start = self.at
        self.take(_PATTERNS["classifier"])
        inner = self.at
        if not self._by_agent():
            self.at = inner
            self._inner_verb()
        self.at = start
        owner = self.thing()
        if owner and owner.form == "name" and self._relative(owner):
            return True
        self._describe(start)
        return True

    def _inner_verb(self) -> None:
        found = self.take(_verbs())
        verb = self.line.known.verb(found["verb"]) if found else None
        if (
            verb
            and verb.only
            and verb.object
            and (things := self._list())
            and not _PATTERNS["beside"].search(self.text, self.at, self._end)
        ):
            self.notes.state(self.line, self.subject, verb, things[0], verb.phrases, BY_PHRASE)

    def _relative(self, owner: Thing) -> bool:
        """What the subject is to a named thing: its son, its capital, a part of it."""
        if _PATTERNS["part"].fullmatch(self.text, self.at, self._end):
            self.notes.link(self.line, self.subject, "part_of", owner, self.line.known.wordings["part"], BY_PHRASE)
            return True
        if found := _PATTERNS["kin"].fullmatch(self.text, self.at, self._end):
            self.notes.link(
                self.line,
                owner,
                "attribute",
                self.subject,
                self.line.known.wordings["column"].format(header=found["noun"]),
                BY_PHRASE,
            )
            return True
        return False

    def _post(self) -> bool:
        """曾任A校长"""
        found = self.take(_PATTERNS["holds_post"])
        employer = self.thing() if found else None
        if (
            employer
            and employer.type == "Agent"
            and not employer.is_person
            and kind_of(self.text[self.at : self._end]) == "person"
        ):
            self.notes.state(
                self.line,
                self.subject,
                Verb("belongs_to", "", "Agent"),
                employer,
                self.line.known.wordings["employed"],
                BY_GUESS,
            )
        return found is not None

    def _bare_description(self, start: int) -> bool:
        """An opening sentence may leave out 是: 杨群，香港演员。"""
        clause = self.text[start : self._end]
        if native := _PATTERNS["native"].fullmatch(clause):
            self.at = start
            place = self.thing()
            if place and place.type == "Location" and self.at == start + native.end("place"):
                self.subject.suggest("person", 5)
                self.notes.link(
                    self.line, self.subject, "attribute", place, self.line.known.wordings["from"], BY_PHRASE
                )
                return True
        if kind_of(clause) not in ("person", "Concept") or len(clause) > 2 * _WIDEST_DESCRIPTION:
            return False
        self._describe(start)
        return True

    def _describe(self, start: int) -> None:
        clause = re.sub(r"[(（][^()（）]*[)）]", "", self.text[start : self._end])
        described = _PATTERNS["description"].search(clause)
        nouns = self.line.known.patterns["joiner"].split(described["nouns"]) if described else []
        is_class = self.subject.form == "name" or self.subject is self.notes.topic
        for noun in nouns if is_class else ():
            is_noun = head_of(noun) or (self.line.number == 0 and len(nouns) == 1)
            if (
                is_noun
                and 1 < len(noun) <= _WIDEST_DESCRIPTION
                and noun.isalpha()
                and not _PATTERNS["no_class"].search(noun)
            ):
                self.classify(noun, self.line.known.wordings["is"])

    def _list(self) -> list[Thing]:
        things: list[Thing] = []
        end = self.at
        while thing := self._one():
            things.append(thing)
            end = self.at
            if not self.take(self.line.known.patterns["joiner"]):
                break
        self.at = end
        return things

    def _one(self) -> Thing | None:
        """A mention, or the last of several in a row: 日本岩手县 is a place in Japan, and 导演张伟 is a person."""
        start = self.at
        thing = self.thing()
        while thing and thing.form != "value" and (inner := self.thing()):
            if inner.form != "name":
                self.at = start
                return None
            thing = inner
        if thing is None or thing.type == "Location":
            later = next((its for its in self.line.mentions if self.at < its.start <= self.at + 8), None)
            if (
                later
                and later.thing.form == "name"
                and (gap := self.text[self.at : later.start]).isalpha()
                and kind_of(gap) == "person"
                and later.thing.is_person
            ):
                self.at = later.start
                return self.thing()
        return thing
