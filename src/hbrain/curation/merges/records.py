"""Make and undo merges and splits. Each is a record over the graph, which itself never changes."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import count
from typing import NamedTuple

import msgspec
import numpy as np

from hbrain.curation.dismissals import key_for
from hbrain.domain.curation_results import Identification
from hbrain.errors import InputError, NotFoundError
from hbrain.language.script import fold
from hbrain.recall.entities import Knowledge
from hbrain.recall.entities.decided import MERGE, SPLIT, Split, decided, merge_in, split_in
from hbrain.recall.entities.graph import Graph
from hbrain.recall.entities.namesakes import labelled
from hbrain.recall.entities.shelf import Shelf
from hbrain.recall.index.knowledge_rows import entity_key, names_of
from hbrain.recall.index.snapshot import Snapshot
from hbrain.store import decisions
from hbrain.store.decisions import Decision
from hbrain.store.ids import path_id
from hbrain.store.space import Transaction

_MOST_NAMESAKES, _LONGEST_LABEL = 5, 60


class Change(NamedTuple):
    """What to tell the user, and the decisions to write or withdraw."""

    result: Identification
    decisions: list[Decision]


class _Sighting(NamedTuple):
    """An entity in one document."""

    names: set[str]
    company: set[int]
    """The named things that share a passage with it."""


class Registrar:
    """Works out changes from one snapshot, and leaves the writing to its caller."""

    def __init__(self, tx: Transaction, snapshot: Snapshot) -> None:
        self._tx, self._graph, self._knowledge = tx, Graph.of(tx, snapshot), Knowledge(tx, snapshot)
        self._shelf = Shelf(tx, self._graph.namesakes)

    def merge(self, a: str, b: str) -> Change:
        entities = [self._knowledge.the_one_called(name) for name in (a, b)]
        if entities[0] == entities[1]:
            raise InputError(f"{a!r} and {b!r} are one entity already")
        pair = sorted(self._own_key(name, int(entity[0])) for name, entity in zip((a, b), entities, strict=True))
        decision = Decision(MERGE, key_for(MERGE, pair), msgspec.json.encode(pair).decode())
        return Change(self._told(decision.key, [decision]), [decision])

    def split(self, name: str, documents: Sequence[str], label: str) -> Change:
        """Give the mentions in some documents to a namesake. With none, part the groups that have nothing in common."""
        if len(label) > _LONGEST_LABEL or not label.isprintable() or set(fold(label)) & set("()"):
            raise InputError(f"A label is up to {_LONGEST_LABEL} printable characters, without brackets")
        seen = self._sightings(name)
        if unknown := [id for id in documents if id not in seen and path_id(id) not in seen]:
            raise NotFoundError(f"No document with the id or path {unknown[0]!r} mentions {name!r}")
        groups = [sorted({id if id in seen else path_id(id) for id in documents})] if documents else _groups(seen)[1:]
        if not groups or len(groups[0]) == len(seen):
            raise InputError(f"Nothing tells {name!r} from a namesake. Name some, but not all, of its documents")
        if len(groups) > (1 if label else _MOST_NAMESAKES):
            raise InputError(f"{name!r} would fall into {len(groups) + 1} entities. Name the documents of one namesake")
        keys = {document: tuple(sorted(set(map(entity_key, one.names)))) for document, one in seen.items()}
        taken = {parting.label for parting in decided(self._tx).partings if (parting.name,) in keys.values()}
        labels = [label.strip()] if label.strip() else (str(n) for n in count(2) if str(n) not in taken)
        moves = {document: own for group, own in zip(groups, labels, strict=False) for document in group}
        id = key_for(SPLIT, ((document, keys[document], own) for document, own in moves.items()))
        made = [
            Decision(SPLIT, key_for(SPLIT, (id, document)), msgspec.json.encode(split).decode(), (document,))
            for document, own in moves.items()
            for split in [Split(id, keys[document], own)]
        ]
        return Change(self._told(id, made), made)

    def undo(self, id: str) -> Change:
        if not (made := self._by_id().get(id)):
            raise NotFoundError(f"No merge or split has the id {id!r}. `hbrain merge --list` shows them")
        return Change(self._told(id, made), made)

    def listed(self) -> list[Identification]:
        return [self._told(id, made) for id, made in self._by_id().items()]

    def _by_id(self) -> dict[str, list[Decision]]:
        found = defaultdict(list)
        for one in decisions.of_kind(self._tx, MERGE, SPLIT):
            found[one.key if one.kind == MERGE else split_in(one).id].append(one)
        return found

    def _own_key(self, name: str, entity: int) -> int:
        """The key of the name as typed, so that a merge does not hang on an alias that may be forgotten."""
        key = self._graph.namesakes.key_for(name)
        return key if self._graph.identities.entities(np.array([key], np.uint64))[0] == entity else entity

    def _sightings(self, name: str) -> dict[str, _Sighting]:
        graph, entity = self._graph, self._knowledge.the_one_called(name)
        places = graph.places(graph.mentions(entity)[1])
        self._shelf.fetch(place.address for place in places)
        seen: dict[str, _Sighting] = {}
        for passage, mention in map(self._shelf.mention, places):
            own = seen.setdefault(passage.document, _Sighting(set(), set()))
            own.names.add(names_of(mention)[0])
            others = (other for other in passage.reading.entities if other.type not in ("Time", "Metric"))
            own.company.update({graph.meant(names_of(other)[0], passage.document) for other in others} - {*entity})
        return seen

    def _told(self, id: str, made: Sequence[Decision]) -> Identification:
        if made[0].kind == MERGE:
            return Identification(id=id, kind="merge", names=self._spelled(merge_in(made[0])), documents=[])
        splits = [split_in(one) for one in made]
        names = {labelled(name, split.label) for split in splits for name in self._spelled(split.names, plain=True)}
        return Identification(id=id, kind="split", names=sorted(names), documents=sorted(m.documents[0] for m in made))

    def _spelled(self, keys: Iterable[int], *, plain: bool = False) -> list[str]:
        """The names with these keys, as living mentions spell them. Unless `plain`, a namesake's has its label."""
        graph, wanted = self._graph, list(keys)
        filed = np.array(wanted, np.uint64)
        if plain:
            filed = np.concatenate((filed, graph.namesakes.of(filed)[1]))
        rows = graph.mentions(np.unique(graph.identities.entities(filed)))[1]
        rows = rows.take(graph.order(rows).argsort(kind="stable"))
        places = graph.places(rows if graph.namesakes else rows.take(np.unique(rows["names"], return_index=True)[1]))
        self._shelf.fetch(place.address for place in places)
        spellings = dict(
            (entity_key(name), name) if plain else graph.namesakes.meant(name, passage.document)
            for passage, mention in map(self._shelf.mention, reversed(places))
            for name in names_of(mention)
        )
        return [spellings[key] for key in wanted if key in spellings]


def _groups(seen: dict[str, _Sighting]) -> list[list[str]]:
    """Documents joined by the company that the name keeps in them, the largest group first."""
    groups: list[tuple[set[str], set[int]]] = []
    for document, (_, company) in seen.items():
        joined = [group for group in groups if group[1] & company]
        groups = [group for group in groups if not group[1] & company]
        groups.append(({document}.union(*(ids for ids, _ in joined)), company.union(*(kept for _, kept in joined))))
    return sorted((sorted(ids) for ids, _ in groups), key=lambda ids: (-len(ids), ids))
