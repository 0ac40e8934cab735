"""Find a document's things, and every place where it mentions them."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence

from hbrain.domain.propositions import Action, Concept, slots
from hbrain.language.script import han_count
from hbrain.reading.knowledge import introductions
from hbrain.reading.knowledge.lines import GUESSED, PARSED, Line, Mention, Thing
from hbrain.reading.knowledge.notes import Notes
from hbrain.reading.knowledge.proper_names import spots
from hbrain.reading.knowledge.terms import terms

_LOWER_CASE_WORD = re.compile(r"(?<![\w./@-])[a-z]{2,}(?![\w/@-]|\.\w)")
_TITLE_BEFORE = re.compile(r"\b(?:Dr|Prof|Mr|Ms)\.? $")


def find_mentions(notes: Notes, lines: Sequence[Line]) -> None:
    """Fill the glossary, and each line's `mentions`."""
    for line in lines:
        introductions.read_definitions(notes, line)
        line.mentions = _apart([*line.mentions, *_titles(notes, line)])
        _spot(notes, line)
        _liken_listed(line)
    _choose_names(lines)
    for term, matters in terms(lines).items():
        if thing := notes.glossary.enter(term, "term"):
            thing.matters |= matters
    for line in lines:
        if "(" in line.text or "（" in line.text or line.known.patterns["also_called"].search(line.text):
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
    is_long = topic and (" " in topic.name or han_count(topic.name) > 2)
    start = line.text.find(topic.name) if topic and is_long else -1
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
        for kind, weight in evidence if thing.form == form else ():
            thing.suggest(kind, weight)
        if title := _TITLE_BEFORE.search(line.text, max(0, start - 6), start):
            notes.alias(line, thing, title[0] + line.text[start:end])
        if is_free:
            taken.update(range(start, end))
            line.mentions.append(Mention(start, end, thing))


def _liken_listed(line: Line) -> None:
    """The names of a list are mostly of one type, which outvotes the parser's label for any one of them."""
    lists: list[list[Mention]] = []
    for name in sorted((its for its in line.mentions if its.thing.form == "name"), key=lambda its: its.start):
        if not (lists and line.known.patterns["joiner"].fullmatch(line.text, lists[-1][-1].end, name.start)):
            lists.append([])
        lists[-1].append(name)
    for names in (its for its in lists if len(its) > 2):
        types = Counter(its.thing.type for its in names if its.thing.evidence)
        for type, number in types.items():
            for name in names if number * 2 > len(names) else ():
                name.thing.suggest(type, PARSED + GUESSED)


def _choose_names(lines: Sequence[Line]) -> None:
    """A capital alone does not make a name matter. Its type must be known, or it must act or be acted on."""
    common = {word for line in lines if line.language == "en" for word in _LOWER_CASE_WORD.findall(line.text)}
    for line in lines:
        terms = (term for claim in line.claims for term in slots(claim.proposition))
        parties = {term.core for term in terms if isinstance(term, Concept) and term.role == "entity"}
        for _, _, thing in line.mentions:
            if thing.form == "name" and not thing.matters:
                thing.matters = _is_worth_keeping(thing, thing.name in parties, common)
            if thing.form == "name" and not thing.evidence and thing.name.istitle() and _acts(line, thing):
                thing.suggest("Agent", GUESSED)


def _acts(line: Line, thing: Thing) -> bool:
    actions = (claim.proposition for claim in line.claims if isinstance(claim.proposition, Action))
    return any(its.verb != "be" and getattr(its.subject, "core", "") == thing.name for its in actions)


def _is_worth_keeping(thing: Thing, is_party: bool, common: set[str]) -> bool:
    best = max((weight for _, weight in thing.evidence), default=0)
    if best <= PARSED and not thing.name.isupper() and common.issuperset(thing.name.lower().split()):
        return False  # everyday words in a heading's capitals
    if list(thing.evidence) == [("group", PARSED)] and " " not in thing.name:
        return is_party  # the parser's label for any word that it does not know
    return is_party or best > GUESSED or (best > 0 and " " in thing.name)


def _match(notes: Notes, line: Line) -> None:
    """Add the known names that the line holds, and give each mention the thing that its name now means."""
    spotted = [
        its
        if its.thing.form == "value"
        else its._replace(thing=notes.glossary.get(line.text[its.start : its.end]) or its.thing)
        for its in line.mentions
    ]
    parsed = [  # the parser may know a term's bounds better than the dictionary does
        Mention(*span, thing)
        for span in set(line.phrases.values())
        if span and line.language == "zh" and (thing := notes.glossary.get(line.text[slice(*span)]))
    ]
    line.mentions = _apart([*spotted, *notes.glossary.matches(line), *parsed])


def _apart(mentions: list[Mention]) -> list[Mention]:
    """The leftmost and longest of those that overlap."""
    kept: list[Mention] = []
    for mention in sorted(mentions, key=lambda its: (its.start, -its.end)):
        if not kept or mention.start >= kept[-1].end:
            kept.append(mention)
    return kept
