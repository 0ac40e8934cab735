"""Relations from the propositions that a sentence asserts."""

import re
from collections.abc import Iterator

from hbrain.domain.assertions import is_plain
from hbrain.domain.propositions import Action, Concept, Logic, Term
from hbrain.reading.knowledge.english_phrases import worded
from hbrain.reading.knowledge.lines import Line, Mention, Thing
from hbrain.reading.knowledge.notes import BY_GUESS, BY_PROPOSITION, Notes
from hbrain.reading.knowledge.subjects import is_called
from hbrain.reading.knowledge.terms import as_noun, phrase_of
from hbrain.reading.knowledge.vocabulary import AUXILIARIES, Verb, kind_of

_CIRCUMSTANCE = Verb("attribute", "", only=("Time", "Location"))
_MARKERS = ("in", "on", "at", "to", "from")
_AUXILIARY_BEFORE = re.compile(r"\b(is|was|are|were)(?: \w+)?$")
_PLANNED = re.compile(r"\b(?:to|will|would)(?: be)?$")
_CAUSES = {"en": "causes", "zh": "导致"}


def read_actions(notes: Notes, line: Line) -> None:
    if line.is_hedged and _is_hearsay(line):
        return
    parties = _Parties(notes, line)
    for proposition, standing, _ in line.claims:
        if standing != "asserted" or not is_plain(proposition):
            continue
        if isinstance(proposition, Logic):
            _cause(notes, line, proposition, parties)
        elif line.language == "en":
            _english_action(notes, line, proposition, parties)
        else:
            _chinese_action(notes, line, proposition, parties)


def _is_hearsay(line: Line) -> bool:
    """Whether the sentence has a hedge that its propositions do not account for."""
    return all(claim.standing == "asserted" for claim in line.claims) or line.language == "zh"


class _Parties:
    """The things that a sentence's concepts stand for."""

    def __init__(self, notes: Notes, line: Line) -> None:
        self._notes, self._line = notes, line

    def mention(self, term: Term | None) -> Mention | None:
        """Where the sentence names the whole of a concept."""
        if not isinstance(term, Concept) or term.written:
            return None
        if coded := self._coded(term):
            return coded
        text, span = self._line.text, phrase_of(self._line, term)
        for mention in self._line.mentions:
            written = text[mention.start : mention.end]
            if mention.thing.form == "term":
                if span == mention[:2] and not self._has_complement(mention):
                    return mention
            elif (
                written.endswith(term.core)
                or (term.core in written and (mention.thing.form == "value" or written.startswith(term.core)))
                or term.core.removeprefix("The ") == written
            ):
                return mention
        return None

    def _coded(self, concept: Concept) -> Mention | None:
        """The name in "the KX-17 scanner", where the noun only says what it is."""
        for mention in self._line.mentions:
            is_code = mention.thing.form == "name" and mention.thing.type == kind_of(concept.core) == "Object"
            if is_code and self._line.text[mention.end :].lstrip().startswith(concept.core):
                return mention._replace(end=self._line.text.index(concept.core, mention.end) + len(concept.core))
        return None

    def _has_complement(self, mention: Mention) -> bool:
        return self._line.text.startswith(" of ", mention.end) and mention.thing.type != "Issue"

    def thing(self, term: Term | None) -> Thing | None:
        if not isinstance(term, Concept):
            return None
        subject, mention = self._line.subject, self.mention(term)
        if subject and subject.end > subject.start:
            said = self._line.text[subject.start : subject.end]
            is_pronoun = (term.written or term.core).lower() == said.lower()
            if is_pronoun or (
                subject.thing.form == "name" and is_called(subject.thing, term.core) and said.endswith(term.core)
            ):
                return subject.thing
        if term.written and self._line.language == "en" and term.written.lower() in ("he", "she"):
            meant = self._notes.glossary.get(term.core)
            return meant if meant and meant.is_person else None
        return mention.thing if mention else None


