"""Spread a question's energy along chains of passages, toward what it still lacks.

The question has one unit of energy. It is shared among the entries by a softmax, and each chain shares its own in the
same way among its choices, of which one is to end. A passage's chance is the sum of the energy that arrives at it.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from hbrain.recall.candidates import Candidates, weighed
from hbrain.recall.entry import Entry
from hbrain.recall.frontier import NOWHERE, Chain, Choices, Frontier, Step
from hbrain.recall.guide import Guide
from hbrain.recall.index.table import Scores, best
from hbrain.settings.ranking import Ranking

_LEAST_SOURCE = 0.05
_HAIR = 1e-6


class Reached(NamedTuple):
    route: Chain
    """The way by which most energy came, from an entry to the passage itself."""
    chances: tuple[float, ...]
    """Of each passage of the route."""


class Hop:
    """One step of all the chains."""

    def __init__(self, chains: Sequence[Chain], energy: Scores, choices: Choices, guide: Guide, usual: float) -> None:
        """`usual` is what the guide adds to a likely entry. Taking it off keeps the odds of ending as they were."""
        self._chains, self._choices = chains, choices
        candidates, links, weights = choices.candidates, choices.links, guide.ranking
        self._pull = np.exp(
            weighed(links.features, weights.link)[choices.link] + weighed(choices.bearings, weights.bearing)
        )
        merit = weighed(candidates.own, weights.step) + weighed(choices.gains, weights.gain)
        merit += guide.merit(candidates.passages) - usual
        np.put_along_axis(merit, candidates.row[choices.members], -np.inf, axis=1)
        end = weighed(choices.ends, weights.end)[:, None]
        ceiling = np.maximum(merit.max(1, keepdims=True), end)
        self._cell = choices.chain * merit.shape[1] + candidates.row[links.target[choices.link]]
        odds = np.exp(merit - ceiling) * (1 + np.bincount(self._cell, self._pull, merit.size).reshape(merit.shape))
        self.flow: Scores = odds * energy[:, None] / (odds.sum(1, keepdims=True) + np.exp(end - ceiling))
        """From each chain to each candidate."""
        self.passages = candidates.passages

    def extended(self, cell: int) -> Chain:
        """The chain that a cell of `flow` stands for, by its strongest link unless a jump is likelier."""
        chain, row = divmod(cell, len(self.passages))
        links, order = self._choices.links, self._choices.candidates.entry.index.order
        step, ways = Step(int(self.passages[row])), np.flatnonzero(self._cell == cell)
        if self._pull[ways].sum() > 1:
            own = self._choices.link[ways]
            link = own[best(self._pull[ways], order[links.source[own]] + links.phrase["name"][own], 1)[0]]
            step = Step(step.passage, int(links.source[link]), links.phrase[link])
        return (*self._chains[chain], step)

    def strongest(self, weights: Ranking) -> tuple[list[Chain], Scores]:
        """The chains that go on. Those that hold the same passages in another order are one."""
        flow, order = self.flow.ravel(), self._choices.candidates.entry.index.order[self.passages]
        ties = (order + np.arange(len(self._chains), dtype=np.uint64)[:, None]).ravel()
        grown: dict[frozenset[int], list[int]] = {}
        for cell in best(flow, ties, 3 * weights.beam).tolist():
            chain, row = divmod(cell, len(order))
            members = frozenset((*(step.passage for step in self._chains[chain]), int(self.passages[row])))
            grown.setdefault(members, []).append(cell)
        totals = [(round(sum(flow[cell] for cell in cells), 9), cells[0]) for cells in grown.values()]
        ranked = sorted(totals, key=lambda pair: -pair[0])[: weights.beam]
        kept = [(total, cell) for total, cell in ranked if total > weights.least_energy]
        return [self.extended(cell) for _, cell in kept], np.array([total for total, _ in kept])


def spread(entry: Entry, guide: Guide, count: int) -> list[Reached]:
    """The `count` likeliest passages, likeliest first."""
    index, weights = entry.index, guide.ranking
    entered = Candidates(entry, np.sort(entry.strongest(max(weights.entries, count), guide.leaning)))
    learned = guide.merit(entered.passages)
    merit = weighed(entered.own, weights.entry) + learned
    odds = np.exp(np.maximum(merit - merit.max(), -600))
    energy, direct = odds / odds.sum(), np.zeros(index.size)
    direct[entered.passages], usual = energy, float(energy @ learned)
    first = best(energy, index.order[entered.passages], weights.beam)
    first = first[energy[first] > weights.least_energy]
    chains: list[Chain] = [(Step(passage),) for passage in entered.passages[first].tolist()]
    chance, energy, frontier, hops = direct.copy(), energy[first], Frontier(entered), list[Hop]()
    while chains:
        hops.append(hop := Hop(chains, energy, frontier.choices(chains), guide, usual))
        chance[hop.passages] += hop.flow.sum(0)
        chains, energy = hop.strongest(weights) if len(hops) < weights.hops else ([], energy)
    recalled_by = _associate(chance, guide, index.alive)
    held = np.flatnonzero(chance)
    # The start of the likeliest route leads the results, so that they read in the order of the chain.
    likeliest = int(held[best(np.log(chance[held]), index.order[held], 1)[0]])
    chance[_route(likeliest, direct[likeliest], hops)[0].passage] = chance[likeliest] * (1 + _HAIR)
    top = held[best(np.log(chance[held]), index.order[held], count)].tolist()
    routes = []
    for passage in top:
        source = recalled_by.get(passage, passage)
        routes.append(_route(source, direct[source], hops) + (Step(passage, source),) * (source != passage))
    return [Reached(route, tuple(min(1.0, float(chance[step.passage])) for step in route)) for route in routes]


def _associate(chance: Scores, guide: Guide, alive: NDArray[np.bool_]) -> dict[int, int]:
    """Pass chance along the learned edges. Returns the source of each passage that got most of its own that way."""
    sources = np.flatnonzero(chance > _LEAST_SOURCE).tolist() if guide.edges else []
    flows = [(chance[s] * w, s, t) for s in sources for t, w in guide.edges.get(s, {}).items() if alive[t]]
    recalled_by = {target: source for flow, source, target in sorted(flows) if flow > chance[target]}
    for flow, _, target in flows:
        chance[target] += flow
    return recalled_by


def _route(passage: int, direct: float, hops: list[Hop]) -> Chain:
    most, arrival = direct, None
    for hop in hops:
        row = int(hop.passages.searchsorted(passage))
        if row < len(hop.passages) and hop.passages[row] == passage:
            for chain, flow in enumerate(hop.flow[:, row].tolist()):
                if flow > most * (1 + 1e-9):
                    most, arrival = flow, (hop, chain * len(hop.passages) + row)
    steps = {step.passage: step for step in arrival[0].extended(arrival[1])} if arrival else {}
    route = [steps.get(passage, Step(passage))]
    while route[0].source != NOWHERE:
        route.insert(0, steps[route[0].source])
    return tuple(route)
