"""The statements of a passage."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from hbrain.domain.assertions import is_plain
from hbrain.domain.propositions import Action, Concept
from hbrain.domain.stored import StoredPassage
from hbrain.language.lexicon import any_of
from hbrain.language.quantities import levelled
from hbrain.language.script import Language, language_of
from hbrain.language.sentences import plain
from hbrain.recall.claims.clauses import Clause, clauses, words_in
from hbrain.recall.claims.topics import Topics, heading_words
from hbrain.recall.claims.values import Value, values
from hbrain.recall.claims.wording import LEXICONS, REGIONS, Wording, listed, wording, words_of

_LONGEST_SENTENCE = 600
_ASKING = re.compile(r"[?？]\W*$")
_NUMBERING = re.compile(r"^(?:[-*+] |\(?[0-9]{1,3}[.)、] ?(?![0-9])|[(（]\w{1,3}[)）]|第\w{1,7}条\s)")
_NEGATED = {"may": "must_not", "should": "must_not", "must": "need_not", "must_not": "may", "need_not": "must"}
_RELATIVE = re.compile(r"\b(?:who|which|that|whose|with)\b|的\w")


def _patterns(name: str) -> dict[Language, list[re.Pattern[str]]]:
    return {
        language: [
            re.compile(pattern.replace("{name}", own["name"]).replace("{role}", any_of(listed(own["roles"]))))
            for pattern in own[name]
        ]
        for language, words in LEXICONS.items()
        for own in [words["patterns"]]
    }


_HOLDERS, _PLACES = _patterns("holders"), _patterns("places")
_DEICTIC = {language: re.compile(words["patterns"]["deictic"]) for language, words in LEXICONS.items()}
_PRONOUNS = frozenset(word for words in LEXICONS.values() for word in listed(words["pronouns"]))


class Statement(NamedTuple):
    sentence: int
    words: frozenset[str]
    """What it is about: everything but its gates and values."""
    denied: bool
    modal: str
    """A modality, or `cannot`. It holds the negation, if there is one."""
    signs: dict[str, int]
    marks: set[str]
    values: list[Value]
    holder: str
    """The name in a place that only one can fill: the owner, the capital, the birthplace."""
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
        found = list(clauses(self._level, self._language, self._propositions))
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
        resolved = isinstance(subject, Concept) and (
            subject.written or subject.core.lower() not in self._level[: clause.span.end] or clause.span.start
        )
        if resolved:
            words |= words_in(subject) - {word for value in self._values for word in words_of(value.written)}
        denied, modal = self._gates(clause, own, piece, words)
        held = [
            value._replace(attributive=True) if value.amount and span != clause.span else value
            for span in sorted((clause.span, *clause.settings))
            for value in self._values
            if span.start <= value.start < span.end
        ]
        topic = self._topics.of(subject, self._number, vague=self._is_vague(clause, piece))
        holder = "" if denied or "shared" in marks else self._holder(clause)
        return Statement(self._number, frozenset(words), denied, modal, own.signs, marks, held, holder, topic, clause)

    def _gates(self, clause: Clause, own: Wording, piece: str, words: set[str]) -> tuple[bool, str]:
        """The lexicon finds them. The parse tells a negator in a relative clause, and reads one-character modals."""
        negators, modal = own.negators, own.modal
        parsed = clause.actions[0] if clause.actions else None
        affirmed = parsed is not None and all(_is_affirmed(action) for action in clause.actions)
        if negators > 1 or (negators and affirmed and _RELATIVE.search(piece)):
            words.add("not")
            negators = int(not affirmed and not modal.endswith("not"))
        if parsed and not modal and self._language == "zh" and parsed.modality in ("must", "may", "should"):
            modal = parsed.modality
        if negators and modal:
            return False, _NEGATED.get(modal, "may")
        return bool(negators), modal

    def _is_vague(self, clause: Clause, piece: str) -> bool:
        subject = clause.subject
        if _DEICTIC[self._language].search(piece):
            return True
        if not isinstance(subject, Concept):
            return len(words_of(piece)) < 6 or bool(clause.settings) or not clause.actions
        return subject.core.lower() in _PRONOUNS or not (subject.modifiers or subject.role == "entity")

    def _holder(self, clause: Clause) -> str:
        start, end = clause.span
        text = self._text[start:end].replace("：", ":")
        for patterns in (_HOLDERS, _PLACES):
            for pattern in patterns[self._language]:
                if (found := pattern.search(text)) and self._level[start + found.start("holder")] != " ":
                    holder = found["holder"].rstrip(".")
                    return "" if patterns is _PLACES and words_of(holder) in REGIONS else holder
        return ""


def _is_affirmed(action: Action) -> bool:
    return is_plain(action) or (action.polarity == 1 and action.modality is not None)
