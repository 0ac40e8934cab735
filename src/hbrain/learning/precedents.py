"""Questions that got feedback, as guides to new ones: by their wording, their meaning, and where they were answered."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from hbrain.recall.entry import UNSEEN_PASSAGES, Entry
from hbrain.recall.guide import Centred, Floats, unit_rows
from hbrain.recall.index.layout import layout
from hbrain.recall.index.table import Keys, Positions, Scores, Table
from hbrain.recall.index.vectors import VectorSet
from hbrain.settings.learning import FeedbackWeights
from hbrain.store.usage import Judged, Ref, Search

_ROW = layout("weighed", value="f4").row
_NEIGHBOURS = 40
_STRANGER = 0.02
"""Neighbours share the say with this much of none, so that distant ones have little."""
_SAME = 0.8
"""From this likeness up, a question is taken more and more for the same one."""
_SHOWN = 10
_MOST_TIMES = 15
"""More confirmations do not strengthen a passage's wording, or a favourite would answer everything."""


class Precedent(NamedTuple):
    search: Search
    verdicts: dict[int, bool]
    """By position."""
    shown: dict[int, float]
    """The share of attention that each passage had in the search's results."""

    @property
    def terms(self) -> Keys:
        return np.frombuffer(self.search.terms, np.uint64, len(self.search.terms) // 8)

    @property
    def useful(self) -> list[int]:
        return [passage for passage, useful in self.verdicts.items() if useful]


def precedents_of(feedback: Sequence[Judged], positions: Mapping[Ref, int]) -> list[Precedent]:
    """One for each question, however often it was judged, with the last word on each passage that still exists."""
    by_question: dict[tuple[str, bytes], Precedent] = {}
    for search, verdicts in feedback:
        shown = {positions[r.ref]: max(r.energy, 1e-9) ** 0.7 for r in search.results[:_SHOWN] if r.ref in positions}
        total = sum(shown.values())
        first = Precedent(search, {}, {passage: energy / total for passage, energy in shown.items()})
        own = by_question.setdefault((search.question, search.terms), first).verdicts
        own |= {positions[ref]: useful for ref, useful in verdicts.items() if ref in positions}
    return [one for _, one in sorted(by_question.items()) if one.verdicts]


class Precedents:
    def __init__(
        self, cases: Sequence[Precedent], series: Positions, vectors: Centred, embedder: str, weights: FeedbackWeights
    ) -> None:
        """`series` numbers each passage's series of documents."""
        self._cases, self._weights = cases, weights
        self._wording = self._index_wording()
        self._ties = self._tie_terms()
        self._vectors = VectorSet.of(np.array([_vector(case.search, embedder, vectors.dimensions) for case in cases]))
        self._directions = self._point(vectors)
        self._standing = self._weigh_standing(series)

    def advise(self, entry: Entry) -> tuple[Scores, Floats]:
        """What to add to each passage's merit, and the direction in which like questions found their answers."""
        count, keys = len(self._cases), entry.term_keys
        rarity = self._rarity(self._wording.ranges(keys)[1])
        which, rows = self._wording.find(keys)
        length = max(1e-9, float(np.linalg.norm(rarity)))
        wording = np.bincount(rows["passage"], rows["value"] * rarity[which], count) / length
        likeness = wording / 2 + np.maximum(self._vectors.cosines(entry.vector)[0] - 0.5, 0)

        which, rows = self._ties.find(keys)
        shares = self._weights.wording * rarity / max(1e-9, rarity.sum())
        leaning = self._standing + np.bincount(rows["passage"], rows["value"] * shares[which], len(self._standing))

        near = np.argsort(-likeness, kind="stable")[:_NEIGHBOURS]
        same: dict[int, float] = {}
        for case in near[likeness[near] > _SAME][::-1]:  # the likest has the last word
            sureness = (likeness[case] - _SAME) / (1 - _SAME)
            same |= {p: sureness if useful else -sureness for p, useful in self._cases[case].verdicts.items()}
        leaning[list(same)] += self._weights.same_question * np.array(list(same.values()))
        say = likeness[near] ** 4
        return leaning, (say / (say.sum() + _STRANGER)).astype(np.float32) @ self._directions[near]

    def _rarity(self, holders: Positions) -> Scores:
        """Among questions, where "how" and "can" are common, though they may be rare in the documents."""
        return np.log1p((len(self._cases) + UNSEEN_PASSAGES - holders + 0.5) / (holders + 0.5))

    def _index_wording(self) -> Table:
        """By term, the precedents that hold it, with its weight in their unit vector of terms."""
        keys = np.concatenate([case.terms for case in self._cases])
        owner = np.arange(len(self._cases)).repeat([len(case.terms) for case in self._cases])
        _, which, holders = np.unique(keys, return_inverse=True, return_counts=True)
        rarity = self._rarity(holders)[which]
        return _table(keys, owner, rarity / np.sqrt(np.bincount(owner, rarity**2))[owner])

    def _tie_terms(self) -> Table:
        """By term, the passages that answered a question that held it, each at ln(1 + all that it has answered)."""
        asked: dict[int, list[Keys]] = defaultdict(list)
        for case in self._cases:
            for passage in case.useful:
                asked[passage].append(case.terms)
        terms = [np.unique(np.concatenate(own)) for own in asked.values()]
        sizes, times = list(map(len, terms)), np.array([min(len(own), _MOST_TIMES) for own in asked.values()])
        passages = np.array(list(asked), np.intp).repeat(sizes)
        return _table(np.concatenate([np.empty(0, np.uint64), *terms]), passages, np.log1p(times).repeat(sizes))

    def _point(self, vectors: Centred) -> Floats:
        """For each precedent, toward what answered it, and away from what was shown in its place."""
        passages = np.unique([passage for case in self._cases for passage in (*case.verdicts, *case.shown)])
        matrix = vectors.at(passages)

        def blend(shares: Mapping[int, float]) -> Floats:
            return np.array(list(shares.values()), np.float32) @ matrix[passages.searchsorted(list(shares))]

        answers = unit_rows(np.array([blend(dict.fromkeys(case.useful, 1)) for case in self._cases]))
        shown = unit_rows(np.array([blend(case.shown if case.useful else {}) for case in self._cases]))
        return self._weights.toward_answers * answers - self._weights.away_from_shown * shown

    def _weigh_standing(self, series: Positions) -> Scores:
        """What holds whatever the question: how often a passage, and its series, have been the answer."""
        answered = [case for case in self._cases if case.useful]
        confirmed, shown, sizes = np.zeros(len(series)), np.zeros(len(series)), np.bincount(series)
        in_series = np.zeros(len(sizes))
        for case in answered:
            confirmed[case.useful] += 1
            in_series[series[case.useful]] += 1
            shown[list(case.shown)] += list(case.shown.values())
        weights, expected = self._weights, sizes * len(answered) / len(series)
        of_series = weights.series * np.log1p(in_series) - weights.series_size * np.log1p(expected)
        return np.asarray(weights.confirmed * np.log1p(confirmed) - weights.shown * np.log1p(shown) + of_series[series])


def _vector(search: Search, embedder: str, dimensions: int) -> NDArray[np.int8]:
    """One from another embedder says nothing, until `reindex` has replaced it."""
    usable = search.embedder == embedder and len(search.vector) == dimensions
    return np.frombuffer(search.vector if usable else bytes(dimensions), np.int8)


def _table(keys: Keys, owners: Positions, values: Scores) -> Table:
    rows = np.empty(len(keys), _ROW)
    rows["passage"], rows["value"] = owners, values
    return Table.of(keys, rows)
