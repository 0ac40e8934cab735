"""Score `search` on labelled questions, beside plain BM25 and plain vectors over the same passages."""

import time
from collections.abc import Callable, Sequence
from dataclasses import asdict
from functools import partial
from statistics import mean

import numpy as np

from hbrain.documents import Record, convert_text
from hbrain.domain.results import Result
from hbrain.errors import InputError
from hbrain.evaluation.beir import Question
from hbrain.evaluation.metrics import ndcg, recall
from hbrain.memory import Memory
from hbrain.recall.index.snapshot import Snapshot
from hbrain.recall.index.table import Scores, best
from hbrain.store import documents
from hbrain.store.space import Transaction

CUTOFFS = (1, 2, 5, 10)
_DEPTH = max(CUTOFFS)

Ranker = Callable[[int], list[str]]
"""The document of each of the best n passages."""


class MethodFigures(Result):
    """Means over the questions, in percent. A document ranks where its best passage does."""

    recall: dict[int, float]
    ndcg_at_10: float


class RetrievalFigures(Result):
    questions: int
    methods: dict[str, MethodFigures]
    latency_ms: dict[str, float]
    """Of a warm `search` for 10 passages, with the embedding of its question."""


def add_corpus(memory: Memory, corpus: Sequence[Record]) -> None:
    """Fill a space that is empty, or holds this corpus from an earlier run."""
    records = {record.id: record for record in corpus}
    for held in memory.documents():
        record = records.get(held.id)
        if record is None or (held.passages and memory.text(held.id) != convert_text(record.text).markdown):
            raise InputError(
                f"The space {memory.settings.space!r} holds {held.id!r}, which is not of this corpus. "
                "Name an empty one with --space"
            )
    memory.add_texts(map(asdict, corpus))


def score(memory: Memory, questions: Sequence[Question], on_question: Callable[[], None]) -> RetrievalFigures:
    rankings: dict[str, list[list[str]]] = {"hbrain": [], "BM25": [], "vectors": []}
    milliseconds: list[float] = []

    def searched(question: str, n: int) -> list[str]:
        began = time.perf_counter()
        found = memory.search(question, n, learn=False)
        if n == _DEPTH:
            milliseconds.append(1000 * (time.perf_counter() - began))
        return [passage.document for passage in found.evidence]

    memory.search(questions[0].text, learn=False)  # the models load outside the timing
    engine = memory._engine
    for question in questions:
        rankings["hbrain"].append(_ranking(question, partial(searched, question.text)))
        with engine.index.reading() as (tx, snapshot):
            entry = engine.searcher.entry(snapshot, question.text)
            for method, scores in (("BM25", entry.lexical), ("vectors", entry.cosine)):
                rankings[method].append(_ranking(question, partial(_by_scores, tx, snapshot, scores)))
        on_question()
    return RetrievalFigures(
        questions=len(questions),
        methods={method: _figures(questions, ranked) for method, ranked in rankings.items()},
        latency_ms={f"p{share}": round(float(np.percentile(milliseconds, share)), 1) for share in (50, 95)},
    )


def _ranking(question: Question, ranker: Ranker) -> list[str]:
    """The first ten documents, however many passages that takes."""
    depth = _DEPTH
    while True:
        passages = ranker(depth)
        # Some sets put the question itself in the corpus, and BEIR does not count it.
        ranked = [id for id in dict.fromkeys(passages) if id != question.id or id in question.gains]
        if len(ranked) >= _DEPTH or len(passages) < depth:
            return ranked[:_DEPTH]
        depth *= 3


def _by_scores(tx: Transaction, snapshot: Snapshot, scores: Scores, count: int) -> list[str]:
    matching = np.flatnonzero(snapshot.alive & (scores != 0))
    addresses = snapshot.address[matching[best(scores[matching], snapshot.order[matching], count)]].tolist()
    passages = documents.passages_at(tx, addresses)
    return [passages[address].document for address in addresses]


def _figures(questions: Sequence[Question], rankings: Sequence[list[str]]) -> MethodFigures:
    def percent(metric: Callable[[list[str], dict[str, float], int], float], k: int) -> float:
        pairs = zip(questions, rankings, strict=True)
        return round(100 * mean(metric(ranking, question.gains, k) for question, ranking in pairs), 1)

    return MethodFigures(recall={k: percent(recall, k) for k in CUTOFFS}, ndcg_at_10=percent(ndcg, _DEPTH))
