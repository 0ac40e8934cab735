"""Whether the chosen sentences answer the question, or are only the nearest that the memory has."""

from collections.abc import Iterable
from math import log

import numpy as np

from hbrain.answer.quoted.choice import Sentences, header_of
from hbrain.answer.quoted.demand import Demand, forms
from hbrain.domain.stored import StoredPassage
from hbrain.language.sentences import plain
from hbrain.language.words import STOP_WORDS, Word, words
from hbrain.providers.embedder import Embedder
from hbrain.recall.entry import Entry
from hbrain.recall.index.vectors import VectorSet
from hbrain.recall.propositions.vocabulary import embed_words
from hbrain.recall.propositions.words import word_of

WEIGHTS = {"base": -2, "rest": 3, "cosine": 3}
"""Of a logistic regression on questions with and without an answer. See docs/ranking.md."""

_UNRELATED, _SYNONYMS = 0.35, 0.75
_MOST_WORDS = 150


def is_supported(entry: Entry, demand: Demand, sentences: Sentences, kept: list[int], embedder: Embedder) -> bool:
    signs = support(entry, demand, sentences, kept, embedder)
    return sum(weight * signs[name] for name, weight in WEIGHTS.items()) > 0


def support(entry: Entry, demand: Demand, sentences: Sentences, kept: list[int], embedder: Embedder) -> dict[str, float]:
    passages = _connected(demand, sentences, kept)
    kept = [place for place in kept if sentences.said[place].passage in passages]
    whole = forms(" ".join(f"{_context(passage)} {plain(passage.text)}" for passage in passages))
    said = [sentences.said[place] for place in kept]
    quoted = " ".join([*(plain(passage.sentence(number)) for passage, number in said), *map(_context, passages)])
    held = forms(quoted)
    alike = _alike([word for word in demand.words if demand.share([word], held) < 1], quoted, entry, embedder)
    foreign = entry.index.chinese[sentences.hits[kept[0]].position] != entry.chinese
    names = [demand.share(name, whole, alike if foreign else {}) for name in demand.names] or [1]
    rest, cosine = demand.share(demand.rest, whole, alike), sentences.features["cosine"][kept].max()
    return {
        "base": 1,
        "foreign": float(foreign),
        "name_missing": float(max(names) < 0.7),
        "names_missing": 1 - sum(names) / len(names),
        "likely_name_missing": 1 - min((demand.share([w], whole, alike) for w in demand.likely_names), default=1),
        "rest": rest,
        "rest_root": rest**0.5,
        "rest_quoted": demand.share(demand.rest, held, alike),
        "words": demand.share(demand.words, whole, alike),
        "words_held": log(1 + rest * len(demand.rest)),
        "cosine": cosine,
        "rest_cosine": sentences.features["rest_cosine"][kept].max(),
        "value_missing": float(demand.wants_value and not sentences.features["value"][kept].any()),
        "chain": float(len(passages) > 1),
    }


def _connected(demand: Demand, sentences: Sentences, kept: list[int]) -> list[StoredPassage]:
    """Words that lie in passages which have nothing to do with each other do not add up to an answer."""
    hits = [sentences.hits[place] for place in kept]
    named = [hit for hit in hits if any(demand.share(n, forms(f"{hit.passage.heading} {hit.passage.text}")) > 0.7 for n in demand.names)]
    anchors = [hit.passage for hit in named or hits[:1]]
    for hit in hits:
        route = [*(said.passage for said in hit.bridges), hit.passage]
        if any(passage.document == anchor.document for passage in route for anchor in anchors):
            anchors += route
    return list({passage.address: passage for passage in anchors}.values())


def _context(passage: StoredPassage) -> str:
    return f"{passage.heading} {plain(header_of(passage) or passage.lead)}"


def _alike(wanted: Iterable[Word], text: str, entry: Entry, embedder: Embedder) -> dict[str, float]:
    """For each wanted word, how near the text comes to it in another word, of either language."""
    asked = [word_of(word.text) for word in wanted if word.kind in ("latin", "han")]
    stated = [word_of(w.text) for w in words(text) if w.kind in ("latin", "han") and w.text not in STOP_WORDS]
    if not (asked and (stated := list(dict.fromkeys(stated))[:_MOST_WORDS])):
        return {}
    vectors = embed_words(embedder, entry.index.vocabularies, {*asked, *stated})
    ours, theirs = (VectorSet.of(np.array([vectors[word] for word in own])) for own in (asked, stated))
    nearness = (theirs.cosines(ours).max(1) - _UNRELATED) / (_SYNONYMS - _UNRELATED)
    return {word.text: near for word, near in zip(asked, nearness.clip(0, 1).tolist(), strict=True)}
