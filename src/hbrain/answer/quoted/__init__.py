"""Answers that need no LLM: the sources' own sentences, along the chain that led to them."""

from collections.abc import Callable

from hbrain.answer.quoted.choice import SentenceWeights, chosen, sentences_of
from hbrain.answer.quoted.demand import WORDS, Demand
from hbrain.answer.quoted.setting import set_out
from hbrain.answer.quoted.support import is_supported
from hbrain.domain.results import Answer, SearchResult
from hbrain.language.script import language_of
from hbrain.recall.entry import Entry
from hbrain.recall.hits import Gated, Said
from hbrain.recall.index.vectors import VectorSet

_MOST_ALIGNED = 4


def quoted(entry: Entry, gated: Gated, search: SearchResult, embed: Callable[[str], VectorSet]) -> Answer:
    if not (said := gated.answering[:_MOST_ALIGNED] or _likeliest(entry, gated, embed)):
        return Answer(text=WORDS["not_found"][language_of(search.question)], found=False, citations=[], search=search)
    text, citations = set_out(said, gated.hits, search.conflicts)
    return Answer(text=text, found=True, citations=citations, search=search)


def _likeliest(entry: Entry, gated: Gated, embed: Callable[[str], VectorSet]) -> list[Said]:
    if not (gated.hits and entry.idf):
        return []
    demand = Demand(entry, embed)
    sentences = sentences_of(gated.hits, entry, demand)
    kept = chosen(sentences, SentenceWeights())
    return [sentences.said[place] for place in kept] if is_supported(entry, demand, sentences, kept) else []
