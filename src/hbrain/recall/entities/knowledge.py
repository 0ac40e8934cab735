"""`entity`, `related`, and the entities that go with a search."""

from collections.abc import Sequence
from difflib import SequenceMatcher

import numpy as np

from hbrain.domain.entity_results import EntityResult
from hbrain.domain.results import RelatedEntity
from hbrain.domain.stored import StoredPassage
from hbrain.errors import InputError, NotFoundError
from hbrain.language.script import fold
from hbrain.recall.entities import seeds
from hbrain.recall.entities.association import Association, associate
from hbrain.recall.entities.cards import Cards
from hbrain.recall.entities.dossiers import Facts, facts, ranked_mentions
from hbrain.recall.entities.graph import Graph
from hbrain.recall.entities.shelf import Shelf
from hbrain.recall.index.knowledge_rows import names_of
from hbrain.recall.index.snapshot import Snapshot
from hbrain.recall.index.table import Keys, Rows
from hbrain.store.space import Transaction

MOST_RELATED = 1000
MOST_RELATIONS, MOST_MENTIONS, MOST_SPELLINGS = 50, 20, 20
"""What `entity` lists of a hub."""

_PASSAGE_SEEDS = (0.5, 0.4, 0.3)
"""The energy of what the best passages define: just under that of a strong relation of what the question names."""
_CANDIDATES, _SUGGESTIONS, _LEAST_LIKENESS = 30, 5, 0.5


class Knowledge:
    """The entities of one snapshot, for one request."""

    def __init__(self, tx: Transaction, snapshot: Snapshot) -> None:
        self._graph = graph = Graph.of(tx, snapshot)
        self._shelf = Shelf(tx, graph.namesakes)
        self._cards = Cards(graph, self._shelf)
        self._empty = not snapshot.living

    def entity(self, name: str) -> EntityResult:
        """All that is known of the entity with that name or alias."""
        graph, shelf, entity = self._graph, self._shelf, self.the_one_called(name)
        mentions, relations = ranked_mentions(graph, entity)[1], facts(graph, entity)
        in_each_passage = _firsts(mentions, "passage")
        cited = graph.places(in_each_passage[:MOST_MENTIONS])
        spellings = graph.places(_firsts(mentions, "names")[:MOST_SPELLINGS])
        shelf.fetch(place.address for place in (*cited, *spellings))
        (card,) = self._cards.of(entity.tolist()).values()
        known_as = dict.fromkeys(name for place in spellings for name in names_of(shelf.mention(place)[1]))
        return EntityResult(
            name=card.name,
            type=card.type,
            summary=card.summary.text,
            sources=card.summary.sources,
            aliases=[alias for alias in known_as if alias != card.name],
            relations=self._cards.relations(Facts(*(column[:MOST_RELATIONS] for column in relations))),  # type: ignore[arg-type]
            mentions=[passage.cite(mention.sentence) for passage, mention in map(shelf.mention, cited)],
            total_relations=len(relations.links),
            total_mentions=len(in_each_passage),
        )

    def related(self, name_or_question: str, limit: int = 20) -> list[RelatedEntity]:
        """The entities that the words bring to mind, strongest first. The seeds lead, with a score of 1."""
        _require_words(name_or_question)
        if not 1 <= limit <= MOST_RELATED:
            raise InputError(f"limit must be from 1 to {MOST_RELATED}, not {limit}")
        if self._empty:
            return []
        graph, text = self._graph, name_or_question
        found = seeds.called(graph, text) or seeds.named_in(graph, text) or self._matched(text)
        return self._described(associate(graph, dict.fromkeys(found, 1.0), limit))

    def around(self, question: str, passages: Sequence[StoredPassage], limit: int) -> list[RelatedEntity]:
        """What a question names and its best passages define, and what those passages relate them to."""
        if self._empty or limit < 1:
            return []
        self._shelf.put(passages)
        energies = dict.fromkeys(seeds.named_in(self._graph, question), 1.0)
        for passage, energy in zip(passages, _PASSAGE_SEEDS, strict=False):
            for subject in seeds.subject_of(self._graph, passage):
                energies.setdefault(subject, energy)
        return self._described(associate(self._graph, energies, limit, [passage.address for passage in passages]))

    def the_one_called(self, name: str) -> Keys:
        """The entity that a user means by a name. Its namesakes need their labels."""
        _require_words(name)
        found = [] if self._empty else seeds.called(self._graph, name)
        own = self._graph.identities.entities(_keys([self._graph.namesakes.key_for(name)]))
        if found[:1] == own.tolist():
            return own
        if len(found) > 1:
            meanings = sorted(self.names(_keys(found[:_CANDIDATES])))
            raise NotFoundError(f"{name!r} stands for several entities: {', '.join(map(repr, meanings))}")
        if not found:
            nearest = ", ".join(map(repr, self._nearest(name)))
            raise NotFoundError(f"No entity is named {name!r}" + (f". The nearest: {nearest}" if nearest else ""))
        return _keys(found)

    def _nearest(self, name: str) -> list[str]:
        candidates = [] if self._empty else self.names(seeds.alike(self._graph, name, _CANDIDATES))
        ranked = sorted((-_likeness(fold(name), fold(other)), other) for other in candidates)
        return [other for unlikeness, other in ranked[:_SUGGESTIONS] if -unlikeness >= _LEAST_LIKENESS]

    def _matched(self, question: str) -> list[int]:
        match = seeds.TermMatch(self._graph, question)
        self._shelf.fetch(match.addresses)
        return match.seeds([self._shelf[address] for address in match.addresses])

    def names(self, entities: Keys) -> list[str]:
        """What living entities are called."""
        return [name for name, _ in self._cards.voted(entities)]

    def _described(self, associations: list[Association]) -> list[RelatedEntity]:
        cards = self._cards.of([association.entity for association in associations])
        names = {entity: card.name for entity, card in cards.items()}
        return [
            RelatedEntity(
                name=card.name,
                type=card.type,
                score=round(association.score, 9),
                path=association.path(names),
                summary=card.summary.text,
                sources=card.summary.sources,
            )
            for association in associations
            for card in [cards[association.entity]]
        ]


def _keys(entities: Sequence[int]) -> Keys:
    return np.array(entities, np.uint64)


def _firsts(rows: Rows, field: str) -> Rows:
    """The first row with each value of a field."""
    return rows.take(np.sort(np.unique(rows[field], return_index=True)[1]))


def _likeness(asked: str, name: str) -> float:
    ratio = SequenceMatcher(None, asked, name).ratio()
    return max(ratio, _LEAST_LIKENESS) if asked in name else ratio


def _require_words(text: str) -> None:
    if not text.strip():
        raise InputError("The name is empty")
