"""Answers that need no LLM: the sources' own sentences, along the chain that led to them."""

from hbrain.answer.quoted.choice import QUESTION_MARKS, SentenceWeights, chosen, sentences_of
from hbrain.answer.quoted.demand import WORDS, Demand
from hbrain.answer.quoted.setting import set_out
from hbrain.answer.quoted.support import is_supported
from hbrain.domain.results import Answer, SearchResult
from hbrain.language.script import language_of
from hbrain.providers.embedder import Embedder
from hbrain.recall.entry import Entry
from hbrain.recall.hits import Gated, Said

_MOST_ALIGNED = 4


def quoted(entry: Entry, gated: Gated, search: SearchResult, embedder: Embedder) -> Answer:
    aligned = [said for said in gated.answering if not said.passage.sentence(said.sentence).endswith(QUESTION_MARKS)]
    if not (said := aligned[:_MOST_ALIGNED] or _likeliest(entry, gated, embedder)):
        return Answer(text=WORDS["not_found"][language_of(search.question)], found=False, citations=[], search=search)
    text, citations = set_out(said, gated.hits, search.conflicts)
    return Answer(text=text, found=True, citations=citations, search=search)


def _likeliest(entry: Entry, gated: Gated, embedder: Embedder) -> list[Said]:
    if not (gated.hits and entry.idf):
        return []
    demand = Demand(entry, embedder)
    sentences = sentences_of(gated.hits, entry, demand)
    if not sentences.said:
        return []
    kept = chosen(sentences, SentenceWeights())
    return [sentences.said[place] for place in kept] if is_supported(entry, demand, sentences, kept, embedder) else []
