"""The vectors of the common words of a segment. Each distinct word is embedded once."""

from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from hbrain.language.script import language_of
from hbrain.providers.embedder import Embedder, Vectors, quantise
from hbrain.recall.index.table import Keys, keys_of
from hbrain.recall.index.vectors import VectorSet, unit
from hbrain.recall.propositions.words import LEXICON, Word

RELATED = 0.5
"""In a concept's cosines, two words less alike than this count as orthogonal. That keeps the product sparse."""

_backgrounds: dict[tuple[str, int, str], NDArray[np.float64]] = {}


class Vocabulary(NamedTuple):
    keys: Keys
    """Sorted."""
    stems: Keys
    vectors: VectorSet

    @classmethod
    def of(cls, vectors: Mapping[Word, Vectors], dimensions: int) -> "Vocabulary":
        words = sorted(vectors, key=lambda word: word.key)
        return cls(
            np.array([word.key for word in words], np.uint64),
            keys_of(word.stem for word in words),
            VectorSet.of(np.array([vectors[word] for word in words], np.int8).reshape(-1, dimensions)),
        )

    @classmethod
    def merged(cls, parts: Sequence["Vocabulary"], used: Keys) -> "Vocabulary":
        """Only the words still in use are kept, so a forgotten document leaves none behind."""
        kept = [np.isin(part.keys, used) for part in parts]
        keys, first = np.unique(
            np.concatenate([p.keys[k] for p, k in zip(parts, kept, strict=True)]), return_index=True
        )
        stems = np.concatenate([part.stems[own] for part, own in zip(parts, kept, strict=True)])
        vectors = VectorSet.merged([(part.vectors, own) for part, own in zip(parts, kept, strict=True)])
        return cls(keys, stems[first], vectors.take(first))


def embed_words(embedder: Embedder, known: Sequence[Vocabulary], words: Collection[Word]) -> dict[Word, Vectors]:
    """Only those that no vocabulary holds yet go to the model."""
    found = _held(words, known)
    if new := [word for word in words if word not in found]:
        fresh = unit(embedder.embed([word.text for word in new]))
        background = [_background(embedder, fresh.shape[1], language_of(word.text)) for word in new]
        found |= zip(new, quantise(fresh - background), strict=True)
    return found


def _background(embedder: Embedder, dimensions: int, language: str) -> NDArray[np.float64]:
    """A sentence model gives all lone words much in common: two unrelated Chinese ones have a cosine near 0.5."""
    if (key := (embedder.name, dimensions, language)) not in _backgrounds:
        _backgrounds[key] = unit(embedder.embed(LEXICON["background"][language].split())).mean(axis=0)
    return _backgrounds[key]


def _held(words: Collection[Word], vocabularies: Sequence[Vocabulary]) -> dict[Word, Vectors]:
    """The vectors that are stored already."""
    found: dict[Word, Vectors] = {}
    keys = np.array([word.key for word in words], np.uint64)
    for vocabulary in (one for one in vocabularies if len(one.keys)):
        places = vocabulary.keys.searchsorted(keys).clip(max=len(vocabulary.keys) - 1)
        matches = zip(words, places, vocabulary.keys[places] == keys, strict=True)
        found |= {word: vocabulary.vectors.values[place] for word, place, there in matches if there}
    return found


def length(weights: Mapping[Word, float], directions: Mapping[Word, NDArray[np.float64]]) -> float:
    """Of a concept's vector. A word that has no direction is orthogonal to all others."""
    square = sum(weight**2 for weight in weights.values())
    common = [(directions[word], weight) for word, weight in weights.items() if word in directions]
    for place, (direction, weight) in enumerate(common):
        for other, its in common[:place]:
            if (cosine := float(direction @ other)) >= RELATED:
                square += 2 * weight * its * cosine
    return float(square**0.5)
