"""Place a graph's nodes so that their captions can be read. The browser then has nothing to simulate."""

from collections.abc import Iterable, Mapping

import numpy as np

from hbrain.language.script import han_count

Places = dict[str, tuple[float, float]]

_ROUNDS = 160
_LINK, _ROW = 70, 56
"""In pixels: the length of a link at rest, and the height of a node with its caption."""
_REPULSION, _GRAVITY = 42.0, 0.02


def lay_out(captions: Mapping[str, str], links: Iterable[tuple[str, str]], before: Places) -> Places:
    """Links pull, nodes repel, and captions that overlap push each other aside. Known nodes start where they were."""
    if not captions:
        return {}
    number = {id: at for at, id in enumerate(captions)}
    joined = np.zeros((len(number), len(number)), np.float32)
    for a, b in links:
        joined[number[a], number[b]] = joined[number[b], number[a]] = 1
    widths = np.array([6.4 * len(words) + 5.6 * han_count(words) + 24 for words in captions.values()], np.float32)
    room = (widths[:, None] + widths) / 2
    new = np.array([id not in before for id in number])
    points = np.array([before.get(id, (0, 0)) for id in number], np.float32)
    points[new] = (joined @ points)[new] + np.random.default_rng(0).normal(0, _LINK, (new.sum(), 2))
    for progress in np.linspace(0 if new.all() else 0.5, 1, _ROUNDS if new.all() else _ROUNDS // 2).tolist():
        x, y = (axis[:, None] - axis for axis in points.T)
        apart = np.sqrt(x * x + y * y) + 1
        push = _REPULSION / apart**2 - 0.25 * joined * (1 - _LINK / apart)
        if progress > 0.4:  # clusters first find their places by passing through each other
            push += 2 * np.maximum(0, 1 - np.maximum(abs(x) / room, abs(y) / _ROW)) * _ROW / apart
        force = np.stack([(push * x).sum(axis=1), (push * y).sum(axis=1)], axis=1) - _GRAVITY * points
        reach = 80 * (1 - progress) ** 2 + 1
        points += force * np.minimum(1, reach / (np.linalg.norm(force, axis=1, keepdims=True) + 1e-6))
    return {id: (x, y) for id, (x, y) in zip(number, points.tolist(), strict=True)}
