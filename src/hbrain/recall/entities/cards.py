"""Put entities and their relations into words, from the passages that state them."""

from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from hbrain.domain.entity_results import EntityRelation
from hbrain.domain.knowledge import RELATION_WEIGHTS, EntityType
from hbrain.recall.entities.dossiers import Dossier, Facts, Verdict, dossiers, verdicts
from hbrain.recall.entities.graph import Graph
from hbrain.recall.entities.identities import Identities
from hbrain.recall.entities.shelf import Shelf
from hbrain.recall.entities.summary import Fact, Summary, summarise
from hbrain.recall.index.table import Keys

_CARDS_KEPT = 10_000


class Card(NamedTuple):
    name: str
    type: EntityType
    summary: Summary


_cards: WeakKeyDictionary[Identities, dict[int, Card]] = WeakKeyDictionary()
"""They follow from a snapshot and its merges and splits alone, and so go when those do."""


class Cards:
    def __init__(self, graph: Graph, shelf: Shelf) -> None:
        self._graph, self._shelf, self._kept = graph, shelf, _cards.setdefault(graph.identities, {})

    def of(self, entities: list[int]) -> dict[int, Card]:
        cards = {entity: card for entity in entities if (card := self._kept.get(entity))}
        if missing := [entity for entity in entities if entity not in cards]:
            chosen = dossiers(self._graph, np.array(missing, np.uint64))
            self._shelf.fetch(address for dossier in chosen for address in dossier.addresses())
            cards |= zip(missing, map(self._card, chosen), strict=True)
            if len(self._kept) > _CARDS_KEPT:
                self._kept.clear()
            self._kept.update(cards)
        return cards

    def _card(self, dossier: Dossier) -> Card:
        type, spelled, lead = dossier.verdict
        name = self._shelf.name(spelled)
        told = [Fact(*self._shelf.relation(place), outgoing) for place, outgoing in dossier.facts]
        return Card(name, type, summarise(name, type, *self._shelf.mention(lead), told))

    def voted(self, entities: Keys) -> list[tuple[str, Verdict]]:
        found = verdicts(self._graph, entities)
        self._shelf.fetch(verdict.spelled.address for verdict in found)
        return [(self._shelf.name(verdict.spelled), verdict) for verdict in found]

    def relations(self, listed: Facts) -> list[EntityRelation]:
        places = self._graph.places(listed.links)
        self._shelf.fetch(place.address for place in places)
        others = self.voted(listed.links["other"])
        return [
            EntityRelation(
                type=relation.type,
                direction="out" if outgoing else "in",
                other=other,
                other_type=verdict.type,
                wording=relation.wording,
                weight=RELATION_WEIGHTS[relation.type],
                confidence=relation.confidence,
                statements=statements,
                citation=passage.cite(relation.sentence),
            )
            for (passage, relation), (other, verdict), outgoing, statements in zip(
                map(self._shelf.relation, places), others, listed.links["outgoing"], listed.statements, strict=True
            )
        ]
