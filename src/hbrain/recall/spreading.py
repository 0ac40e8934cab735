"""The spreading kernel. Propositions sum the energy that reaches them, and entities keep the best path's.

a_j(t + 1) = combine over edges i -> j of  a_i(t) * weight(i -> j) * fan(i) * decay
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from hbrain.recall.index.table import Keys, Positions, Rows, Scores, best, run_starts
from hbrain.settings.recall import FanNormalizer

_COMBINE = {"sum": np.add, "max": np.maximum}
_DAMPING: dict[FanNormalizer, Callable[[Scores], Scores]] = {
    "sqrt": np.sqrt,
    "linear": np.positive,
    "log": lambda fan: np.maximum(1, np.log(fan)),
    "none": np.ones_like,
}


class Edges(NamedTuple):
    """The edges that leave some nodes."""

    source: Positions
    """Into those nodes."""
    target: Keys
    weight: Scores
    """With any gate's penalty in it."""
    onward: NDArray[np.bool_]
    """False for a weak edge, which can only be a path's last."""
    rows: Rows
    """Whatever the caller wants to know of an edge when it finds it in a path."""
    order: Keys
    """Breaks ties between parallel edges."""


class Step(NamedTuple):
    node: int
    edge: np.void | None
    """The row of the edge that led to the node. None at the seed."""


@dataclass(frozen=True)
class Kernel:
    combine: Literal["sum", "max"]
    hops: int
    decay: float
    fan_normalizer: FanNormalizer = "none"
    fan_trigger: int = 0
    max_visited: int | None = None
    faintest: float = 0
    """A node that a hop brings less than this spreads no further."""

    def spread(self, seeds: Keys, energy: Scores, edges_of: Callable[[Keys], Edges]) -> "Activation":
        """Activate the graph from some seeds, which may repeat. A node's energy is combined over all hops."""
        no_edge = np.zeros(len(seeds), np.intp)
        frontier = self._gather(seeds, energy, no_edge, no_edge, np.zeros(len(seeds), np.uint64))
        hops, visited = [_Hop(frontier, frontier, None)], frontier.nodes
        for _ in range(self.hops):
            edges = edges_of(frontier.nodes)
            flow = (
                (frontier.energy / self._damping(edges, len(frontier.nodes)))[edges.source] * edges.weight * self.decay
            )
            reached = self._capped(self._along(edges, flow, flow > 0), visited)
            visited, frontier = np.union1d(visited, reached.nodes), reached
            if not edges.onward.all():
                strong = edges.onward & (flow > 0) & np.isin(edges.target, reached.nodes)
                frontier = self._along(edges, flow, strong)
            frontier = frontier.take(frontier.energy >= self.faintest)
            hops.append(_Hop(reached, frontier, edges.rows))
        total = np.zeros(len(visited))
        for hop in hops:
            at = visited.searchsorted(hop.reached.nodes)
            total[at] = _COMBINE[self.combine](total[at], hop.reached.energy)
        return Activation(visited, total, hops)

    def _damping(self, edges: Edges, count: int) -> Scores:
        fan = np.bincount(edges.source, minlength=count).astype(np.float64)
        return np.where(fan > self.fan_trigger, _DAMPING[self.fan_normalizer](np.maximum(fan, 1)), 1)

    def _along(self, edges: Edges, flow: Scores, kept: NDArray[np.bool_]) -> "_Layer":
        at = np.flatnonzero(kept)
        return self._gather(edges.target[at], flow[at], edges.source[at], at, edges.order[at])

    def _gather(self, nodes: Keys, flow: Scores, source: Positions, edge: Positions, order: Keys) -> "_Layer":
        """Combine what arrives at each node, and note its strongest arrival."""
        ranked = np.lexsort((order, source, -flow, nodes))
        starts = run_starts(nodes[ranked])
        strongest = ranked[starts]
        energy = _COMBINE[self.combine].reduceat(flow[ranked], starts)
        return _Layer(nodes[strongest], energy, source[strongest], edge[strongest])

    def _capped(self, layer: "_Layer", visited: Keys) -> "_Layer":
        """Past the cap, only the strongest of the new nodes are visited."""
        if self.max_visited is None or len(visited) + len(layer.nodes) <= self.max_visited:
            return layer
        kept = np.isin(layer.nodes, visited)
        new, room = np.flatnonzero(~kept), self.max_visited - len(visited)
        if room > 0:
            kept[new[best(layer.energy[new], layer.nodes[new], room)]] = True
        return layer.take(kept)


class _Layer(NamedTuple):
    nodes: Keys
    """Sorted."""
    energy: Scores
    source: Positions
    """Of each node's strongest arrival, in the frontier before."""
    edge: Positions

    def take(self, kept: NDArray[np.bool_]) -> "_Layer":
        return _Layer(self.nodes[kept], self.energy[kept], self.source[kept], self.edge[kept])


class _Hop(NamedTuple):
    reached: _Layer
    frontier: _Layer
    """What goes on from here: the energy that came by strong edges."""
    rows: Rows | None


@dataclass(frozen=True)
class Activation:
    nodes: Keys
    """Every node that energy reached, the seeds too, sorted."""
    energy: Scores
    _hops: list[_Hop]

    def strongest(self, count: int, threshold: float = 0) -> Positions:
        top = best(self.energy, self.nodes, count)
        return top[self.energy[top] >= threshold]

    def arrivals(self) -> list[Rows]:
        """For each hop, the rows of the edges by which most energy came to each node that it reached."""
        return [hop.rows.take(hop.reached.edge) for hop in self._hops if hop.rows is not None]

    def path(self, node: int) -> list[Step]:
        """The way from a seed by which most energy came to a node."""
        arrivals = []
        for depth, hop in enumerate(self._hops):
            at = int(hop.reached.nodes.searchsorted(np.uint64(node)))
            if at < len(hop.reached.nodes) and hop.reached.nodes[at] == node:
                arrivals.append((-hop.reached.energy[at], depth, at))
        _, depth, at = min(arrivals)
        steps, layer = [], self._hops[depth].reached
        while (rows := self._hops[depth].rows) is not None:
            steps.append(Step(int(layer.nodes[at]), rows[layer.edge[at]]))
            depth, at = depth - 1, layer.source[at]
            layer = self._hops[depth].frontier
        return [Step(int(layer.nodes[at]), None), *reversed(steps)]
