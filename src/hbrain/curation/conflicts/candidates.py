"""Pairs of statements that the index files under one frame, with different stances."""

from itertools import combinations
from typing import NamedTuple

import numpy as np

from hbrain.recall.index.claim_rows import CLAIMS, FRAMES
from hbrain.recall.index.snapshot import Snapshot
from hbrain.recall.index.table import Keys, Rows, run_starts

_MOST_STANCES = 6
"""More values than this for one frame are a series, such as a daily reading, and no disagreement."""
_MOST_ROWS = 1000
"""A frame that more statements have is a template."""
_MOST_REPEATS = 3
"""How many of the statements that take one stance stand for it."""


class Side(NamedTuple):
    address: int
    number: int
    """Its place among the passage's statements."""


class _Row(NamedTuple):
    side: Side
    stance: int
    topic: int
    whole: bool


def candidates(snapshot: Snapshot, addresses: Keys | None) -> set[tuple[Side, Side]]:
    """Those with a side in one of some passages, or with None all."""
    frames = np.unique(_every_frame(snapshot) if addresses is None else snapshot.find(FRAMES, addresses)[1]["frame"])
    counts = snapshot.count(CLAIMS, frames)
    if not len(frames := frames[(counts > 1) & (counts <= _MOST_ROWS)]):
        return set()
    which, rows = snapshot.find(CLAIMS, frames)
    stances, wholes = np.zeros(len(frames), np.uint32), np.zeros(len(frames), bool)
    stances[which], wholes[which[rows["whole"]]] = rows["stance"], True
    mixed = np.bincount(which, rows["stance"] != stances[which], len(frames)) > 0
    if not len(kept := np.flatnonzero((mixed & wholes)[which])):
        return set()
    kept = kept[np.lexsort((rows["number"][kept], snapshot.order[rows["passage"][kept]], which[kept]))]
    asked = None if addresses is None else set(addresses.tolist())
    return {
        (a.side, b.side)
        for group in np.split(kept, run_starts(which[kept])[1:])
        for a, b in _pairs(_rows(snapshot, rows.take(group)))
        if asked is None or a.side.address in asked or b.side.address in asked
    }


def _every_frame(snapshot: Snapshot) -> Keys:
    return np.concatenate([np.empty(0, np.uint64), *(part.tables[CLAIMS.name].keys for part, _ in snapshot.parts)])


def _rows(snapshot: Snapshot, rows: Rows) -> list[_Row]:
    sides = map(Side, snapshot.address[rows["passage"]].tolist(), rows["number"].tolist())
    return list(map(_Row, sides, rows["stance"].tolist(), rows["topic"].tolist(), rows["whole"].tolist()))


def _pairs(rows: list[_Row]) -> list[tuple[_Row, _Row]]:
    """Of one frame's rows. A statement without a topic may be about any of the others'."""
    by_topic: dict[int, dict[int, list[_Row]]] = {}
    for row in rows:
        by_topic.setdefault(row.topic, {}).setdefault(row.stance, []).append(row)
    shown = {
        topic: [row for own in stances.values() for row in sorted(own, key=lambda row: not row.whole)[:_MOST_REPEATS]]
        for topic, stances in by_topic.items()
        if len(stances) <= _MOST_STANCES
    }
    pairs = [pair for own in shown.values() for pair in combinations(own, 2)]
    if len(shown) <= _MOST_STANCES:
        pairs += [(a, b) for a in shown.get(0, ()) for topic, own in shown.items() if topic for b in own]
    return [(a, b) for a, b in pairs if a.stance != b.stance and (a.whole or b.whole)]
