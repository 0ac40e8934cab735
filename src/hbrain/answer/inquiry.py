"""One question, from the search to the answer."""

import secrets
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import date
from functools import partial
from typing import NamedTuple

from hbrain.answer.overview import overview
from hbrain.answer.quoted import quoted
from hbrain.answer.written import Writer
from hbrain.curation import conflicts
from hbrain.curation.timeline import as_it_stood
from hbrain.domain.learning_results import overlap
from hbrain.domain.results import Answer, Evidence, SearchResult
from hbrain.errors import InputError
from hbrain.learning.learner import Learner
from hbrain.providers.llm import Llm
from hbrain.recall.entities import Knowledge
from hbrain.recall.entry import Entry
from hbrain.recall.hits import Gated, Hit
from hbrain.recall.index.follower import Index
from hbrain.recall.searcher import Searcher
from hbrain.store import documents
from hbrain.store.ids import storable
from hbrain.store.space import Transaction

LONGEST_QUESTION = 4000
MOST_RESULTS = 1000

_EVIDENCE, _ENTITIES, _PASSAGES_FOR_ENTITIES = 10, 5, 5

Day = date | str | None


class _Search(NamedTuple):
    tx: Transaction
    entry: Entry
    gated: Gated
    result: SearchResult


class Inquiry:
    def __init__(self, index: Index, searcher: Searcher, learner: Learner, llm: Llm | None) -> None:
        self._index, self._searcher, self._learner, self._llm = index, searcher, learner, llm

    def search(self, question: str, k: int, *, deep: bool, learn: bool, as_of: Day) -> SearchResult:
        if not (isinstance(k, int) and 1 <= k <= MOST_RESULTS):
            raise InputError(f"k must be from 1 to {MOST_RESULTS}, not {k}")
        with self._searching(question, k, as_of, deep=deep) as search:
            if learn:
                self._learner.searched(search.result, search.entry, search.gated.hits[:k])
            return search.result

    def ask(self, question: str, *, learn: bool, as_of: Day, on_text: Callable[[str], None] | None) -> Answer:
        with self._searching(question, _EVIDENCE, as_of) as (tx, entry, gated, result):
            digested = overview(tx, entry.index, result)
            answer = digested or quoted(entry, gated, result, self._searcher.embedder)
        hits = gated.hits[:_EVIDENCE]
        seen = hits[:]

        def search(query: str) -> SearchResult:
            if query == result.question:
                return result
            with self._searching(query, _EVIDENCE, as_of) as further:
                seen.extend(further.gated.hits)
                return further.result

        if self._llm and not digested:
            answer = Writer(self._llm).write(result.question, search, self._text_of, lambda: answer, on_text)
        if learn:
            # A quoted answer cites what ranked best, so to count its citations would let the ranking reward itself.
            citations = answer.citations if answer.writer else []
            cited = [hit for hit in seen if any(overlap(hit.passage.cite(), one) for one in citations)]
            self._learner.searched(result, entry, hits, cited)
        return answer

    @contextmanager
    def _searching(self, question: str, k: int, as_of: Day, *, deep: bool = False) -> Iterator[_Search]:
        question = checked(question)
        with self._index.reading() as (tx, now):
            snapshot = as_it_stood(tx, now, as_of)
            entry = self._searcher.entry(snapshot, question)
            gated = self._searcher.follow(tx, entry, k, partial(self._learner.experience.guide, tx, now), deep=deep)
            gated = gated._replace(hits=self._learner.primed(tx, gated.hits))
            hits = gated.hits[:k]
            best = [hit.passage for hit in hits[:_PASSAGES_FOR_ENTITIES]]
            result = SearchResult(
                id=secrets.token_hex(8),
                question=question,
                evidence=[_evidence(hit) for hit in hits],
                entities=Knowledge(tx, snapshot).around(question, best, _ENTITIES),
                suppressed=gated.suppressed,
                conflicts=conflicts.touching(tx, snapshot, question, hits),
            )
            yield _Search(tx, entry, gated, result)

    def _text_of(self, id: str) -> str:
        """Nothing, if the document has been forgotten since it was found."""
        with self._index.reading() as (tx, _):
            return "".join(documents.markdown(tx, entry.serial) for entry in documents.entries_by_id(tx, [id]).values())


def checked(question: str) -> str:
    if not isinstance(question, str) or not question.strip():
        raise InputError("The question is empty")
    if len(question) > LONGEST_QUESTION:
        raise InputError(f"A question takes up to {LONGEST_QUESTION:,} characters, and this has {len(question):,}")
    return storable(question)


def _evidence(hit: Hit) -> Evidence:
    passage = hit.passage
    id = f"{passage.document}#{passage.ordinal}"
    return Evidence(**vars(passage.cite()), id=id, score=round(hit.score, 6), path=hit.path, steps=list(hit.steps))
