"""Choose the few sentences that answer, and those that lead to them."""

from collections.abc import Iterator, Sequence
from math import log
from typing import NamedTuple

import numpy as np

from hbrain.answer.quoted.demand import Demand, forms
from hbrain.domain.stored import StoredPassage
from hbrain.language.script import width
from hbrain.language.sentences import plain
from hbrain.language.wording import NUMBERING
from hbrain.recall.candidates import Features, weighed
from hbrain.recall.entry import Entry
from hbrain.recall.hits import Hit, Said
from hbrain.settings.ranking import Weights

QUESTION_MARKS = ("?", "？")

_PASSAGES = 4
_LIKELY_ENOUGH, _ENOUGH_TOGETHER, _MOST_ANSWERING = 0.06, 0.85, 3
_LIKELY = 0.3
_NEEDED = 0.6
"""The chance above which a passage is part of the answer, as each side of a comparison is."""


class SentenceWeights(Weights):
    """Fitted by softmax to the sentences that hold the known answers. See docs/ranking.md."""

    chance: float = 1.11
    linked: float = 0.99
    leads_on: float = -0.41
    bridge: float = -0.09
    rest: float = 0.04
    rest_to_best: float = 1.12
    rest_alone: float = 2.31
    rest_new: float = 1.5
    rest_before: float = 0.77
    cosine: float = 1.16
    rest_cosine: float = 2.83
    kind: float = 2.33
    value: float = 0.65
    definition: float = 1.69
    opening: float = 1.73
    length: float = 0.18


class Sentences(NamedTuple):
    """Those of the best passages."""

    hits: list[Hit]
    """The hit of each sentence."""
    said: list[Said]
    features: Features


class _Read(NamedTuple):
    """A passage's sentences, with a table's header as context and not as a sentence."""

    hit: Hit
    texts: dict[int, str]
    held: dict[int, set[str]]
    context: set[str]

    @classmethod
    def of(cls, hit: Hit) -> "_Read":
        passage = hit.passage
        texts = {number: _unnumbered(plain(text)) for number, text in enumerate(told(passage))}
        header = header_of(passage)
        if header and not passage.lead and len(texts) > 1:
            del texts[0]
        context = forms(f"{passage.heading} {plain(header or passage.lead)}")
        return cls(hit, texts, {number: forms(text) for number, text in texts.items()}, context)


def _unnumbered(text: str) -> str:
    """An article's number is no amount."""
    return text[found.end() :] if (found := NUMBERING.match(text)) else text


def told(passage: StoredPassage) -> list[str]:
    """Its sentences, less the questions that it ends on, which answer nothing."""
    sentences = passage.sentences()
    while sentences and sentences[-1].endswith(QUESTION_MARKS):
        sentences.pop()
    return sentences


def header_of(passage: StoredPassage) -> str:
    """The header row, if the passage is part of a table."""
    return (passage.lead or passage.text).partition("\n")[0] if passage.layout.kind == "table" else ""


def sentences_of(hits: Sequence[Hit], entry: Entry, demand: Demand) -> Sentences:
    passages = [read for hit in hits[:_PASSAGES] if (read := _Read.of(hit)).texts]
    likely = [read for read in passages if read.hit.chance > _LIKELY]
    bridges = {(said.passage.address, said.sentence) for read in likely for said in read.hit.bridges}
    rows = [
        row
        for read in passages
        for elsewhere in [
            {form for other in likely if other is not read for own in other.held.values() for form in own}
        ]
        for row in _features(read, entry, demand, elsewhere, {n for at, n in bridges if at == read.hit.passage.address})
    ]
    return Sentences(
        [read.hit for read in passages for _ in read.texts],
        [Said(read.hit.passage, number) for read in passages for number in read.texts],
        {name: np.array([row[name] for row in rows], float) for name in SentenceWeights.model_fields},
    )


def _features(
    read: _Read, entry: Entry, demand: Demand, elsewhere: set[str], bridges: set[int]
) -> Iterator[dict[str, float]]:
    hit, at = read.hit, np.array([read.hit.position])
    cosines, rest_cosines = (entry.index.sentence_cosines(v, at)[0] for v in (entry.vector, demand.rest_vector))
    rests = {number: demand.share(demand.rest, own | read.context) for number, own in read.held.items()}
    foreign = entry.index.chinese[hit.position] != entry.chinese
    if foreign:  # words cannot match, so meaning stands in for them
        rests = {number: max(0.0, float(rest_cosines[number])) for number in rests}
    for number, text in read.texts.items():
        met, own, before = demand.is_met_by(text), read.held[number], read.held.get(number - 1, set())
        yield {
            "chance": log(max(hit.chance, 1e-6)),
            "linked": bool(hit.bridges),
            "leads_on": bool(bridges),
            "bridge": number in bridges,
            "rest": rests[number],
            "rest_to_best": rests[number] / (max(rests.values()) + 0.05),
            "rest_alone": rests[number] if foreign else demand.share(demand.rest, own - elsewhere),
            "rest_new": demand.share(demand.rest, own - before - read.context) if before else 0,
            "rest_before": rests.get(number - 1, 0),
            "cosine": cosines[number],
            "rest_cosine": rest_cosines[number],
            "kind": met,
            "value": met and demand.wants_value,
            "definition": demand.is_defined_by(text),
            "opening": number == 0,
            "length": log(min(width(text), 300) + 20),
        }


def chosen(sentences: Sentences, weights: SentenceWeights) -> list[int]:
    """The places of the sentences to quote, best first."""
    merit = weighed(sentences.features, weights).round(9)
    odds = np.exp(merit - merit.max())
    ranked, chances = np.argsort(-merit, kind="stable").tolist(), odds / odds.sum()
    kept: list[int] = ranked[:1]
    hits, leads_on, bridge = sentences.hits, sentences.features["leads_on"], sentences.features["bridge"]
    for place in ranked[1:_MOST_ANSWERING]:
        relevant = hits[place].chance > _LIKELY or hits[place] is hits[ranked[0]]
        if relevant and chances[place] >= _LIKELY_ENOUGH and chances[kept].sum() < _ENOUGH_TOGETHER:
            kept.append(place)
    for place in ranked:
        unquoted = not (leads_on[place] or any(hits[other] is hits[place] for other in kept))
        if hits[place].chance > _NEEDED and place not in kept and (bridge[place] or unquoted):
            kept.append(place)
    return kept
