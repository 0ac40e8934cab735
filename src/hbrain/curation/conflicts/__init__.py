"""Statements that cannot both hold. A conflict is shown, and neither side is dropped."""

from collections.abc import Collection, Sequence

import numpy as np

from hbrain.curation.conflicts import verdicts
from hbrain.curation.conflicts.finder import Clash, clashes, conflicts
from hbrain.domain.results import Conflict
from hbrain.domain.stored import ORDINAL_BITS
from hbrain.language.script import Language, language_of
from hbrain.language.words import question_words
from hbrain.recall.claims.wording import words_of
from hbrain.recall.hits import Hit
from hbrain.recall.index.snapshot import Snapshot
from hbrain.store.documents import entries_by_id
from hbrain.store.space import Transaction

_MOST_HITS, _MOST_SHOWN = 10, 5
_LEAST_BEARING, _LEEWAY = 0.5, 0.2
"""A conflict is shown if it bears on the question this much, and nearly as much as any other does."""


def among(tx: Transaction, snapshot: Snapshot, documents: Collection[str] | None) -> list[Conflict]:
    """The conflicts that have a side in one of these documents, or with None all of them. It calls no LLM."""
    addresses = None
    if documents is not None:
        serials = np.array([entry.serial for entry in entries_by_id(tx, list(documents)).values()], np.uint64)
        addresses = snapshot.address[np.isin(snapshot.address >> np.uint64(ORDINAL_BITS), serials)]
    return verdicts.heeded(tx, conflicts(tx, snapshot, clashes(tx, snapshot, addresses)))


def unconfirmed(tx: Transaction, snapshot: Snapshot) -> list[Conflict]:
    """All that the rules find and nobody has dismissed, whatever an LLM has said."""
    return conflicts(tx, snapshot, clashes(tx, snapshot, None))


def touching(tx: Transaction, snapshot: Snapshot, question: str, hits: Sequence[Hit]) -> list[Conflict]:
    """The conflicts that have a side in a search's best hits and are about what was asked. It calls no LLM."""
    found = clashes(tx, snapshot, np.array([hit.passage.address for hit in hits[:_MOST_HITS]], np.uint64))
    if not found:
        return []
    asked = words_of(" ".join(word.text for word in question_words(question)))
    bearings = [_bearing(clash, language_of(question), asked, hits[0]) for clash in found]
    least = max(_LEAST_BEARING, max(bearings) - _LEEWAY)
    near = [clash for clash, bearing in zip(found, bearings, strict=True) if bearing >= least]
    return verdicts.heeded(tx, conflicts(tx, snapshot, near))[:_MOST_SHOWN]


def _bearing(clash: Clash, language: Language, asked: frozenset[str], best: Hit) -> float:
    """The share of words that the question and both statements have. Across languages, the best hit tells."""
    a, b = clash
    if language != language_of(a.passage.text):
        return float(best.passage.address in (a.passage.address, b.passage.address))
    about = a.statement.words & b.statement.words
    return len(asked & about) / max(1, min(len(asked), len(about)))
