"""The statements of a passage."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from hbrain.domain.assertions import is_plain
from hbrain.domain.propositions import Concept, Logic, Proposition
from hbrain.domain.stored import StoredPassage
from hbrain.language.lexicon import any_of
from hbrain.language.quantities import levelled
from hbrain.language.script import Language, language_of
from hbrain.language.sentences import plain
from hbrain.language.words import ARTICLE
from hbrain.recall.claims.clauses import Clause, clauses, words_in
from hbrain.recall.claims.topics import Topics, heading_words
from hbrain.recall.claims.values import Value, values
from hbrain.recall.claims.wording import (
    LEXICONS,
    REGIONS,
    Wording,
    listed,
    patterns,
    wording,
    words_of,
)

_LONGEST_SENTENCE, _LEAST_TELLING = 600, 6
_ASKING = re.compile(r"[?？]\W*$")
_NUMBERING = re.compile(rf"^(?:[-*+] |\(?[0-9]{{1,3}}[.)、] ?(?![0-9])|[(（]\w{{1,3}}[)）]|{ARTICLE.pattern}\s)")
_NEGATED = {"may": "must_not", "should": "must_not", "must": "need_not", "must_not": "may", "need_not": "must"}


def _holder_patterns(name: str) -> dict[Language, list[re.Pattern[str]]]:
    return {
        language: [
            re.compile(pattern.replace("{name}", own["name"]).replace("{role}", any_of(listed(own["roles"]))))
            for pattern in own[name]
        ]
        for language, words in LEXICONS.items()
        for own in [words["patterns"]]
    }


_HOLDERS, _PLACES = map(_holder_patterns, ("holders", "places"))
_OFFICES = frozenset[str]().union(
    *(words_of(own["patterns"]["roles"] + own["patterns"]["holding"]) for own in LEXICONS.values())
)
"""Without one of these words, a clause is not worth matching against the patterns."""
_DEICTIC, _RELATIVE = map(patterns, ("deictic", "relative"))
_PART = re.compile(r"(?:(?:Part|Phase|Stage|Step|Season|Volume|Chapter|Section) )?[0-9]+")
_PRONOUNS = frozenset(word for words in LEXICONS.values() for word in listed(words["pronouns"]))


class Statement(NamedTuple):
    sentence: int
    words: frozenset[str]
    """What it is about: everything but its gates and values."""
    denied: bool
    modal: str
    """A modality, or `cannot`. It holds the negation, if there is one."""
    signs: dict[str, int]
    """Which end it takes of each scale of opposites."""
    marks: set[str]
    """The lexicon's classes of word that it holds, and `vague` if its subject leans on its surroundings."""
    values: list[Value]
    holder: str
    """The name in a place that only one can fill: the owner, the capital, the birthplace."""
    office: frozenset[str]
    """Its words without the holder's."""
    topic: frozenset[str]
    clause: Clause

    @property
    def negative(self) -> bool:
        return self.denied or self.modal in ("must_not", "need_not", "cannot")


def statements(passage: StoredPassage) -> Iterator[Statement]:
    if passage.layout.kind != "prose" or not passage.reading.sentences:
        return
    topics, lead = Topics(passage), heading_words(plain(passage.lead))
    for number, sentence in enumerate(passage.sentences()):
        if len(sentence) > _LONGEST_SENTENCE or _ASKING.search(sentence):
            continue
        text = _NUMBERING.sub("", plain(sentence))
        if text.endswith((":", "：")):  # what follows holds only under it
            lead = heading_words(text)
            continue
        for statement in _Sentence(passage, number, text, topics).statements():
            yield statement._replace(topic=statement.topic | lead) if lead else statement


