"""Whether the chosen sentences answer the question, or are only the nearest that the memory has."""

from collections.abc import Iterable
from itertools import pairwise
from math import log

import numpy as np

from hbrain.answer.quoted.choice import Sentences, header_of, told
from hbrain.answer.quoted.demand import Demand, forms
from hbrain.domain.stored import StoredPassage
from hbrain.language.sentences import plain
from hbrain.language.words import STOP_WORDS, Word, words
from hbrain.providers.embedder import Embedder
from hbrain.recall.entry import Entry
from hbrain.recall.index.vectors import VectorSet
from hbrain.recall.propositions.vocabulary import embed_words
from hbrain.recall.propositions.words import word_of

_WEIGHTS = {
    "base": -5.9,
    "stranger": -1.9,
    "names_missing": -1.1,
    "names_compared": 1.5,
    "words": 2.7,
    "rest_count": 2.2,
    "complete": 1.8,
    "cosine": 5.3,
    "value_missing": -2.7,
    "chain": 0.7,
}
"""Of a logistic regression on questions with and without an answer. See docs/ranking.md."""

_SYNONYMS, _TRANSLATIONS = (0.5, 0.85), (0.35, 0.75)
"""The cosines at which two words begin to count as one, and count wholly so."""
_HELD, _ABSENT = 0.7, 0.29
"""Shares of a name. A Chinese word of which every character is there may only have been cut wrongly."""
_FEW_WORDS = 8
_MOST_WORDS = 150


def is_supported(entry: Entry, demand: Demand, sentences: Sentences, kept: list[int], embedder: Embedder) -> bool:
    signs = _signs(entry, demand, sentences, kept, embedder)
    if signs["stranger"] and len(demand.words) <= _FEW_WORDS:
        return False  # the nearest passage would be a true statement about someone else
    return sum(weight * signs[name] for name, weight in _WEIGHTS.items()) > 0


def _signs(entry: Entry, demand: Demand, sentences: Sentences, kept: list[int], embedder: Embedder) -> dict[str, float]:
    passages = _connected(demand, sentences, kept)
    kept = [place for place in kept if sentences.said[place].passage in passages]
    said = [sentences.said[place] for place in kept]
    around = " ".join(text for passage in passages for text in (_context(passage), *map(plain, told(passage))))
    quoted = " ".join([*(plain(passage.sentence(number)) for passage, number in said), *map(_context, passages)])
    whole, held = forms(around), forms(quoted)
    foreign = bool(entry.index.chinese[sentences.hits[kept[0]].position] != entry.chinese)
    lacking = [word for word in demand.words if demand.share([word], held) < 1]
    alike = _alike(lacking, quoted, entry, embedder, _TRANSLATIONS if foreign else _SYNONYMS)
    # Like names are not the same name, unless they are in two scripts.
    names, likely_names = (
        [demand.share(name, whole, alike if foreign else {}) * _same_code(name, around) for name in own] or [1]
        for own in (demand.names, demand.likely_names)
    )
    return {
        "base": 1,
        "stranger": not foreign and (max(names) < _HELD or min(likely_names) < _ABSENT),
        "names_missing": 1 - sum(names) / len(names),
        "names_compared": len(names) > 1 and min(names) > _HELD,
        "words": demand.share(demand.words, whole, alike),
        "rest_count": log(1 + demand.share(demand.rest, whole, alike) * len(demand.rest)),
        "complete": demand.share(demand.rest, held) > 0.95,
        "cosine": sentences.features["cosine"][kept].max(),
        "value_missing": demand.wants_value and not sentences.features["value"][kept].any(),
        "chain": len(passages) > 1,
    }


def _connected(demand: Demand, sentences: Sentences, kept: list[int]) -> list[StoredPassage]:
    """Words that lie in passages which have nothing to do with each other do not add up to an answer."""
    hits = [sentences.hits[place] for place in kept]
    held = [forms(f"{hit.passage.heading} {hit.passage.text}") for hit in hits]
    named = [
        hit for hit, own in zip(hits, held, strict=True) if any(demand.share(n, own) > _HELD for n in demand.names)
    ]
    anchors = [hit.passage for hit in named or hits[:1]]
    for hit in hits:
        route = [*(said.passage for said in hit.bridges), hit.passage]
        if any(passage.document == anchor.document for passage in route for anchor in anchors):
            anchors += route
    return list({passage.address: passage for passage in anchors}.values())


def _same_code(name: list[Word], text: str) -> bool:
    """The LT-90 is not half of the LT-40."""
    if [word.kind for word in name] != ["latin", "digits"]:
        return True
    return any((a.text, b.text) == (name[0].text, name[1].text) for a, b in pairwise(words(text)))


def _context(passage: StoredPassage) -> str:
    return f"{passage.heading} {plain(header_of(passage) or passage.lead)}"


def _alike(
    wanted: Iterable[Word], text: str, entry: Entry, embedder: Embedder, ramp: tuple[float, float]
) -> dict[str, float]:
    """For each wanted word, how near the text comes to it in another word, of either language."""
    asked = [word_of(word.text) for word in wanted if word.kind in ("latin", "han")]
    stated = [word_of(w.text) for w in words(text) if w.kind in ("latin", "han") and w.text not in STOP_WORDS]
    if not (asked and (stated := list(dict.fromkeys(stated))[:_MOST_WORDS])):
        return {}
    vectors = embed_words(embedder, entry.index.vocabularies, {*asked, *stated})
    ours, theirs = (VectorSet.of(np.array([vectors[word] for word in own])) for own in (asked, stated))
    nearness = np.interp(theirs.cosines(ours).max(1), ramp, (0, 1))
    return {word.text: near for word, near in zip(asked, nearness.tolist(), strict=True)}
