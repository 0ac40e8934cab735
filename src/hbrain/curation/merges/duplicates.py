"""Suggest entities that may be one, from their names and from the company that they keep."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import combinations
from typing import TypeVar

import numpy as np

from hbrain.curation.dismissals import dismissed, key_for
from hbrain.curation.merges.likeness import Likeness, Named, likenesses
from hbrain.domain.batching import batches
from hbrain.domain.curation_results import Duplicate
from hbrain.domain.results import Citation
from hbrain.domain.stored import ORDINAL_BITS
from hbrain.providers.embedder import Embedder
from hbrain.recall.entities.dossiers import verdicts
from hbrain.recall.entities.graph import Graph, Place
from hbrain.recall.entities.shelf import Shelf
from hbrain.recall.index.snapshot import Snapshot
from hbrain.recall.index.table import Keys
from hbrain.store.space import Transaction

T = TypeVar("T")

_UNNAMED = ("Time", "Metric", "Statement", "Rule")
_HUB = 20
"""To share a neighbour that has more neighbours than this means nothing."""
_LEAST_SHARED, _LEAST_OVERLAP = 3, 0.6
_PER_NEIGHBOUR, _OTHER_TYPE, _LEAST_SCORE = 0.25, 0.8, 0.3
_MANY_NAMES = 3000
"""Among this many names, a likeness that may be chance counts half."""
_READ_AT_ONCE = 200


def duplicates(tx: Transaction, snapshot: Snapshot, embedder: Embedder) -> list[Duplicate]:
    """Every suggestion that has not been dismissed, the likeliest first."""
    graph = Graph.of(tx, snapshot)
    entities, names, places = _census(tx, graph)
    neighbours, passages = _surroundings(graph, entities)
    found: dict[tuple[int, int], list[Likeness]] = defaultdict(list)
    for likeness in (*likenesses(names, embedder), *_twins(names, neighbours, passages)):
        found[min(likeness.a, likeness.b), max(likeness.a, likeness.b)].append(likeness)
    hidden, parted = dismissed(tx), graph.namesakes.filed_under(entities)
    documents, kept = snapshot.address >> np.uint64(ORDINAL_BITS), []
    for (a, b), alike in found.items():
        shared = sorted(other for other in neighbours[a] & neighbours[b] if len(neighbours[other]) <= _HUB)
        best = max(one.score for one in alike) * (1 if names[a].type == names[b].type else _OTHER_TYPE)
        score = 1 - (1 - best) * (1 - _PER_NEIGHBOUR) ** len(shared)
        # A document that says "Lena Ortiz" means her by "Ortiz". Another may mean anyone.
        x, y = (
            set(documents[list(passages[at])].tolist()) for at in sorted((a, b), key=lambda at: len(names[at].joined))
        )
        if not (x <= y or any(one.distinctive for one in alike)):
            score /= 1 + len(names) / _MANY_NAMES
        key = key_for("duplicate", entities[[a, b]].tolist())
        if score >= _LEAST_SCORE and key not in hidden and parted[a] != parted[b]:
            kept.append((key, a, b, score, _reasons(alike, [names[other] for other in shared])))
    sources = dict(_read(tx, graph, {at: places[at] for _, a, b, *_ in kept for at in (a, b)}, _citation))
    suggestions = [
        Duplicate(
            key=key,
            a=names[a].name,
            b=names[b].name,
            type=names[a].type,
            score=round(score, 3),
            reasons=reasons,
            a_source=sources[a],
            b_source=sources[b],
        )
        for key, a, b, score, reasons in kept
    ]
    return sorted(suggestions, key=lambda one: (-one.score, one.a, one.b))


def _reasons(alike: Sequence[Likeness], shared: Sequence[Named]) -> list[str]:
    """The best of each kind."""
    ranked = sorted((one for one in alike if one.reason), key=lambda one: one.score)
    told = [*{one.reason.partition(":")[0]: one for one in ranked}.values()]
    reasons = [one.reason for one in sorted(told, key=lambda one: -one.score)]
    return reasons + [f"shared neighbours: {', '.join(one.name for one in shared[:3])}"] * bool(shared)


def _census(tx: Transaction, graph: Graph) -> tuple[Keys, list[Named], list[Place]]:
    """The entities that have names, the most mentioned first, each with the mention that spells it."""
    entities = graph.everything()
    mentions = np.bincount(graph.mentions(entities)[0], minlength=len(entities))
    entities = entities[np.lexsort((entities, -mentions))]
    voted = verdicts(graph, entities) if len(entities) else []
    places = {at: verdict.spelled for at, verdict in enumerate(voted) if verdict.type not in _UNNAMED}
    spelled = dict(_read(tx, graph, places, Shelf.name))
    return entities[list(places)], [Named.of(spelled[at], voted[at].type) for at in places], list(places.values())


def _read(
    tx: Transaction, graph: Graph, places: Mapping[int, Place], take: Callable[[Shelf, Place], T]
) -> Iterator[tuple[int, T]]:
    """Few passages are in hand at a time, which spares memory and the garbage collector."""
    for batch in batches(sorted(places, key=places.__getitem__), _READ_AT_ONCE):
        shelf = Shelf(tx, graph.namesakes)
        shelf.fetch(places[at].address for at in batch)
        yield from ((at, take(shelf, places[at])) for at in batch)


def _citation(shelf: Shelf, place: Place) -> Citation:
    passage, mention = shelf.mention(place)
    return passage.cite(mention.sentence)


def _surroundings(graph: Graph, entities: Keys) -> tuple[list[set[int]], list[set[int]]]:
    """For each entity, the positions of those that it is related to, and the passages that mention it."""
    position = {entity: at for at, entity in enumerate(entities.tolist())}
    neighbours, passages = ([set[int]() for _ in position] for _ in range(2))
    which, links = graph.links(entities)
    for at, other in zip(which.tolist(), links["other"].tolist(), strict=True):
        if other in position:
            neighbours[at].add(position[other])
    which, mentions = graph.mentions(entities)
    for at, passage in zip(which.tolist(), mentions["passage"].tolist(), strict=True):
        passages[at].add(passage)
    return neighbours, passages


def _twins(names: Sequence[Named], neighbours: list[set[int]], passages: list[set[int]]) -> Iterator[Likeness]:
    """Entities of one type that keep much the same company, though they are never seen together."""
    shared = Counter(pair for own in neighbours if len(own) <= _HUB for pair in combinations(sorted(own), 2))
    for (a, b), count in shared.items():
        alike = count >= max(_LEAST_SHARED, _LEAST_OVERLAP * len(neighbours[a] | neighbours[b]))
        if alike and names[a].type == names[b].type and not passages[a] & passages[b]:
            yield Likeness(a, b, 0, "")
