"""Weighted association: A(e) = the maximum over seeds and paths of the product of weight(relation) * 0.7."""

from collections.abc import Collection, Mapping
from typing import NamedTuple

import numpy as np

from hbrain.recall.entities.graph import STRONG, WEIGHTS, Graph
from hbrain.recall.index.knowledge_rows import RELATION_TYPES
from hbrain.recall.index.table import Keys, Scores, best, run_starts
from hbrain.recall.spreading import Edges, Kernel, Step

KERNEL = Kernel("max", 3, 0.7)


class Association(NamedTuple):
    entity: int
    score: float
    steps: list[Step]

    def path(self, names: Mapping[int, str]) -> str:
        """`Mira -[uses]-> kiln <-[creates]- Orbix`, where each arrow points as its relation does."""
        parts = []
        for node, link in self.steps:
            if link is not None:
                relation = RELATION_TYPES[link["type"]]
                parts.append(f"-[{relation}]->" if link["outgoing"] else f"<-[{relation}]-")
            parts.append(names[node])
        return " ".join(parts)


def associate(
    graph: Graph, seeds: Mapping[int, float], limit: int, within: Collection[int] | None = None
) -> list[Association]:
    """The `limit` most active entities, seeds included, by the relations of the passages at `within`, or of all.

    Scores only fall along a path, so every entity on one of these paths is itself among them.
    """
    keys, energy = np.fromiter(seeds, np.uint64), np.fromiter(seeds.values(), np.float64)
    activation = KERNEL.spread(keys, energy, _Contenders(graph, keys, energy, limit, within).edges_of)
    top = activation.strongest(limit)
    return [
        Association(entity, score, activation.path(entity))
        for entity, score in zip(activation.nodes[top].tolist(), activation.energy[top].tolist(), strict=True)
    ]


class _Contenders:
    """Gives the kernel only the edges that can change the top `limit`, so a hop never fans out from more than that.

    This loses nothing. An edge that leaves its target outside the top so far has `limit` entities ahead of it, whose
    scores can only rise, and whatever lies beyond that edge would score lower still.
    """

    def __init__(self, graph: Graph, seeds: Keys, energy: Scores, limit: int, within: Collection[int] | None) -> None:
        self._graph, self._limit = graph, limit
        self._within = None if within is None else np.fromiter(within, np.uint64)
        self._leaders, self._scores = seeds, energy
        self._onward = _maxima(seeds, energy)[1]
        """The energy of each node of the kernel's next frontier, which is sorted."""

    def edges_of(self, frontier: Keys) -> Edges:
        source, links = self._graph.links(frontier)
        flow = self._onward[source] * WEIGHTS[links["type"]] * KERNEL.decay
        kept = np.flatnonzero(flow.round(9) >= self._floor())
        if self._within is not None:
            addresses = self._graph.snapshot.address[links["passage"][kept]]
            kept = kept[(addresses[:, None] == self._within).any(axis=1)]
        targets = links["other"][kept]
        nodes, scores = _maxima(np.concatenate((self._leaders, targets)), np.concatenate((self._scores, flow[kept])))
        if len(nodes) > self._limit:
            top = best(scores, nodes, self._limit)
            leading = np.zeros(len(nodes), bool)
            leading[top] = True
            kept, nodes, scores = kept[leading[nodes.searchsorted(targets)]], nodes[top], scores[top]
        self._leaders, self._scores, links = nodes, scores, links.take(kept)
        strong = STRONG[links["type"]]
        self._onward = _maxima(links["other"][strong], flow[kept][strong])[1]
        return Edges(source[kept], links["other"], WEIGHTS[links["type"]], strong, links, self._graph.order(links))

    def _floor(self) -> float:
        return float(self._scores.min().round(9)) if len(self._scores) >= self._limit else 0


def _maxima(nodes: Keys, scores: Scores) -> tuple[Keys, Scores]:
    """The distinct nodes, sorted, each with its highest score."""
    ranked = nodes.argsort()
    starts = run_starts(nodes[ranked])
    return nodes[ranked[starts]], np.maximum.reduceat(scores[ranked], starts)