def _cause(notes: Notes, line: Line, logic: Logic, parties: _Parties) -> None:
    cause, effect = (parties.thing(as_noun(line, side)) for side in (logic.antecedent, logic.consequent))
    verb = line.known.verb(_CAUSES[line.language])
    if logic.kind == "cause" and cause and effect and verb:
        said = line.known.verb(logic.connector) or verb
        wording = worded(said, logic.written, "", False) if line.language == "en" else said.phrases
        notes.state(line, cause, verb, effect, verb.phrases if said.turned else wording, BY_PROPOSITION)


def _english_action(notes: Notes, line: Line, action: Action, parties: _Parties) -> None:
    subject, object = parties.thing(action.subject), parties.thing(action.object)
    written, passive = (action.written or action.verb).lower(), action.voice == "passive"
    before = [text[-24:] for text in line.text.split(f" {written}")[:-1]]
    found = next(filter(None, map(_AUXILIARY_BEFORE.search, before)), None) if passive else None
    auxiliary = found[1] if found else written if written in AUXILIARIES else ""
    if any(map(_PLANNED.search, before)) or not (subject or object):
        return
    if subject and object and not (action.verb == "be" and subject.form == "name" and object.type == "Time"):
        verb = line.known.verb(f"{written} by") if passive else None
        if verb:
            notes.state(line, object, verb, subject, worded(verb, written, auxiliary, False), BY_PROPOSITION)
        elif (verb := line.known.verb(written)) and not verb.phrases.startswith("was "):
            notes.state(line, subject, verb, object, worded(verb, written, auxiliary, passive), BY_PROPOSITION)
    if about := object if passive else subject:
        _english_complements(notes, line, action, about, auxiliary, parties)


def _english_complements(
    notes: Notes, line: Line, action: Action, about: Thing, auxiliary: str, parties: _Parties
) -> None:
    """What a verb states through a preposition: "depends on", "was founded in"."""
    written, passive = (action.written or action.verb).lower(), action.voice == "passive"
    if action.verb == "be" and isinstance(action.object, Concept):
        written = action.object.core  # "is responsible for"
    elif action.object is not None and not passive:
        return
    for marker, thing in _complements(line, action, parties, written):
        verb = line.known.verb(f"{written} {marker}")
        if verb and (passive or action.verb == "be") == (verb.phrases.partition(" ")[0] in AUXILIARIES):
            notes.state(line, about, verb, thing, worded(verb, written, auxiliary, False), BY_PROPOSITION)
        elif (
            marker in _MARKERS
            and about.form == "name"
            and written.endswith("ed")
            and (auxiliary or not passive)
            and f"{written} {marker}" in line.text
        ):
            notes.state(line, about, _CIRCUMSTANCE, thing, f"{auxiliary} {written} {marker}".strip(), BY_GUESS)


def _complements(line: Line, action: Action, parties: _Parties, written: str) -> Iterator[tuple[str, Thing]]:
    """The complements that follow the verb closely, or open the sentence. A distant one may belong to a noun."""
    verb = line.text.find(written)
    for complement in action.complements:
        mention = parties.mention(complement.concept)
        if mention is None:
            continue
        between = line.text[verb + len(written) : mention.start]
        is_near = mention.start > verb and len(re.findall(r"\b[a-z]{4,}", between)) < 2
        if is_near or (mention.start < 6 and mention.thing.form == "value"):
            yield complement.marker, mention.thing


def _chinese_action(notes: Notes, line: Line, action: Action, parties: _Parties) -> None:
    """The Chinese parse is trusted only where the text has subject, verb and object in that order, in one clause."""
    verb = line.known.verb(action.verb)
    subject, object = parties.mention(action.subject), parties.mention(action.object)
    if not (verb and subject and object) or action.voice == "passive":
        return
    between, after = line.text[subject.end : object.start], line.text[object.end : object.end + 1]
    if (
        action.verb in between
        and not re.search("[，；]", between)
        and after in "，。；、和及》（("
        and line.text[subject.end] != "的"
    ):
        notes.state(line, subject.thing, verb, object.thing, verb.phrases, BY_PROPOSITION)
