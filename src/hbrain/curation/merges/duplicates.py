"""Suggest entities that may be one, from their names and from the company that they keep."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import combinations

import numpy as np

from hbrain.curation.dismissals import dismissed, key_for
from hbrain.curation.merges.likeness import Likeness, Named, likenesses
from hbrain.domain.batching import batches
from hbrain.domain.curation_results import Duplicate
from hbrain.domain.results import Citation
from hbrain.providers.embedder import Embedder
from hbrain.recall.entities.dossiers import verdicts
from hbrain.recall.entities.graph import Graph
from hbrain.recall.entities.shelf import Shelf
from hbrain.recall.index.snapshot import Snapshot
from hbrain.recall.index.table import Keys
from hbrain.store.space import Transaction

_UNNAMED = ("Time", "Metric", "Statement", "Rule")
_HUB = 20
"""To share a neighbour that has more neighbours than this means nothing."""
_LEAST_SHARED, _LEAST_OVERLAP = 3, 0.6
_PER_NEIGHBOUR, _OTHER_TYPE, _LEAST_SCORE = 0.25, 0.8, 0.3


def duplicates(tx: Transaction, snapshot: Snapshot, embedder: Embedder) -> list[Duplicate]:
    """Every suggestion that has not been dismissed, the likeliest first."""
    graph = Graph.of(tx, snapshot)
    entities, names, sources = _census(tx, graph)
    neighbours, passages = _surroundings(graph, entities)
    found: dict[tuple[int, int], dict[str, float]] = defaultdict(dict)
    for a, b, score, reason in (*likenesses(names, embedder), *_twins(names, neighbours, passages)):
        found[min(a, b), max(a, b)][reason] = max(score, found[min(a, b), max(a, b)].get(reason, 0))
    hidden, parted = dismissed(tx), graph.namesakes.filed_under(entities)
    suggestions = []
    for (a, b), reasons in found.items():
        shared = sorted(other for other in neighbours[a] & neighbours[b] if len(neighbours[other]) <= _HUB)
        alike = max(reasons.values()) * (1 if names[a].type == names[b].type else _OTHER_TYPE)
        score = 1 - (1 - alike) * (1 - _PER_NEIGHBOUR) ** len(shared)
        key = key_for("duplicate", entities[[a, b]].tolist())
        if score < _LEAST_SCORE or key in hidden or parted[a] == parted[b]:
            continue
        told = sorted(filter(None, reasons), key=lambda reason: -reasons[reason])
        told += [f"shared neighbours: {', '.join(names[other].name for other in shared[:3])}"] if shared else []
        suggestions.append(
            Duplicate(
                key=key,
                a=names[a].name,
                b=names[b].name,
                type=names[a].type,
                score=round(score, 3),
                reasons=told,
                a_source=sources[a],
                b_source=sources[b],
            )
        )
    return sorted(suggestions, key=lambda one: (-one.score, one.a, one.b))


def _census(tx: Transaction, graph: Graph) -> tuple[Keys, list[Named], list[Citation]]:
    """The entities that have names, the most mentioned first, each with a sentence that shows it."""
    entities = graph.everything()
    mentions = np.bincount(graph.mentions(entities)[0], minlength=len(entities))
    entities = entities[np.lexsort((entities, -mentions))]
    voted = verdicts(graph, entities) if len(entities) else []
    kept = [at for at, verdict in enumerate(voted) if verdict.type not in _UNNAMED]
    read = {}
    for batch in batches(sorted(kept, key=lambda at: voted[at].spelled), 2000):
        shelf = Shelf(tx, graph.namesakes)
        shelf.fetch(voted[at].spelled.address for at in batch)
        for at in batch:
            passage, mention = shelf.mention(voted[at].spelled)
            read[at] = Named.of(shelf.name(voted[at].spelled), voted[at].type), passage.cite(mention.sentence)
    return entities[kept], [read[at][0] for at in kept], [read[at][1] for at in kept]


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
