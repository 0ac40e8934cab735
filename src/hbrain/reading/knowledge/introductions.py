"""How a document introduces things: its title, its opening subject, its definitions and its other names."""

import re
from collections.abc import Iterator, Sequence
from functools import cache

from hbrain.language.names import name_of
from hbrain.language.script import HAN, Language, fold, han_count
from hbrain.language.words import STOP_WORDS
from hbrain.reading.knowledge.lines import DESCRIBED, GUESSED, STATED, Line, Mention, Thing
from hbrain.reading.knowledge.notes import BY_STRUCTURE, Notes
from hbrain.reading.knowledge.vocabulary import head_of, kind_of, singular, vocabulary

_QUALIFIER = re.compile(r"\s*[(（]([^()（）]*)[)）]$")
_ENGLISH_OPENING = re.compile(r"[\"“]? ?(?P<name>[^()]{2,90}?) ?[\"”]?(?= ?\(|, | or | (?:is|was|are|were) )")
_CHINESE_OPENING = re.compile(r"[《「“]?(?P<name>[^，。（(《》「」“”]{2,30}?)[》」”]?(?=[（(，]|是|为|位于)")
_ASIDE = re.compile(r"[》」”\"]? ?[(（]([^()（）]{1,200})[)）]")
_BARE_NAME = re.compile(r"(?:the )?[\"“]? ?([^\W\d][\w .&'’-]{1,60}?) ?[\"”]?")
_OTHER_NAME: dict[Language, str] = {
    "en": r" ?[\"“]? ?(?P<name>[A-Z](?:[\w.'’&]|- ?)*"
    r"(?: (?:(?:of|de|the|van|von|and|in) ){0,2}(?:d')?[A-Z\d](?:[\w.'’&]|- ?)*){0,6})[\"”]?",
    "zh": r"\s?[“「《\"]?\s?(?P<name>[A-Za-z][A-Za-z\d .'&-]{1,50}|[^\W_][\w·]{1,11}?)"
    r"[”」》\"]?(?=$|[，。；、,;）)（(或])",
}
_NEXT_NAME = re.compile(r"、|或|(?: ?\([^()]*\))?,? or(?: simply)?(?: the)?")
_GAP = re.compile(r"[》」”\"]?(?:[,，]? ?[(（][^()（）]*[)）])?[,，]? ?")
_OPENING_LINES = 30


def read_title(notes: Notes, lines: Sequence[Line]) -> None:
    """Decide whether the title names the document itself or the thing that it is about."""
    opening = lines[0]
    qualifier = _QUALIFIER.search(opening.source.title)
    title = opening.source.title[: qualifier.start()] if qualifier else opening.source.title
    subject = _opening_subject(opening, title)
    is_structured = bool(opening.source.layout.section)
    is_work = kind_of(title) == "Document" or any(line.source.layout.article for line in lines)
    is_heading = is_structured and opening.source.layout.section[0] == opening.source.title
    if subject and not (is_work and is_structured):
        if topic := _enter_topic(notes, title, qualifier[1] if qualifier else ""):
            start, end = subject
            notes.alias(opening, topic, opening.text[start:end])
            notes.define(opening, topic)
            opening.mentions.append(Mention(start, end, topic))
            topic.suggest("person" if opening.known.patterns["life"].match(opening.text, end) else None, DESCRIBED)
    elif is_heading and not is_work and any(title.lower() in line.text.lower() for line in lines[:_OPENING_LINES]):
        _enter_topic(notes, title, "")
    elif title and (is_work or is_heading):
        notes.document = notes.glossary.enter(title, "name")
        if notes.document:
            notes.document.suggest("Document", 2 * STATED)
            notes.define(opening, notes.document)


