"""Replay of logged searches: what was active together is tied together."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import permutations
from math import fsum, sqrt
from typing import NamedTuple

from hbrain.settings.learning import Learning, Salience
from hbrain.store.learned import Edge
from hbrain.store.usage import Judged, Ref, Returned, Search

DAY = 86_400
NOISE = 0.05
"""A result with less energy than this was hardly activated."""

_FAINT = 0.01
_MOST_ACTIVE = 5
_MOST_CONFIRMED = 20


class Active(NamedTuple):
    ref: Ref
    energy: float
    salience: float


class Pair(NamedTuple):
    a: Active
    b: Active
    confirmed: bool = False
    shortcut: bool = False

    def growth(self, rate: float) -> float:
        """Hebb's rule: rate * a_i * a_j * mu. A pair is as salient as its lesser part."""
        return rate * self.a.energy * self.b.energy * min(self.a.salience, self.b.salience)


def saliences(results: Sequence[Returned], levels: Salience) -> list[float]:
    """Of each result of one search, short of feedback."""
    energies = [result.energy for result in results]
    mean = fsum(energies) / max(1, len(energies))
    high = mean + 2 * sqrt(fsum((energy - mean) ** 2 for energy in energies) / max(1, len(energies)))

    def level(result: Returned) -> float:
        if result.cited:
            return levels.cited
        if result.energy < NOISE:
            return levels.noise
        return levels.outstanding if result.energy > high else levels.ordinary

    return list(map(level, results))


def replay(searches: Iterable[Search], feedback: Sequence[Judged], settings: Learning) -> list[Edge]:
    """What the searches add to each edge. A question counts once, however often it was asked."""
    by_pair: dict[tuple[Ref, Ref], dict[str, Pair]] = defaultdict(dict)
    judged = {one.search.id for one in feedback}
    for search in (search for search in searches if search.id not in judged):
        for pair in _used_together(search.results, settings.salience):
            by_pair[pair.a.ref, pair.b.ref][search.question] = pair
    for search, verdicts in feedback:
        useful = [Active(ref, 1, settings.salience.confirmed) for ref, helped in verdicts.items() if helped]
        for a, b in permutations(useful[:_MOST_CONFIRMED], 2):
            by_pair[a.ref, b.ref][search.question] = Pair(a, b, confirmed=True)
    return [
        Edge(*ends, fsum(pair.growth(settings.rate) for pair in pairs), any(pair.shortcut for pair in pairs))
        for ends, by_question in by_pair.items()
        for pairs in [by_question.values()]
        if ends[0] != ends[1] and (len(pairs) >= settings.often or any(pair.confirmed for pair in pairs))
    ]


def decay(age_seconds: float, settings: Learning) -> float:
    return float(0.5 ** min(100, max(0, age_seconds) / DAY / settings.half_life_days))


def in_force(added: Iterable[tuple[float, Edge]], now: float, settings: Learning) -> dict[Ref, dict[Ref, float]]:
    """Each passage's edges: the decayed sum of what was added, scaled down together if they pass the cap."""
    weights: dict[Ref, dict[Ref, float]] = defaultdict(lambda: defaultdict(float))
    for at, edge in added:
        weights[edge.source][edge.target] += max(0, edge.weight) * decay(now - at, settings)
    return {source: _capped(out, settings.homeostasis_cap) for source, out in weights.items()}


def _capped(out: dict[Ref, float], cap: float) -> dict[Ref, float]:
    total = fsum(out.values())
    return {target: weight * cap / total if total > cap else weight for target, weight in out.items()}


def _used_together(results: Sequence[Returned], levels: Salience) -> Iterator[Pair]:
    nodes = [Active(r.ref, r.energy, mu) for r, mu in zip(results, saliences(results, levels), strict=True)]
    active = [n for rank, (n, r) in enumerate(zip(nodes, results, strict=True)) if rank < _MOST_ACTIVE or r.cited]
    yield from (Pair(a, b) for a, b in permutations(active, 2) if min(a.energy, b.energy) >= _FAINT)
    for result, end in zip(results, nodes, strict=True):
        if result.origin is not None and 0 <= result.origin < len(nodes) and result.energy >= NOISE:
            yield Pair(nodes[result.origin], end, shortcut=True)
