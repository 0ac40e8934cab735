"""Scores of one ranking of documents, from 0 to 1, as trec_eval defines them."""

from collections.abc import Iterable, Mapping, Sequence
from math import log2


def recall(ranking: Sequence[str], gains: Mapping[str, float], k: int) -> float:
    """The share of the relevant documents that are among the first k."""
    return len(gains.keys() & ranking[:k]) / len(gains)


def ndcg(ranking: Sequence[str], gains: Mapping[str, float], k: int) -> float:
    return _dcg(gains.get(id, 0) for id in ranking[:k]) / _dcg(sorted(gains.values(), reverse=True)[:k])


def _dcg(gains: Iterable[float]) -> float:
    return sum(gain / log2(rank + 1) for rank, gain in enumerate(gains, 1))
