"""One question, from the search to the answer."""

import uuid
from collections.abc import Callable
from datetime import date

from hbrain.answer.overview import overview
from hbrain.answer.written import Writer
from hbrain.curation import conflicts
from hbrain.curation.timeline import as_it_stood
from hbrain.domain.results import Answer, Evidence, SearchResult
from hbrain.providers.llm import Llm
from hbrain.recall.entities import Knowledge
from hbrain.recall.index.follower import Index
from hbrain.recall.index.snapshot import Snapshot
from hbrain.recall.searcher import Searcher
from hbrain.store import documents
from hbrain.store.space import Transaction


class Inquiry:
    def __init__(self, index: Index, searcher: Searcher, llm: Llm | None) -> None:
        self._index, self._searcher, self._llm = index, searcher, llm

    def search(self, question: str, k: int, *, deep: bool, as_of: date | str | None) -> SearchResult:
        with self._index.reading() as (tx, snapshot):
            return self._search(tx, as_it_stood(tx, snapshot, as_of), question, k)

    def ask(self, question: str, *, as_of: date | str | None, on_text: Callable[[str], None] | None) -> Answer:
        def quoted() -> Answer:
            with self._index.reading() as (tx, now):
                snapshot = as_it_stood(tx, now, as_of)
                found = self._search(tx, snapshot, question, 10)
                return overview(tx, snapshot, found) or Answer(
                    text="".join(f"{e.quote} [1]" for e in found.evidence[:1]),
                    found=bool(found.evidence),
                    citations=list(found.evidence[:1]),
                    search=found,
                )

        def text_of(id: str) -> str:
            with self._index.reading() as (tx, _):
                return "".join(documents.markdown(tx, e.serial) for e in documents.entries_by_id(tx, [id]).values())

        if self._llm is None:
            return quoted()
        return Writer(self._llm).write(
            question, lambda query: self.search(query, 10, deep=False, as_of=as_of), text_of, quoted, on_text
        )

    def _search(self, tx: Transaction, snapshot: Snapshot, question: str, k: int) -> SearchResult:
        gated = self._searcher.search(tx, snapshot, question, k)
        hits = gated.hits[:k]
        return SearchResult(
            id=uuid.uuid4().hex,
            question=question,
            evidence=[
                Evidence(
                    **dict(hit.passage.cite()),
                    id=f"{hit.passage.document}#{hit.passage.ordinal}",
                    score=hit.score,
                    path=hit.path,
                )
                for hit in hits
            ],
            entities=Knowledge(tx, snapshot).around(question, [hit.passage for hit in hits[:5]], 5),
            suppressed=gated.suppressed,
            conflicts=conflicts.touching(tx, snapshot, question, hits),
        )