def _enter_topic(notes: Notes, title: str, qualifier: str) -> Thing | None:
    is_common = title.isascii() and title[1:].islower() and " " in title and kind_of(title) is not None
    topic = notes.topic = notes.glossary.enter(title, "term" if is_common else "name")
    if topic:
        topic.matters = True
        topic.suggest(kind_of(qualifier), GUESSED if kind_of(qualifier) == "Event" else STATED)
        topic.suggest(kind_of(title) if " " in title or han_count(title) > 3 else None, DESCRIBED - 1)
    return topic


def _opening_subject(line: Line, title: str) -> tuple[int, int] | None:
    """Where the first sentence names what the title does, in the same words or in fuller ones."""
    if not name_of(title):
        return None
    text = line.text
    start = fold(text[: len(title) + 6]).find(fold(title))
    if start >= 0 and text[:start].strip(' "“《「').lower() in ("", "the", "a", "an"):
        end = start + len(title)
        if line.language == "zh" or not re.match(r"\w| [A-Z]| (?:of|de|von) [A-Z]", text[end:]):
            return start, end
    found = (_CHINESE_OPENING if line.language == "zh" else _ENGLISH_OPENING).match(text)
    if not found:
        return None
    name = found["name"]
    if line.language == "zh":
        is_same = len(set(name) & set(title)) * 2 > len(set(title)) and "的" not in name
    else:
        ours, theirs = (set(re.findall(r"\w+", fold(its))) - STOP_WORDS for its in (name, title))
        is_name = not re.search(r"\b[a-z]{4,}", name) or name_of(name) == name_of(title)
        is_wider = not ours.issuperset(re.findall(r"\b[a-z]{4,}", title))  # "List of rivers in Norway"
        is_same = is_name and not is_wider and len(ours & theirs) * 2 >= min(len(theirs), len(ours)) > 0
    lead = re.match(r"(?:The|Sir|Dame|Dr\.) ", name)
    return (found.start("name") + (lead.end() if lead else 0), found.end("name")) if is_same else None


def read_definitions(notes: Notes, line: Line) -> None:
    """Terms that the sentence defines: "X means", "X是指"."""
    for pattern in line.known.definitions:
        found = pattern.search(line.text)
        if not found or fold(found["name"]) in line.known.breaks or found["name"].count(" ") > 4:
            continue
        name = found["name"]
        if line.language == "zh" and line.known.patterns["itself"].match(name):
            continue
        is_sentence_case = found.start("name") == 0 and name[1:].islower()
        if thing := notes.glossary.enter(name.lower() if is_sentence_case else name, "term"):
            thing.suggest(kind_of(line.text.rstrip("。.；;")) if line.language == "zh" else None, GUESSED)
            _note_definition(notes, line, thing)
            return


def _note_definition(notes: Notes, line: Line, thing: Thing) -> None:
    notes.define(line, thing)
    if notes.document:
        notes.link(line, notes.document, "defines", thing, line.known.wordings["defines"], BY_STRUCTURE)


def read_aliases(notes: Notes, line: Line) -> None:
    """Other names that the sentence gives to the things that it mentions."""
    taken = 0
    for mention in list(line.mentions):
        if mention.start < taken or mention.thing.form == "value":
            continue
        for start, end in _other_names(line, mention):
            taken = max(taken, end)
            name, thing = line.text[start:end].strip(" .,"), mention.thing
            other = notes.glossary.get(name)
            if other is not None and other in (notes.topic, notes.document) and other is not thing:
                continue
            if _is_local(name, thing):
                notes.glossary.equate(name, thing)
            else:
                notes.alias(line, thing, name)
            thing.matters = True
            thing.suggest(kind_of(name) if " " in name else None, GUESSED)


def read_short_names(notes: Notes, line: Line) -> None:
    """A term that stands for a whole list is defined by it: 企业、团体等组织（以下称用人单位）."""
    for found in _called(line.language).finditer(line.text):
        is_new = line.text.endswith(("(", "（"), 0, found.start()) and notes.glossary.get(found["name"]) is None
        if is_new and (thing := notes.glossary.enter(found["name"], "term")):
            thing.matters = True


