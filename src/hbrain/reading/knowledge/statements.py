"""What somebody says or believes is a Statement of theirs, and no fact."""

import re

from hbrain.domain.assertions import is_plain
from hbrain.domain.propositions import Action, Concept, Logic
from hbrain.language.gate_words import gate_words
from hbrain.language.script import width
from hbrain.reading.knowledge.lines import DESCRIBED, ROLE, Line, Thing
from hbrain.reading.knowledge.notes import BY_PROPOSITION, Notes

_CONTENT = re.compile(r"(?: that |[，：:]|(?<=[^ -~]))[\"“「]?(?P<content>[^;；。]+?)[.。]?[\"”」]?[.。]?$")
_NARROWEST, _WIDEST = 12, 160


def read_statements(notes: Notes, line: Line) -> None:
    speaker = line.subject
    if speaker is None or speaker.start == speaker.end:
        return
    connectors = gate_words(line.language).connector
    for action, standing, _ in line.claims:
        if standing != "asserted" or not is_plain(action) or not isinstance(action, Action):
            continue
        is_evidence = bool(line.known.patterns["showing"].fullmatch(action.verb))
        is_report = action.verb in connectors["speech"] or action.verb in connectors["cognition"]
        if (
            not (is_evidence or is_report)
            or not isinstance(action.subject, Concept)
            or not isinstance(action.object, Action | Logic)
        ):
            continue
        verb = action.written or action.verb
        at = line.text.find(verb, speaker.end, speaker.end + 1 + len(verb))
        said = _CONTENT.match(line.text, at + len(verb)) if at >= 0 else None
        if said and _NARROWEST <= width(said["content"]) <= _WIDEST:
            _note(notes, line, speaker.thing, said, verb + (" that" if line.language == "en" else ""), is_evidence)
            return


def _note(notes: Notes, line: Line, speaker: Thing, said: re.Match[str], wording: str, is_evidence: bool) -> None:
    statement = Thing(said["content"], "term", matters=True)
    statement.suggest("Statement", DESCRIBED)
    if not is_evidence:
        speaker.suggest("Agent", ROLE)
    notes.link(line, speaker, "evidence_for" if is_evidence else "creates", statement, wording, BY_PROPOSITION)
    for start, _, thing in line.mentions:
        if start >= said.start("content") and thing.matters:
            notes.link(line, statement, "mentions", thing, "", BY_PROPOSITION)
