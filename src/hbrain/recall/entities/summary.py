"""Put a Feynman summary together from what the sources say now."""

from collections.abc import Sequence
from typing import NamedTuple

from hbrain.domain.knowledge import Entity, EntityType, Relation
from hbrain.domain.results import Citation
from hbrain.domain.stored import StoredPassage
from hbrain.language.lexicon import lexicon
from hbrain.language.script import language_of
from hbrain.language.sentences import plain

_TEMPLATES = lexicon(__file__, "templates")


class Summary(NamedTuple):
    text: str
    sources: list[Citation]


class Fact(NamedTuple):
    passage: StoredPassage
    relation: Relation
    outgoing: bool


def summarise(name: str, type: EntityType, passage: StoredPassage, lead: Entity, facts: Sequence[Fact]) -> Summary:
    words = _TEMPLATES[language_of(passage.text)]
    parts = [lead.summary or plain(passage.sentence(lead.sentence))]
    sources = [passage.cite(lead.sentence)]
    for fact in facts:
        relation = fact.relation
        if (source := fact.passage.cite(relation.sentence)) not in sources:
            verb = relation.wording or words["verbs"][relation.type]
            parts.append(words["space"].join((relation.source, verb, relation.target)) + words["stop"])
            sources.append(source)
    return Summary(words["space"].join(parts), sources)