def _other_names(line: Line, mention: Mention) -> Iterator[tuple[int, int]]:
    text, end = line.text, mention.end
    if aside := _ASIDE.match(text, end):
        bare = _BARE_NAME.fullmatch(text, *aside.span(1))
        called = [
            span for found in _called(line.language).finditer(text, *aside.span(1)) for span in _listed(line, found)
        ]
        if called and not _ends_list(line, mention):
            yield from called
        elif not called and bare and _is_same_name(text[mention.start : end], bare[1], aside[1]):
            yield bare.span(1)
        elif gloss := line.known.patterns["gloss"].search(text, *aside.span(1)):
            yield gloss.span("name")
    while (gap := _GAP.match(text, end)) and (found := _called(line.language).match(text, gap.end())):
        spans = list(_listed(line, found))
        yield from spans
        end = spans[-1][1]


def _ends_list(line: Line, mention: Mention) -> bool:
    return line.language == "zh" and line.text[mention.start - 1 : mention.start] in ("等", "、", "的", "和")


def _listed(line: Line, first: re.Match[str]) -> Iterator[tuple[int, int]]:
    found: re.Match[str] | None = first
    while found:
        yield found.span("name")
        joiner = _NEXT_NAME.match(line.text, found.end())
        found = re.compile(_OTHER_NAME[line.language]).match(line.text, joiner.end()) if joiner else None


@cache
def _called(language: Language) -> re.Pattern[str]:
    return re.compile(vocabulary(language).patterns["also_called"].pattern + _OTHER_NAME[language])


def _is_same_name(name: str, other: str, aside: str) -> bool:
    """Whether what stands alone in brackets after a name is its translation, its acronym or a quoted short form."""
    if bool(han_count(name)) != bool(han_count(other)):
        return bool(re.fullmatch(f"[{HAN}·]+", other)) or (other[0].isupper() and not han_count(other))
    if han_count(name):
        return False
    is_short_form = aside[-1] in '"”' and (other.partition(" ")[0] in name or kind_of(other) is not None)
    return is_short_form or _abbreviates(other, name) or _abbreviates(name, other)


def _abbreviates(short: str, full: str) -> bool:
    capitals = [letter for letter in short if letter.isupper()]
    letters = iter(full.upper())
    is_acronym = len(capitals) > 1 and " " not in short and " " in full
    return is_acronym and capitals[0] == full[0].upper() and all(letter in letters for letter in capitals)


def _is_local(name: str, thing: Thing) -> bool:
    """Whether a name is too common to mean the same thing in another document: "the Company", a bare surname."""
    folded = fold(name)
    if head_of(name) in (folded, singular(folded)) or folded in vocabulary("zh").vague:
        return True
    return " " not in name and not name.isupper() and folded in fold(thing.name).split()


def resolve_short_forms(notes: Notes, things: Sequence[Thing]) -> None:
    """A surname alone means the one person of that name, in this document only."""
    bearers: dict[str, list[Thing]] = {}
    for thing in things:
        parts = re.split("[ ·]", thing.name.partition(",")[0])
        if (
            len(parts) > 1
            and "of" not in parts
            and (thing.is_person or (thing is notes.topic and thing.type == "Agent"))
        ):
            for part in dict.fromkeys((parts[-1], parts[0])) if thing.is_person else parts[:1]:
                bearers.setdefault(part, []).append(thing)
    for part, its in bearers.items():
        meant = its[0] if len(its) == 1 else notes.topic if notes.topic in its else None
        other = notes.glossary.get(part)
        if meant is None or len(part) < 2 or (other is None and "·" not in meant.name):
            continue
        is_place = other is not None and other.type == "Location" and meant is not notes.topic
        if not is_place and (other is None or other not in (notes.topic, notes.document)):
            notes.glossary.equate(part, meant)
