"""The whole entity graph of a snapshot, as `entity` would tell it, but with nothing cut short."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from hbrain.domain.batching import batches
from hbrain.domain.entity_results import EntityRelation
from hbrain.domain.knowledge import EntityType
from hbrain.domain.results import Citation
from hbrain.recall.entities.cards import Cards
from hbrain.recall.entities.dossiers import facts, ranked_mentions
from hbrain.recall.entities.graph import Graph
from hbrain.recall.entities.shelf import Shelf
from hbrain.recall.index.knowledge_rows import names_of
from hbrain.recall.index.snapshot import Snapshot
from hbrain.recall.index.table import Keys
from hbrain.store.space import Transaction


class Node(NamedTuple):
    id: str
    """From its names, so it is the same in any store."""
    name: str
    type: EntityType
    summary: str
    aliases: list[str]
    mentions: list[Citation]
    """A sentence from each passage that mentions it, definitions first."""
    passages: list[int]
    """For each of those, the place of its passage in its document."""
    relations: list[tuple[str, EntityRelation]]
    """In both directions, each with the id of the other node."""

    @property
    def outgoing(self) -> list[tuple[str, EntityRelation]]:
        return [(other, relation) for other, relation in self.relations if relation.direction == "out"]


class Atlas:
    def __init__(self, tx: Transaction, snapshot: Snapshot) -> None:
        self._tx, self._graph = tx, Graph.of(tx, snapshot)

    def nodes(self, entities: Keys | None = None) -> Iterator[Node]:
        """Some living entities, or all."""
        for batch in batches((self._graph.everything() if entities is None else entities).tolist(), 2000):
            yield from self._nodes(np.array(batch, np.uint64))

    def _nodes(self, entities: Keys) -> list[Node]:
        shelf = Shelf(self._tx, self._graph.namesakes)  # one for each batch, or it would end up holding every passage
        cards = Cards(self._graph, shelf)
        told = cards.of(entities.tolist())
        nodes = [
            Node(node_id(e), told[e].name, told[e].type, told[e].summary.text, [], [], [], [])
            for e in entities.tolist()
        ]
        owners, mentions = ranked_mentions(self._graph, entities)
        places, cited = self._graph.places(mentions), set()
        shelf.fetch(place.address for place in places)
        for owner, place in zip(owners.tolist(), places, strict=True):
            node, (passage, mention) = nodes[owner], shelf.mention(place)
            node.aliases.extend(name for name in names_of(mention) if name != node.name and name not in node.aliases)
            if (owner, place.address) not in cited:
                cited.add((owner, place.address))
                node.mentions.append(passage.cite(mention.sentence))
                node.passages.append(passage.ordinal)
        stated = facts(self._graph, entities)
        for owner, other, relation in zip(stated.which, stated.links["other"], cards.relations(stated), strict=True):
            nodes[owner].relations.append((node_id(int(other)), relation))
        return nodes


def node_id(entity: int) -> str:
    return f"n{entity:016x}"  # the letter keeps a spreadsheet from reading it as a number
