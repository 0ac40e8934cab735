"""The topics, concepts, people, projects and resources of a summary. What it leaves out gives no node."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import islice

from hbrain.domain.digest import Named, NameType, Point
from hbrain.domain.knowledge import Entity, EntityType
from hbrain.domain.propositions import Action, Concept, nested, slots
from hbrain.domain.source import Span
from hbrain.domain.stored import StoredPassage
from hbrain.language.script import language_of, width
from hbrain.language.sentences import plain
from hbrain.language.words import STOP_WORDS
from hbrain.language.zh.dictionary import word_class
from hbrain.reading.digest.cues import Wording, cues
from hbrain.reading.digest.sentences import Sentence, announced
from hbrain.reading.digest.statements import Found
from hbrain.reading.digest.summary import room

_TYPES: dict[EntityType, NameType] = {
    "Agent": "Person",
    "Document": "Resource",
    "Image": "Resource",
    "Object": "Concept",
    "Concept": "Concept",
    "Event": "Concept",
    "Activity": "Concept",
    "Issue": "Concept",
}
_MOST_NODES, _MOST_NAMES, _FEWEST_NAMES = 35, 16, 3
_SHORT, _TEXT_FOR_A_NAME = 2000, 600
_BOLD_LINE = re.compile(r"\*\*([^*\n]{2,60})\*\*$", re.MULTILINE)
_GOES_ON = re.compile(r"(?!s\b)[a-z0-9]")
_NAME_WIDTH = range(3, 46)
_NUMBERING = re.compile(r"^(?:[\d.]+\s|[\d.]+(?=[^\x00-\x7f])|\S{1,3}、|第\S{1,4}[章节编]\s*)\s*")


def named_in(passages: Sequence[StoredPassage], summary: Sequence[Found]) -> dict[int, list[Named]]:
    """By the place of the point that first has each name. The first point opens with the document's own topic."""
    statements = sum(point.kind != "Gist" for _, point in summary)
    whole = "\n".join(passage.text for passage in passages).lower()
    wanted = max(2 * len(summary) + 2, len(whole) // _TEXT_FOR_A_NAME)
    most = min(wanted, room(passages, _MOST_NAMES), room(passages, _MOST_NODES) - statements - 1)
    candidates: dict[str, tuple[float, int, Named]] = {}
    for place, (sentence, point) in enumerate(summary):
        for named, weight in _candidates(sentence, point, whole):
            total, first, best = candidates.get(key := named.name.lower(), (0.0, place, named))
            candidates[key] = total + weight, first, best
    ranked = [(place, named) for _, place, named in sorted(candidates.values(), key=lambda found: -found[0])]
    concepts = (named.name for _, named in ranked if named.type in ("Concept", "Project"))
    topic = passages[0].title or _headline(passages[0]) or next(concepts, "") or summary[0][0].text[:40] or "…"
    names: dict[int, list[Named]] = defaultdict(list, {0: [Named(topic, "Topic")]})
    for place, named in islice(_distinct(ranked, topic), max(most, _FEWEST_NAMES)):
        names[place].append(named)
    return names


def _headline(passage: StoredPassage) -> str:
    """What stands for a title: a first heading, or a first line in bold."""
    bold = _BOLD_LINE.match(passage.text)
    lines = [*passage.section[:1], *(bold.groups() if bold else ())]
    return next((line for line in lines if not announced(line)), "")


def _distinct(ranked: Sequence[tuple[int, Named]], topic: str) -> Iterator[tuple[int, Named]]:
    seen = [topic.lower()]
    for place, named in ranked:
        if (name := named.name.lower()) != seen[0] and not any(name in other for other in seen[1:]):
            seen.append(name)
            yield place, named


def _candidates(sentence: Sentence, point: Point, whole: str) -> Iterator[tuple[Named, float]]:
    """Each with a weight, which is greater the more the document returns to it."""
    passage = sentence.passage
    said = (point.text or plain(sentence.written(Span(point.start, point.end)))).lower()

    def recurrence(name: str) -> int:
        # Only nearby, so that a huge document costs no more for each name than a long one.
        return min(6, whole.count(name.lower(), max(0, point.start - 20_000), point.start + 20_000))

    signed = cues(sentence.language).classes["byline"].search(sentence.normal) if point.kind == "Gist" else None
    entities = [e for e in passage.reading.entities if e.type in _TYPES and _holds(said, e.name.lower())]
    for entity in entities:
        if width(entity.name) in _NAME_WIDTH:
            signs = bool(signed and sentence.normal.startswith(entity.name.lower(), signed.end()))
            kind = "Person" if signs else _type(entity, sentence)
            yield Named(entity.name, kind, signs), 2 + recurrence(entity.name) + 9 * signs
    if point.kind != "Gist" or not entities or len(whole) > _SHORT:
        for noun, is_sure in dict(_nouns(sentence)).items():
            if _holds(said, noun.lower()) and (is_sure or recurrence(noun) > 2) and not _is(noun, "vague"):
                yield Named(noun, "Concept"), recurrence(noun) - 1
    for heading in [_NUMBERING.sub("", h) for h in passage.section if h != passage.layout.article and "=" not in h][:1]:
        if width(heading) in _NAME_WIDTH and not announced(heading) and len(whole) > _SHORT:
            yield Named(heading, "Topic"), 4


def _type(entity: Entity, sentence: Sentence) -> NameType:
    """An agent is a person unless the parser takes it for a body or a place, or it is no name at all."""
    labels = {name.label for name in sentence.passage.reading.of(sentence.number).names if name.text == entity.name}
    if entity.type == "Agent" and (not labels or labels & {"ORG", "GPE", "NORP"}):
        return "Concept"
    return "Project" if _TYPES[entity.type] == "Concept" and _is(entity.name, "project") else _TYPES[entity.type]


def _holds(text: str, name: str) -> bool:
    """As a whole: George Albert I is not in George Albert II."""
    end = text.find(name) + len(name)
    return end >= len(name) and not (name.isascii() and _GOES_ON.match(text, end))


def _is(name: str, cue: str) -> bool:
    return Wording(name, language_of(name)).has(cue)


def _nouns(sentence: Sentence) -> Iterator[tuple[str, bool]]:
    """What its propositions are about, and whether each is surely a noun. A short note has few entities."""
    roots = sentence.passage.reading.of(sentence.number).propositions
    for proposition in (proposition for root in roots for proposition in nested(root)):
        for term in slots(proposition):
            if isinstance(term, Concept) and width(term.core) in _NAME_WIDTH[1:] and term.core not in STOP_WORDS:
                quality = isinstance(proposition, Action) and proposition.verb == "be" and term is proposition.object
                yield term.core, not quality if term.core.isascii() else word_class(term.core) in ("n", "vn", "nz")
