"""Decide whether two statements that the index has brought together are about the same thing."""

from collections.abc import Sequence

import numpy as np

from hbrain.recall.claims import Statement
from hbrain.recall.claims.leeway import details, gist, spares
from hbrain.recall.claims.wording import CONVERSES, LISTED
from hbrain.recall.index.vectors import unit
from hbrain.recall.propositions.vocabulary import Vocabulary
from hbrain.recall.propositions.words import Word

_ROOT = 6
_SYNONYMOUS = 0.6
"""The cosine from which two verbs, in the same place in the same sentence, are taken to mean the same."""


def same_matter(a: Statement, b: Statement, vocabularies: Sequence[Vocabulary]) -> bool:
    if a.words == b.words:
        return True
    if bool(a.office) != bool(b.office):
        a, b = a._replace(office=frozenset()), b._replace(office=frozenset())
    x, y = gist(a) - gist(b), gist(b) - gist(a)
    if x and y:
        if a.office and len({word[:_ROOT] for word in x | y}) == 1:
            return True  # "the sole distributor of" is "distributed solely by"
        if (x <= LISTED and y <= LISTED) or any(x & one and y & other for one, other in CONVERSES):
            return False  # vectors take "import" for "export", and "tall" for "wide"
        first, second = ([s.verb for s in spares(one) if s.verb and own <= s.words] for one, own in ((a, x), (b, y)))
        return any(_cosine(one, other, vocabularies) >= _SYNONYMOUS for one in first for other in second)
    fuller, plainer, extra = (a, b, x) if x else (b, a, y)
    replaced = plainer.words - fuller.words  # "generates 4 MW" may be "is 4 MW", but not "uses 4 MW"
    droppable = [spare.words for spare in spares(fuller) if spare.droppable and not (replaced and spare.verb)]
    if plainer.negative:
        droppable += details(fuller)
    return extra <= frozenset[str]().union(*droppable)


def _cosine(a: Word, b: Word, vocabularies: Sequence[Vocabulary]) -> float:
    """The index holds a vector for each verb of a living passage."""
    vectors = {
        word: unit(own.vectors.values[at])
        for word in (a, b)
        for own in vocabularies
        for at in np.flatnonzero(own.keys == np.uint64(word.key))
    }
    return float(vectors[a] @ vectors[b]) if len(vectors) == 2 else 0
