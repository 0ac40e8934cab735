"""Relations from the chain of phrases that follows an English subject.

"X is a 1999 film directed by A and starring B and C" often defeats the parser, most of all when X is a title that
looks like a clause. Read from left to right it is unambiguous, and the reading stops at the first word out of place.
"""

import re
from itertools import pairwise

from hbrain.reading.knowledge.lines import DESCRIBED, Line, Mention, Thing
from hbrain.reading.knowledge.notes import BY_GUESS, BY_PHRASE, Notes
from hbrain.reading.knowledge.phrases import Cursor
from hbrain.reading.knowledge.vocabulary import AUXILIARIES, Verb, kind_of

_APPOSITION = re.compile(r",[^;]{2,120}?,?(?= (?:is|was|are|were) (?:an?|the) )")
_COPULA = re.compile(r",? (?P<verb>is|was|are|were) (?:also |now )?(?P<article>an?|the|one of the) ")
_WORD = re.compile(r" ?(?P<word>[^\W_][\w'’./&–]*(?:- ?[\w'’]+)*)(?P<comma>,(?= ))?")
_JOIN = re.compile(
    r" ?(?P<joined>(?:, )?(?:and|but) |, )?(?:(?:which|that|who) )?"
    r"(?P<auxiliary>(?:is|was|are|were|has been|had been) )?(?:(?:also|first|later|then|now|best|[a-z]+ly) )*"
)
_VERBS = re.compile(r"(?:[a-z-]+(?:ed|ten|lt)(?:,? and |, ))*")
_PHRASE = re.compile(r"[a-z-]+(?: [a-z]+){0,3}")
_PREPOSITION = re.compile(r" ?(?P<word>of|in|on|from|by|for|at|to) ?")
_DESCRIPTOR = re.compile(
    r" ?(?:the |an? |his |her |its )?(?:(?:\d{4}|[A-Z][a-z]+(?:an|ish|ese|ch)"
    r"|(?!(?:and|or|of|in|on|by|to|for|with|from|at|as|the|not|no)\b)[a-z-]+) ){0,4}?"
    r"(?P<noun>[a-z]+)(?: of)?(?= ?[\"“]? ?[A-Z])"
)
_ARTICLE = re.compile(r" ?(?:the |an? |Sir |Dr\. )?")
_ROLE_PLAYED = re.compile(r" as (?:the )?[A-Z][\w.]*(?: [A-Z][\w.]*)*")
_NOT_WHOLE = re.compile(r" ?['’]s?(?!\w)|-")
_NOUN_AFTER = re.compile(r" ([a-z]+)")
_COMMA = re.compile(r", ")
_LIST_END = re.compile(r",? (?:and|or) (?:the )?[A-Z]")
_CLASS = re.compile(r"(?:\S+ ){0,6}\S{3,}")
_YEAR = re.compile(r"\d{4}(?:[–-]\d+)? ")
_NOT_ENDS = frozenset({"and", "new", "first", "last", "only", "two", "three", "most", "one"})


