"""How alike a question's words are to those in the memory."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import repeat
from operator import attrgetter

import numpy as np
from numpy.typing import NDArray

from hbrain.providers.embedder import Embedder
from hbrain.recall.index.proposition_rows import COMPOSITIONS
from hbrain.recall.index.snapshot import Snapshot
from hbrain.recall.index.table import key_of
from hbrain.recall.index.vectors import VectorSet, unit
from hbrain.recall.propositions.vocabulary import embed_words
from hbrain.recall.propositions.words import LEXICON, Word, name_key
from hbrain.svo import word_key

_STEM, _KEY = attrgetter("stem"), attrgetter("key")
_FAINT, _CLOSE = 0.3, 0.9
_CUT_OTHERWISE = 0.95
_SYNONYM = 0.9
"""The most that one word is like another, so that the very word always wins."""


def _partners(groups: Iterable[str]) -> dict[str, set[str]]:
    partners: dict[str, set[str]] = defaultdict(set)
    for group in groups:
        stems = set(map(word_key, group.split()))
        for stem in stems:
            partners[stem] |= stems - {stem}
    return dict(partners)


_SAME, _OPPOSITE = (_partners(LEXICON["related"][name]) for name in ("same", "opposite"))
_OPPOSITE_CHARACTERS = {frozenset(pair) for pair in LEXICON["related"]["opposite_characters"].split()}


class Thesaurus:
    """It serves one request, and scores the vocabulary once for each word that it is asked about."""

    def __init__(self, snapshot: Snapshot, embedder: Embedder) -> None:
        self._snapshot, self._embedder = snapshot, embedder
        self._vocabularies = snapshot.vocabularies
        self._cosines: dict[Word, dict[int, float]] = {}
        self.directions: dict[Word, NDArray[np.float64]] = {}

    def learn(self, words: Iterable[Word]) -> None:
        """Look words up together, which is quicker than one by one."""
        new = [word for word in dict.fromkeys(words) if word not in self._cosines]
        self._cosines |= {word: {} for word in new}
        if common := [word for word in new if not word.named and not self._only_a_name(word)]:
            vectors = embed_words(self._embedder, self._vocabularies, common)
            asked = VectorSet.of(np.array([vectors[word] for word in common]))
            self.directions |= zip(common, unit(asked.values), strict=True)
            for vocabulary in self._vocabularies:
                for word, cosines in zip(common, vocabulary.vectors.cosines(asked), strict=True):
                    near = np.flatnonzero(cosines > _FAINT)
                    self._cosines[word] |= zip(vocabulary.keys[near].tolist(), cosines[near].tolist(), strict=True)
        for word in new:
            self._correct(word)

    def cosines(self, word: Word) -> dict[int, float]:
        """By the key of each word that is at all like it. Its other forms have 1."""
        if word not in self._cosines:
            self.learn([word])
        return self._cosines[word]

    def forms(self, stem: str) -> list[int]:
        """The keys of a word in all its forms, as a name too."""
        wanted = key_of(stem)
        common = {
            key for vocabulary in self._vocabularies for key in vocabulary.keys[vocabulary.stems == wanted].tolist()
        }
        return [name_key(stem), *common]

    def likeness(self, asked: Word, stated: Sequence[Word]) -> float:
        """To the most like of some words: from 0 for unrelated ones to 1 for a form of the same word."""
        if asked.stem in map(_STEM, stated):
            return 1
        cosines, ours = self.cosines(asked), asked.text
        if ours.isascii():
            return graded(max(map(cosines.get, map(_KEY, stated), repeat(0)), default=0))
        if len(ours) > 1 and ours in "".join([word.text for word in stated]):
            return _CUT_OTHERWISE
        return max([_by_characters(asked, word, cosines.get(word.key, 0)) for word in stated], default=0)

    def _only_a_name(self, word: Word) -> bool:
        """A name typed in lower case needs no vector."""
        keys = np.array([word.key, name_key(word.stem)], np.uint64)
        as_word, as_name = self._snapshot.count(COMPOSITIONS, keys)
        return bool(as_name and not as_word)

    def _correct(self, word: Word) -> None:
        """What the stemmer and the lexicon know overrides the vectors."""
        known = {word.stem: 1.0}
        if not word.named:
            known |= dict.fromkeys(_SAME.get(word.stem, ()), _CLOSE) | dict.fromkeys(_OPPOSITE.get(word.stem, ()), 0.0)
        for stem, cosine in known.items():
            self._cosines[word] |= dict.fromkeys(self.forms(stem), cosine)


def graded(cosine: float) -> float:
    """A cosine as a likeness. It is steep, since words of one kind ("clutch", "gearbox") are close but not the same."""
    return 1 if cosine > 0.999 else _SYNONYM * min(1, max(0, (cosine - _FAINT) / (_CLOSE - _FAINT)))


def _by_characters(asked: Word, stated: Word, cosine: float) -> float:
    """A Chinese word is like its longer form, which adds a suffix or a result, and unlike its opposite."""
    ours, theirs = asked.text, stated.text
    if (ours == theirs[:-1] or theirs == ours[:-1]) and (len(ours + theirs) > 3 or not (asked.named or stated.named)):
        return _SYNONYM
    return graded(cosine) if cosine and frozenset(ours) ^ frozenset(theirs) not in _OPPOSITE_CHARACTERS else 0
