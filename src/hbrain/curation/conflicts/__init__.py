"""Statements that cannot both hold. A conflict is shown, and neither side is dropped."""

from collections.abc import Collection, Sequence

import numpy as np

from hbrain.curation.conflicts.finder import Found, find, with_verdicts
from hbrain.domain.results import Conflict
from hbrain.domain.stored import ORDINAL_BITS
from hbrain.language.script import language_of
from hbrain.language.words import question_words
from hbrain.recall.claims.wording import words_of
from hbrain.recall.hits import Hit
from hbrain.recall.index.snapshot import Snapshot
from hbrain.store.documents import entries_by_id
from hbrain.store.space import Transaction

_MOST_HITS, _MOST_SHOWN = 10, 5


def among(tx: Transaction, snapshot: Snapshot, documents: Collection[str] | None) -> list[Conflict]:
    """The conflicts that have a side in one of these documents, or with None all of them. It calls no LLM."""
    addresses = None
    if documents is not None:
        serials = np.array([entry.serial for entry in entries_by_id(tx, list(documents)).values()], np.uint64)
        addresses = snapshot.address[np.isin(snapshot.address >> np.uint64(ORDINAL_BITS), serials)]
    return with_verdicts(tx, find(tx, snapshot, addresses))


def touching(tx: Transaction, snapshot: Snapshot, question: str, hits: Sequence[Hit]) -> list[Conflict]:
    """The conflicts that have a side in a search's best hits and are about what was asked. It calls no LLM."""
    found = find(tx, snapshot, np.array([hit.passage.address for hit in hits[:_MOST_HITS]], np.uint64))
    if not found:
        return []
    asked = words_of(" ".join(word.text for word in question_words(question)))
    bearing = {one.conflict.key: _bearing(one, question, asked, hits[0]) for one in found}
    near = sorted(
        (one for one in found if bearing[one.conflict.key] >= 1 / 2), key=lambda one: -bearing[one.conflict.key]
    )
    return with_verdicts(tx, near)[:_MOST_SHOWN]


def _bearing(found: Found, question: str, asked: frozenset[str], best: Hit) -> float:
    """The share of words that the question and the statements have in common. Across languages, the best hit tells."""
    if language_of(question) != language_of(found.conflict.a.quote):
        return float(any(side.passage.address == best.passage.address for side in found.sides))
    a, b = (side.statement for side in found.sides)
    about = a.words & b.words
    return len(asked & about) / max(1, min(len(asked), len(about)))
