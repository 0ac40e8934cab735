"""What plain use does to a memory: how far it primes a question, and how little consolidation unsettles."""

import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from statistics import mean, median

from hbrain.domain.results import Result
from hbrain.memory import Memory
from hbrain.store import learned, usage

_MOST_QUESTIONS = 200


class UseFigures(Result):
    """In percent."""

    questions: int
    priming: float
    """The median share of its time that a search saves when its question comes again in the same session."""
    top_10_change: float
    """The mean share of a question's first ten passages that consolidation replaces."""


def report(memory: Memory, questions: Sequence[str]) -> UseFigures | None:
    """None if the space logs nothing, or has a history of its own, which this would add to."""
    before = memory.learned()
    if before.searches or before.passages_hit or before.revisions or not memory.settings.learning.log:
        return None
    asked = list(dict.fromkeys(questions))[:_MOST_QUESTIONS]

    def seconds(question: str) -> float:
        began = time.perf_counter()
        memory.search(question)
        return time.perf_counter() - began

    def tops() -> list[set[str]]:
        return [{passage.id for passage in memory.search(question, learn=False).evidence} for question in asked]

    with _leaving_no_trace(memory):
        times = [(seconds(question), seconds(question)) for question in asked]
        used = tops()
        memory.consolidate()
        changed = [len(old - new) / max(1, len(old)) for old, new in zip(used, tops(), strict=True)]
    saved = median(1 - again / first for first, again in times)
    return UseFigures(questions=len(asked), priming=round(100 * saved, 1), top_10_change=round(100 * mean(changed), 1))


@contextmanager
def _leaving_no_trace(memory: Memory) -> Iterator[None]:
    try:
        yield
    finally:
        memory._engine.learner.journal.flush()
        memory._engine.searcher.primed.clear()
        with memory._space.writing() as tx:
            learned.clear(tx)
            usage.drop_hits(tx)
