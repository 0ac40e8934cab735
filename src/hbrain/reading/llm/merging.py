"""Lay what the LLM found over a document's local reading."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import TypeVar

from msgspec.structs import replace

from hbrain.domain.knowledge import Entity, Relation
from hbrain.domain.propositions import Proposition
from hbrain.domain.reading import Name, Reading, SentenceReading
from hbrain.domain.stored import StoredPassage
from hbrain.language.names import name_of
from hbrain.language.sentences import plain
from hbrain.reading.llm.findings import Findings
from hbrain.reading.llm.parts import Place, bare

Key = TypeVar("Key")
Item = TypeVar("Item")

_VALUES = ("Time", "Metric")
"""Two passages that share one of these are not about the same thing."""


def merged(passages: Sequence[StoredPassage], found: Findings) -> list[Reading]:
    """The passages hold their local readings. Where both readers speak of a thing, the LLM's word stands."""
    entities, relations = _grouped(found.entities), _grouped(found.relations)
    propositions, rejections = _grouped(found.propositions), _grouped(found.rejections)
    anywhere = {entity.name: entity for _, entity in found.entities}
    readings = []
    for passage in passages:
        local, ordinal = passage.reading, passage.ordinal
        # A relation's ends must be entities of its own passage, though the LLM names each only once in a part.
        ends = [
            replace(anywhere[name], sentence=relation.sentence, aliases=(), summary="")
            for relation in relations[ordinal]
            for name in (relation.source, relation.target)
        ]
        own = _best_entities([*entities[ordinal], *ends])
        named = _entities(local.entities, own)
        reading = replace(
            local,
            sentences=_sentences(passage, own.values(), propositions),
            entities=tuple(named.values()),
            relations=_relations(local.relations, relations[ordinal], named),
            rejections=(*local.rejections, *dict.fromkeys(rejections[ordinal])),
        )
        readings.append(reading)
    return readings


def _grouped(pairs: Iterable[tuple[Key, Item]]) -> defaultdict[Key, list[Item]]:
    groups = defaultdict(list)
    for key, item in pairs:
        groups[key].append(item)
    return groups


def _best_entities(entities: Iterable[Entity]) -> dict[str, Entity]:
    """One for each name, where a retry has proposed it again."""
    return {
        key: max(alike, key=lambda entity: (bool(entity.summary), entity.confidence))
        for key, alike in _grouped((name_of(entity.name), entity) for entity in entities).items()
    }


def _entities(local: Sequence[Entity], own: dict[str, Entity]) -> dict[str, Entity]:
    """A name keeps its local spelling, which the local relations use, and the sentence that defines it."""
    named = {name_of(entity.name) or entity.name: entity for entity in local}
    for key, entity in own.items():
        before = named.get(key, entity)
        named[key] = replace(
            before,
            type=entity.type,
            sentence=before.sentence if before.defined else entity.sentence,
            confidence=entity.confidence,
            aliases=tuple(dict.fromkeys(before.aliases + entity.aliases)),
            summary=entity.summary,
        )
    return named


def _relations(local: Sequence[Relation], own: Sequence[Relation], named: dict[str, Entity]) -> tuple[Relation, ...]:
    best: dict[tuple[str, str, str], Relation] = {}
    for relation in sorted(own, key=lambda relation: relation.confidence):
        source, target = named[name_of(relation.source)].name, named[name_of(relation.target)].name
        best[source, relation.type, target] = replace(relation, source=source, target=target)
    told = {(relation.sentence, frozenset((relation.source, relation.target))) for relation in best.values()}
    kept = [
        relation
        for relation in local
        if (relation.sentence, frozenset((relation.source, relation.target))) not in told
        and (relation.source, relation.type, relation.target) not in best
    ]
    return (*kept, *best.values())


def _sentences(
    passage: StoredPassage, entities: Iterable[Entity], propositions: dict[Place, list[Proposition]]
) -> tuple[SentenceReading, ...]:
    """Each sentence gains the names that it holds, which is how search links by them."""
    names = {name: bare(name) for e in entities if e.type not in _VALUES for name in (e.name, *e.aliases)}
    sentences = []
    for number, text in enumerate(passage.sentences()):
        local, letters = passage.reading.of(number), bare(plain(text))
        known = {bare(name.text) for name in local.names}
        more = [Name(name) for name, key in names.items() if key in letters and key not in known]
        written = tuple(dict.fromkeys(propositions.get(Place(passage.ordinal, number), ())))
        sentences.append(replace(local, names=(*local.names, *more), propositions=written or local.propositions))
    gained = passage.reading.sentences or any(sentence.names or sentence.propositions for sentence in sentences)
    return tuple(sentences) if gained else ()
