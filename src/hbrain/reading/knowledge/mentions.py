"""Find a document's things, and every place where it mentions them."""

from collections.abc import Iterable, Sequence

from hbrain.reading.knowledge import introductions
from hbrain.reading.knowledge.lines import Line, Mention
from hbrain.reading.knowledge.notes import Notes
from hbrain.reading.knowledge.proper_names import spots
from hbrain.reading.knowledge.terms import terms


def find_mentions(notes: Notes, lines: Sequence[Line]) -> None:
    """Fill the glossary, and each line's `mentions`."""
    for line in lines:
        introductions.read_definitions(notes, line)
        line.mentions = _apart([*line.mentions, *_titles(notes, line)])
        _spot(notes, line)
    for term, matters in terms(lines).items():
        if thing := notes.glossary.enter(term, "term"):
            thing.matters |= matters
    for line in lines:
        if any(sign in line.text for sign in "(（") or line.known.patterns["also_called"].search(line.text):
            _match(notes, line)
            introductions.read_aliases(notes, line)
            introductions.read_short_names(notes, line)
    named = dict.fromkeys(thing for line in lines for _, _, thing in line.mentions if thing.form == "name")
    introductions.resolve_short_forms(notes, list(named))
    for line in lines:
        _match(notes, line)


def _titles(notes: Notes, line: Line) -> Iterable[Mention]:
    """A title is one name wherever it stands whole, however much it looks like a clause."""
    topic = notes.topic
    start = line.text.find(topic.name) if topic and " " in topic.name else -1
    if topic and start >= 0 and not line.text[start + len(topic.name) :][:2].strip().istitle():
        yield Mention(start, start + len(topic.name), topic)


def _spot(notes: Notes, line: Line) -> None:
    taken = {at for mention in line.mentions for at in range(mention.start, mention.end)}
    for start, end, form, evidence in spots(line):
        same = next((its.thing for its in line.mentions if its[:2] == (start, end)), None)
        is_free = taken.isdisjoint(range(start, end))
        thing = same or (notes.glossary.enter(line.text[start:end], form) if is_free else None)
        if thing is None:
            continue
        for kind, weight in evidence:
            thing.suggest(kind, weight)
        thing.matters |= form == "name" and bool(thing.evidence)
        if is_free:
            taken.update(range(start, end))
            line.mentions.append(Mention(start, end, thing))


def _match(notes: Notes, line: Line) -> None:
    """Add the known names that the line holds, and give each mention the thing that its name now means."""
    spotted = [
        its
        if its.thing.form == "value"
        else its._replace(thing=notes.glossary.get(line.text[its.start : its.end]) or its.thing)
        for its in line.mentions
    ]
    line.mentions = _apart([*spotted, *notes.glossary.matches(line)])


def _apart(mentions: list[Mention]) -> list[Mention]:
    """The leftmost and longest of those that overlap."""
    kept: list[Mention] = []
    for mention in sorted(mentions, key=lambda its: (its.start, -its.end)):
        if not kept or mention.start >= kept[-1].end:
            kept.append(mention)
    return kept
