"""The rows that a passage's entities and relations give. They hold hashes and numbers, and no text."""

import re
from functools import lru_cache
from typing import get_args

from hbrain.domain.knowledge import Entity, EntityType, RelationType
from hbrain.domain.stored import StoredPassage
from hbrain.language.names import name_of
from hbrain.language.script import fold
from hbrain.recall.index.layout import Layout, RowSink, layout
from hbrain.recall.index.table import key_of

ENTITIES = layout(
    "entities", number="u2", sentence="u2", type="u1", sureness="u1", depth="u1", name="u4", names="u4", sketch="u8"
)
"""By name: its mentions. `number` is the place in `Reading.entities`, and `sureness` the confidence in per cent.

`name` and `names` are hashes of the name as it is spelled, alone and with its aliases.
"""

LINKS = layout("links", other="u8", number="u2", sentence="u2", type="u1", sureness="u1", outgoing="?")
"""By name: its relations, each of which has a row at both ends. `number` is the place in `Reading.relations`."""

ALIASES = layout("aliases", name="u8", alias="u8")
"""All under the key `EVERY_ALIAS`, since they are only ever read together."""

KNOWLEDGE_TABLES: list[Layout] = [ENTITIES, LINKS, ALIASES]

EVERY_ALIAS = 0
ENTITY_TYPES: tuple[EntityType, ...] = get_args(EntityType)
RELATION_TYPES: tuple[RelationType, ...] = get_args(RelationType)

PASSING, DEFINED, SUMMARISED, DEFINED_AND_SUMMARISED = range(4)
"""A mention's depth: how much its passage has to say about the entity."""

_ACRONYM = re.compile(r"(?:[A-Z][.&]?){2,8}s?")
_LAST_NUMBER = 0xFFFF
_SPELLING_BITS = 0xFFFFFFFF


def entity_key(name: str) -> int:
    return key_of(_compared(name))


def names_of(entity: Entity) -> list[str]:
    """A mention's names, the principal one first. That is never an acronym that it spells out, which others share."""
    return sorted((entity.name, *entity.aliases), key=lambda name: bool(_ACRONYM.fullmatch(name)))


@lru_cache(maxsize=1 << 12)
def sketch_of(name: str) -> int:
    """A bit for each pair of letters and for each Chinese character, so that like names have like bits."""
    text = _compared(name)
    pieces = [text[i : i + 2] if text[i].isascii() else text[i] for i in range(len(text))]
    return sum({1 << key_of(piece) % 64 for piece in pieces})


def add_knowledge_rows(sink: RowSink, passage: StoredPassage) -> None:
    keys = {e.name: _add_mention(sink, e, number) for number, e in enumerate(passage.reading.entities[:_LAST_NUMBER])}
    for number, relation in enumerate(passage.reading.relations[:_LAST_NUMBER]):
        if relation.source in keys and relation.target in keys:
            source, target = keys[relation.source], keys[relation.target]
            row = number, relation.sentence, RELATION_TYPES.index(relation.type), round(100 * relation.confidence)
            sink.add(LINKS, source, target, *row, True)
            sink.add(LINKS, target, source, *row, False)


def _add_mention(sink: RowSink, entity: Entity, number: int) -> int:
    """Returns the key that it is filed under."""
    name, *aliases = names = names_of(entity)
    key = entity_key(name)
    sink.add(
        ENTITIES,
        key,
        number,
        entity.sentence,
        ENTITY_TYPES.index(entity.type),
        round(100 * entity.confidence),
        DEFINED * entity.defined + SUMMARISED * bool(entity.summary),
        key_of(name) & _SPELLING_BITS,
        key_of("\n".join(names)) & _SPELLING_BITS,
        sketch_of(name),
    )
    for alias in sorted(set(map(entity_key, aliases)) - {key}):
        sink.add(ALIASES, EVERY_ALIAS, key, alias)
    return key


def _compared(name: str) -> str:
    """`name_of` leaves nothing of a name that is spelled like a function word, such as WHO or IT."""
    return name_of(name) or fold(name).strip()
