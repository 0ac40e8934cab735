"""The Feynman agent, and the checks of its reply that need no LLM: format, quote, and support in the source."""

from collections import Counter
from typing import Annotated, get_args

from msgspec import Struct

from hbrain.domain.knowledge import Entity, EntityType, Relation, RelationType
from hbrain.language.names import capitalised, name_of
from hbrain.language.script import width
from hbrain.language.sentences import split_sentences
from hbrain.language.words import words
from hbrain.providers.llm import shown_as
from hbrain.reading.llm.findings import Findings, one_line, rejection
from hbrain.reading.llm.neighbours import Neighbours, telling
from hbrain.reading.llm.parts import Line, Part, bare
from hbrain.reading.llm.step import Step, prompt

_ENTITY_TYPES: dict[str, EntityType] = {bare(name): name for name in get_args(EntityType)}
_RELATION_TYPES: dict[str, RelationType] = {bare(name): name for name in get_args(RelationType)}
_ALWAYS_NAMED = ("Agent", "Location")
_WIDEST_NAME, _LONGEST_SUMMARY = 150, 600
_FREE_WORDS = 3

_Name = Annotated[str, shown_as(maxLength=80)]
_Quote = Annotated[str, shown_as(maxLength=160)]


class _Entity(Struct):
    name: _Name = ""
    type: Annotated[str, shown_as(enum=[*_ENTITY_TYPES.values()])] = ""
    aliases: Annotated[list[_Name], shown_as(maxItems=4)] = []
    quote: _Quote = ""
    summary: Annotated[str, shown_as(maxLength=400)] = ""


class _Relation(Struct):
    source: _Name = ""
    type: Annotated[str, shown_as(enum=[*_RELATION_TYPES.values()])] = ""
    target: _Name = ""
    wording: _Name = ""
    quote: _Quote = ""


class _Reply(Struct):
    entities: Annotated[list[_Entity], shown_as(maxItems=40)]
    relations: Annotated[list[_Relation], shown_as(maxItems=60)] = []


class _RefusedError(Exception):
    """An item fails a check. The message must quote nothing of it."""


def described(item: Entity | Relation | _Entity | _Relation) -> str:
    if isinstance(item, Entity | _Entity):
        return f"{item.name} ({item.type})"
    return f"{item.source} -{item.type}-> {item.target}"


def _check(part: Part, reply: _Reply, neighbours: Neighbours) -> Findings:
    found = Findings()
    known: dict[str, Entity] = {}
    stated: set[tuple[str, str, str]] = set()
    items: list[_Entity | _Relation] = [*reply.entities, *reply.relations]
    for item in items:
        line = part.locate(item.quote)
        ordinal = (line or part.lines[0]).passage.ordinal
        try:
            if line is None:
                raise _RefusedError("its quote is not in the text")
            if isinstance(item, _Relation):
                relation = _relation(item, line, known, neighbours)
                if (triple := (relation.source, relation.type, relation.target)) not in stated:
                    stated.add(triple)
                    found.relations.append((ordinal, relation))
            elif name_of(item.name) not in known:
                entity = _entity(item, line, part, neighbours)
                known = {name_of(name): entity for name in (entity.name, *entity.aliases)} | known
                found.entities.append((ordinal, entity))
        except _RefusedError as reason:
            found.rejections.append((ordinal, rejection(f'{described(item)}: "{item.quote}"', str(reason), neighbours)))
    return found


def _entity(item: _Entity, line: Line, part: Part, neighbours: Neighbours) -> Entity:
    name, kind = one_line(item.name), _ENTITY_TYPES.get(bare(item.type))
    if not kind:
        raise _RefusedError("its type is not an entity type")
    if not name_of(name) or width(name) > _WIDEST_NAME:
        raise _RefusedError("its name is blank or too long")
    if neighbours.lent(name) or (kind in _ALWAYS_NAMED and not all(part.holds(word.text) for word in words(name))):
        raise _RefusedError("its name is not in the text")
    # An alias joins entities across the whole memory, so only one that the text gives will do.
    aliases = {name_of(a): a for a in map(one_line, item.aliases) if part.holds(a) and not neighbours.lent(a)}
    others = tuple(alias for key, alias in aliases.items() if key not in ("", name_of(name)))
    return Entity(name, kind, line.number, aliases=others, summary=_supported(one_line(item.summary), part, neighbours))


def _relation(item: _Relation, line: Line, known: dict[str, Entity], neighbours: Neighbours) -> Relation:
    kind = _RELATION_TYPES.get(bare(item.type))
    source, target = known.get(name_of(item.source)), known.get(name_of(item.target))
    if not kind:
        raise _RefusedError("its type is not a relation type")
    if not source or not target or source is target:
        raise _RefusedError("its source and target are not two accepted entities")
    wording = one_line(item.wording)
    usable = width(wording) <= _WIDEST_NAME and not neighbours.lent(wording)
    return Relation(source.name, kind, target.name, line.number, wording=wording if usable else "")


def _supported(summary: str, part: Part, neighbours: Neighbours) -> str:
    """The summary, without the sentences that come from elsewhere."""
    kept, start = "", 0
    for _, end in split_sentences(summary):
        sentence, start = summary[start:end], end
        if end <= _LONGEST_SUMMARY and not _strays(sentence, part) and not neighbours.lent(sentence):
            kept += sentence
    return kept.strip()


def _strays(sentence: str, part: Part) -> bool:
    """An explanation may use words of its own, but no name or number of its own, and not mostly such words."""
    cut = words(sentence)
    particulars = [word.text for word in cut if word.kind == "digits"]
    if any(not part.holds(name) for name in capitalised(sentence, cut)):
        particulars += [word.text for word in cut[1:] if word.kind == "latin" and sentence[word.start].isupper()]
    held = Counter(part.holds(root) for root, _ in telling(sentence))
    return not all(map(part.holds, particulars)) or held[False] > max(_FREE_WORDS, 2 * held[True])


FEYNMAN = Step(prompt("feynman"), _Reply, Findings, _check, reply_tokens=lambda part: 150 + 5 * part.tokens)