class EnglishPhrases(Cursor):
    def read(self) -> None:
        self._last: Thing | None = None
        self._verb = ""
        start = self.at
        if not _COPULA.match(self.text, self.at) and self.line.number == 0:
            self.take(_APPOSITION)
        if not self._description():
            self.at = start
        while self._predicate() or self._preposition():
            pass

    def _description(self) -> bool:
        """ "is an American rock band", and a preposition that may follow it."""
        copula = self.take(_COPULA)
        nouns = self._nouns() if copula else []
        if not copula or not nouns:
            return False
        said, end = self.text[copula.start("verb") : self.at].rstrip(","), self.at
        following = _PREPOSITION.match(self.text, self.at)
        verb = self.line.known.verb(f"{nouns[-1].rpartition(' ')[2]} {following['word']}") if following else None
        is_relative = following is not None and following["word"] in ("of", "to")
        if copula["article"] in ("a", "an") and not (is_relative and (verb or not kind_of(nouns[-1]))):
            for noun in nouns:
                article = "an" if noun[0].lower() in "aeio" else "a"
                self.classify(
                    noun,
                    f"{copula['verb']} {copula['article'] if self.text.startswith(noun, copula.end()) else article}",
                )
        elif not self.subject.noun and kind_of(nouns[0]):
            self.subject.noun = nouns[0].rpartition(" ")[2]
            self.subject.suggest(kind_of(nouns[0]), 2 * DESCRIBED)
            self.notes.define(self.line, self.subject)
        if following:
            self.at = following.end()
            if not self._qualify(following["word"], verb, f"{said} {following['word']}"):
                self.at = end
        return True

    def _nouns(self) -> list[str]:
        """The noun phrases of "German actor, screenwriter and film director", without a leading year."""
        self.take(_YEAR)
        phrases: list[list[str]] = [[]]
        end = self.at
        while found := _WORD.match(self.text, self.at):
            word, words = found["word"].removesuffix("."), phrases[-1]
            is_complete = bool(words and kind_of(words[-1]) and words[-1].islower())
            is_verb = (
                word.islower()
                and word.endswith(("ed", "ing", "ten", "own", "ilt", "set", "eld", "ade", "ght", "born"))
                and not kind_of(word)
            )
            if (
                (word in self.line.known.breaks and word not in _NOT_ENDS)
                or (is_verb and words and self._governs(found))
                or (is_complete and word.endswith("ly") and not kind_of(word))
            ):
                break
            self.at = found.end()
            if word != "and" or (words and not is_complete):
                words.append(word.replace("- ", "-"))
                end = found.end("word")
                is_complete = bool(kind_of(word)) and word.islower()
            if is_complete and (word == "and" or found["comma"]):
                phrases.append([])
            elif found["comma"]:
                break
        self.at = end
        whole = [" ".join(words) for words in phrases if words and words[-1].islower() and words[-1] not in _NOT_ENDS]
        return [
            its for its in whole if _CLASS.fullmatch(its) and (its == whole[0] or kind_of(its) == kind_of(whole[0]))
        ]

    def _governs(self, word: re.Match[str]) -> bool:
        """Whether a participle opens a phrase of its own, unlike "animated" in "an American animated film"."""
        following = _NOUN_AFTER.match(self.text, word.end())
        return not following or following[1] in self.line.known.breaks or following[1].endswith("ly")

    def _qualify(self, preposition: str, verb: Verb | None, said: str) -> bool:
        """ "a village in Norway", "the son of Ada", "a novel by Ada"."""
        kind = self.subject.type
        if preposition == "by" and kind == "Document":
            verb = Verb("creates", "made", "Agent")
            return self._objects(verb, self.line.known.wordings["made"], passive=True)
        if verb is None and preposition in ("in", "on") and kind == "Location":
            return self._objects(Verb("part_of", "", object="Location", only=("Location",)), said)
        if verb is None and preposition == "from" and kind == "Agent":
            return self._objects(Verb("attribute", "", object="Location", only=("Location",)), said)
        return self._objects(verb or Verb("attribute", ""), said, confidence=BY_PHRASE if verb else BY_GUESS)

    def _predicate(self) -> bool:
        """ "and was written and directed by A", "starring B"."""
        start, join = self.at, self.take(_JOIN)
        verbs = self.take(_VERBS)
        phrase = _PHRASE.match(self.text, self.at)
        assert join and verbs
        # Straight after a name, "written by" would be about that name.
        is_about_subject = (
            self._last is None
            or self._last.form == "value"
            or (
                join["joined"]
                and not re.search("which|that|who", join[0])
                and (join["joined"] != ", " or self._last.type != self.subject.type)
            )
        )
        words = phrase[0].split() if phrase and is_about_subject else []
        for size in range(len(words), 0, -1):
            said = " ".join(words[:size])
            passive = words[size - 1] == "by" and not self.line.known.verb(said)
            verb = self.line.known.verb(said.removesuffix(" by") if passive else said)
            auxiliary = (join["auxiliary"] or "").strip()
            if verb and verb.phrases != "is" and (passive or self._agrees(verb, words[0], auxiliary)):
                self.at = (phrase.start() if phrase else 0) + len(said)
                others = [self.line.known.verb(its) for its in re.findall(r"[a-z-]+", verbs[0])] if passive else []
                if self._objects(verb, worded(verb, words[0], auxiliary, passive), passive=passive, others=others):
                    self._verb = words[0]
                    return True
        self.at = start
        return False

    def _agrees(self, verb: Verb, word: str, auxiliary: str) -> bool:
        """Whether the text has the verb in the voice of its entry: "directed A" is not "was directed"."""
        if verb.phrases.partition(" ")[0] in AUXILIARIES:
            return bool(auxiliary) or word.endswith(("ed", "n", "ld", "lt"))
        return not auxiliary or word.endswith("ing")

    def _preposition(self) -> bool:
        """A further phrase of the last verb: "was born on 3 May 1950 *in Oslo*"."""
        start, found = self.at, self.take(re.compile(r",? (?P<word>in|on|at|by) "))
        if found and self._verb and self._last and (self._last.form == "value" or found["word"] != "by"):
            passive = found["word"] == "by"
            verb = self.line.known.verb(self._verb if passive else f"{self._verb} {found['word']}")
            if verb and self._objects(verb, worded(verb, self._verb, "", passive), passive=passive):
                return True
        self.at = start
        return False

    def _objects(
        self,
        verb: Verb,
        wording: str,
        *,
        passive: bool = False,
        confidence: float = BY_PHRASE,
        others: list[Verb | None] | None = None,
    ) -> bool:
        things = self._list()
        for thing in things:
            subject, object = (thing, self.subject) if passive else (self.subject, thing)
            self.notes.state(self.line, subject, verb, object, wording, confidence)
            for other in filter(None, others or ()):
                self.notes.state(self.line, subject, other, object, other.phrases, confidence)
        self._last = things[-1] if things else self._last
        return bool(things)

    def _list(self) -> list[Thing]:
        things: list[Thing] = []
        end = self.at
        while thing := self._one():
            if things and (thing.form != things[0].form or self._opens_clause()):
                break
            if not (things and self._is_title(thing)):
                things.append(thing)
            self.take(_ROLE_PLAYED)
            self._enclosing_places(thing)
            end = self.at
            if not self.take(self.line.known.patterns["joiner"]):
                break
        self.at = end
        return things

    def _is_title(self, thing: Thing) -> bool:
        """Whether it only styles the person before it: "Odo III, Duke of Burgundy"."""
        style, of, _ = thing.name.partition(" of ")
        return bool(of) and style.lower() in self.line.known.styles

    def _opens_clause(self) -> bool:
        following = _NOUN_AFTER.match(self.text, self.at)
        return following is not None and (
            following[1] in AUXILIARIES or following[1] in ("has", "had") or following[1].endswith("ed")
        )

    def _one(self) -> Thing | None:
        """A mention that is a whole noun phrase, perhaps after a description: "the British novelist Ada Voss"."""
        start = self.at
        for lead in (_ARTICLE, _DESCRIPTOR):
            self.at = start
            found = self.take(lead)
            if (
                found
                and lead is _DESCRIPTOR
                and (
                    not kind_of(found["noun"])
                    or (
                        found[0].endswith(" of")
                        and found["noun"] not in ("city", "town", "state", "village", "province")
                    )
                )
            ):
                continue
            thing = self.thing() if found else None
            following = _NOUN_AFTER.match(self.text, self.at)
            is_modifier = following is not None and (kind_of(following[1]) or following[1] in self.line.known.vague)
            if (
                thing
                and not is_modifier
                and not _NOT_WHOLE.match(self.text, self.at)
                and not re.match(r" [A-Z]", self.text[self.at : self.at + 2])
            ):
                return thing
        return None

    def _enclosing_places(self, place: Thing) -> None:
        """Pass over the rest of "Paradise, Nevada", which is one place and no list."""
        while place.type == "Location":
            start = self.at
            outer = self.thing() if self.take(_COMMA) else None
            if outer is None or outer.form != "name" or outer.type != "Location":
                self.at = start
                return
            place = outer


def worded(verb: Verb, written: str, auxiliary: str, passive: bool) -> str:
    """The verb as it reads between its subject and object, in the text's tense where the text shows one."""
    first, _, rest = verb.phrases.partition(" ")
    if first in AUXILIARIES:
        return f"{auxiliary} {rest}".strip() if auxiliary in AUXILIARIES else verb.phrases
    is_finite = (
        written.endswith("ed") and auxiliary not in ("is", "are")
        if passive
        else not written.endswith(("ing", "en", "wn", "ung"))
    )
    return f"{written} {rest}".strip() if is_finite and written else verb.phrases


def read_places(notes: Notes, line: Line) -> None:
    """ "Paradise, Nevada": a place, and the place that it lies in."""
    runs: list[list[Mention]] = []
    for place in line.mentions:
        if place.thing.form == "name" and place.thing.type == "Location":
            if not (runs and line.text[runs[-1][-1].end : place.start] == ", "):
                runs.append([])
            runs[-1].append(place)
    for run in runs:
        if len(run) < 4 and not _LIST_END.match(line.text, run[-1].end):
            for inner, outer in pairwise(run):
                notes.link(line, inner.thing, "part_of", outer.thing, line.known.wordings["inside"], BY_PHRASE)