class _Sentence:
    def __init__(self, passage: StoredPassage, number: int, text: str, topics: Topics) -> None:
        self._number, self._text, self._topics, self._language = number, text, topics, language_of(text)
        self._values, self._level = values(text, levelled(text))
        self._propositions = passage.reading.of(number).propositions

    def statements(self) -> list[Statement]:
        found = clauses(self._level, self._language, self._propositions)
        read = {span: wording(self._level[slice(*span)]) for one in found for span in (one.span, *one.settings)}
        if any("hedges" in one.marks for one in read.values()):
            return []
        return [
            statement
            for clause in found
            if clause is found[0] or words_in(clause.subject)
            if (statement := self._statement(clause, read[clause.span], [read[span] for span in clause.settings])).words
        ]

    def _statement(self, clause: Clause, own: Wording, settings: list[Wording]) -> Statement:
        piece, subject = self._level[slice(*clause.span)], clause.subject
        words, marks = set(own.words), set(own.marks)
        for setting in settings:
            words |= setting.words | {f"{word}{sign}" for word, sign in setting.signs.items()}
            words.update(["not"] * bool(setting.negators), [setting.modal] * bool(setting.modal))
            marks |= setting.marks - {"never"}
        if isinstance(subject, Concept) and (subject.written or subject.core.lower() not in piece):  # it is elsewhere
            words |= words_in(subject) - {word for value in self._values for word in words_of(value.written)}
        denied, modal = self._gates(clause, own, piece, words)
        held = [
            value._replace(attributive=True) if value.amount and span != clause.span else value
            for span in sorted((clause.span, *clause.settings))
            for value in self._values
            if span.start <= value.start < span.end
        ]
        if alone := [value for value in held if "sole" in wording(value.written).marks and len(held) == 1]:
            marks.add("sole")  # "by one person" is no amount to compare, if that person is named
        vague = self._is_vague(clause, own, piece)
        topic = self._topics.of(subject, self._number, vague=vague)
        may_hold = "sole" in marks or "scheduling" in marks or not words.isdisjoint(_OFFICES)
        holder = self._holder(clause) if may_hold and not denied and "shared" not in marks else ""
        office = words - (words_of(holder) - words_of(self._text.replace(holder, " "))) if holder else set()
        if vague or (isinstance(subject, Concept) and subject.written):
            marks.add("vague")
        return Statement(
            self._number,
            frozenset(words),
            denied,
            modal,
            own.signs,
            marks,
            [] if holder and alone else held,
            holder,
            frozenset(office),
            topic,
            clause,
        )

    def _gates(self, clause: Clause, own: Wording, piece: str, words: set[str]) -> tuple[bool, str]:
        """The lexicon finds them. The parse tells a negator in a relative clause, and reads one-character modals."""
        negators, modal = own.negators, own.modal
        parsed = clause.actions[0] if clause.actions else None
        links = (one for one in self._propositions if isinstance(one, Logic))
        affirmed = parsed is not None and all(map(_is_affirmed, clause.actions)) and all(map(_is_affirmed, links))
        if negators > 1 or (negators and affirmed and _RELATIVE[self._language].search(piece)):
            words.add("not")
            negators = int(not affirmed and not modal.endswith("not"))
        if parsed and not modal and self._language == "zh" and parsed.modality in ("must", "may", "should"):
            modal = parsed.modality
        if negators and modal:
            return False, _NEGATED.get(modal, "may")
        return bool(negators), modal

    def _is_vague(self, clause: Clause, own: Wording, piece: str) -> bool:
        """Whether its subject could be another thing in another place: "it", "the film", "part 2"."""
        subject = clause.subject
        if _DEICTIC[self._language].search(piece):
            return True
        if not isinstance(subject, Concept):
            return len(own.words) < _LEAST_TELLING or bool(clause.settings) or not clause.actions
        if subject.core.lower() in _PRONOUNS or _PART.fullmatch(subject.core):
            return True
        return not (subject.modifiers or subject.role == "entity")

    def _holder(self, clause: Clause) -> str:
        start, end = clause.span
        text = self._text[start:end].replace("：", ":")
        for kind in (_HOLDERS, _PLACES):
            for pattern in kind[self._language]:
                if (found := pattern.search(text)) and self._level[start + found.start("holder")] != " ":
                    holder = found["holder"].rstrip(".")
                    return "" if kind is _PLACES and words_of(holder) in REGIONS else holder
        return ""


def _is_affirmed(proposition: Proposition) -> bool:
    """Whether it has no negator, other than in a modal such as "must not"."""
    return is_plain(proposition) or (proposition.polarity == 1 and proposition.modality is not None)
