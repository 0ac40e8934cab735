from typing import NamedTuple

import pytest

from hbrain.documents import split_passages
from hbrain.domain.reading import Reading
from hbrain.domain.source import Converted
from hbrain.domain.stored import StoredPassage
from hbrain.reading.local import LocalReader


class Found(NamedTuple):
    types: dict[str, str]
    aliases: dict[str, set[str]]
    relations: set[tuple[str, str, str]]


@pytest.fixture
def read(parser):
    """What the local reader finds in some Markdown, rules aside."""

    def read(text, title=""):
        passages = [
            StoredPassage(0, "doc", title, its, text[its.start : its.end], text[slice(*its.lead or (0, 0))], Reading())
            for its in split_passages(Converted(text))
        ]
        found = Found({}, {}, set())
        for passage, reading in zip(passages, LocalReader(parser).read([passages])[0].passages, strict=True):
            entities = {entity.name: entity for entity in reading.entities if entity.type != "Rule"}
            for name, entity in entities.items():
                assert entity.sentence < len(passage.layout.sentences) and 0 < entity.confidence <= 1
                found.types[name] = entity.type
                found.aliases.setdefault(name, set()).update(entity.aliases)
            for relation in reading.relations:
                assert {relation.source, relation.target} <= {entity.name for entity in reading.entities}
                if relation.source in entities:
                    found.relations.add((relation.source, relation.type, relation.target))
        return found

    return read
