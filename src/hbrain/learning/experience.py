"""All that is in force, held as arrays that follow the store."""

import threading
from functools import cached_property

import numpy as np

from hbrain.language.parser import Parser
from hbrain.learning.adapters import Views, stored_tuning
from hbrain.learning.places import Places
from hbrain.learning.precedents import Precedents, precedents_of
from hbrain.learning.replay import in_force
from hbrain.providers.embedder import Embedder
from hbrain.recall.entry import Entry
from hbrain.recall.guide import Centred, Guide
from hbrain.recall.index.snapshot import Snapshot
from hbrain.settings import Settings
from hbrain.store import learned, usage
from hbrain.store.space import Transaction


class _Loaded:
    """As the store has it. Edges decay up to the last revision, so a ranking changes only when one is made."""

    def __init__(self, tx: Transaction, stamp: int, settings: Settings, embedder: str) -> None:
        self.stamp = stamp
        self.feedback = usage.judged(tx, in_force=True)
        last = max((revision.made_at for revision in learned.history(tx) if not revision.undone), default=0)
        self.edges = in_force(learned.edges(tx), last, settings.learning)
        self.tuned = stored_tuning(learned.tuning(tx), settings.ranking, embedder)
        self.refs = {ref for source, out in self.edges.items() for ref in (source, *out)}
        for search, verdicts in self.feedback:
            self.refs.update(verdicts, (result.ref for result in search.results))


class _Placed:
    """On the passages of one snapshot."""

    def __init__(
        self, tx: Transaction, index: Snapshot, loaded: _Loaded, places: Places, settings: Settings, embedder: str
    ) -> None:
        self.index, self.loaded = index, loaded
        at = places.positions(tx, index, loaded.refs)
        self.edges = {
            at[source]: {at[target]: weight for target, weight in out.items() if target in at}
            for source, out in loaded.edges.items()
            if source in at
        }
        self.precedents = None
        if cases := precedents_of(loaded.feedback, at):
            weights = settings.learning.feedback
            self.precedents = Precedents(cases, places.series(tx, index), self.vectors, embedder, weights)

    @cached_property
    def vectors(self) -> Centred:
        return Centred(self.index)


class Experience:
    def __init__(self, parser: Parser, embedder: Embedder, settings: Settings) -> None:
        self._parser, self._embedder, self._settings = parser, embedder, settings
        self._places, self._placing = Places(), threading.Lock()
        self._placed: _Placed | None = None

    def guide(self, tx: Transaction, index: Snapshot, entry: Entry) -> Guide:
        """`index` is the snapshot of `tx`. The entry's may hide some of its passages."""
        if (stamp := learned.stamp(tx)) is None:
            return Guide(self._settings.ranking)
        placed = self._current(tx, index, stamp)
        tuned, leaning = placed.loaded.tuned, None
        ranking, directions = tuned.applied(Views(entry.question, entry.vector, self._parser, self._embedder))
        if placed.precedents:
            leaning, direction = placed.precedents.advise(entry)
            directions.append(direction)
        return Guide(ranking, leaning, (placed.vectors, np.sum(directions, 0)) if directions else None, placed.edges)

    def release(self) -> None:
        self._placed = None

    def _current(self, tx: Transaction, index: Snapshot, stamp: int) -> _Placed:
        with self._placing:
            placed, embedder = self._placed, self._embedder.name
            same = placed and placed.loaded.stamp == stamp
            loaded = placed.loaded if placed and same else _Loaded(tx, stamp, self._settings, embedder)
            if not (placed and same and placed.index is index):
                placed = self._placed = _Placed(tx, index, loaded, self._places, self._settings, embedder)
            return placed
