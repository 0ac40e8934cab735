import math
import random
from collections import Counter, defaultdict

import numpy as np
import pytest

from hbrain.recall.spreading import Edges, Kernel

DAMPING = {"sqrt": math.sqrt, "linear": float, "log": lambda fan: max(1, math.log(fan)), "none": lambda fan: 1}


def spread(kernel, seeds, edges):
    def edges_of(nodes):
        leaving = [(at, to, weight) for at, node in enumerate(nodes) for origin, to, weight in edges if origin == node]
        source, target, weight = (np.array([edge[n] for edge in leaving], kind) for n, kind in enumerate("lLd"))
        return Edges(
            source, target, weight, np.ones(len(source), bool), np.zeros(len(source), [("passage", "i4")]), target
        )

    found = kernel.spread(np.array([n for n, _ in seeds], np.uint64), np.array([e for _, e in seeds]), edges_of)
    return dict(zip(found.nodes.tolist(), found.energy.tolist(), strict=True))


def reference(kernel, seeds, edges):
    fan, layer = Counter(origin for origin, _, _ in edges), defaultdict(float)
    for node, energy in seeds:
        layer[node] += energy
    total = Counter(layer)
    for _ in range(kernel.hops):
        arrived = defaultdict(float)
        for origin, target, weight in edges:
            if origin in layer:
                damping = DAMPING[kernel.fan_normalizer](fan[origin]) if fan[origin] > kernel.fan_trigger else 1
                arrived[target] += layer[origin] * weight * kernel.decay / damping
        newcomers = sorted(set(arrived) - set(total), key=lambda node: -arrived[node])
        for node in newcomers[max(0, kernel.max_visited - len(total)) :]:
            del arrived[node]
        total.update(arrived)
        layer = {node: energy for node, energy in arrived.items() if energy >= kernel.faintest}
    return dict(total)


@pytest.mark.parametrize("normalizer", DAMPING)
def test_summed_energy_on_random_graphs(normalizer):
    for seed in range(40):
        rng = random.Random(seed)
        edges = [(int(rng.paretovariate(0.7)) % 30, rng.randrange(30), rng.uniform(0.05, 1)) for _ in range(120)]
        seeds = [(rng.randrange(8), rng.random()) for _ in range(4)]
        kernel = Kernel("sum", rng.randint(1, 4), 0.7, normalizer, 5, rng.choice([12, 1000]), rng.choice([0, 0.05]))
        assert spread(kernel, seeds, edges) == pytest.approx(reference(kernel, seeds, edges))


@pytest.mark.parametrize(
    ("weights", "energy"),
    [([0.8], 0.50), ([0.8, 0.7], 0.25), ([0.8 * 0.1], 0.05), ([0.3], 0.19)],
    ids=["a slot", "then a condition", "a gate's conflict", "a concession"],
)
def test_the_default_constants_keep_energy_alive(weights, energy):
    edges = [(node, node + 1, weight) for node, weight in enumerate(weights)]
    found = spread(Kernel("sum", 2, 0.7, "sqrt", 20), [(0, 0.9)], edges)[len(weights)]
    assert round(found, 2) == energy
    assert found > 0.05
