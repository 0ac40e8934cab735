"""`deep`: let a cross-encoder order the passages that the chains leave in doubt."""

from math import exp

from hbrain.language.script import language_of
from hbrain.language.sentences import plain
from hbrain.providers.reranker import Reranker
from hbrain.recall.hits import Hit

_READ = 10
_DOUBTFUL = 0.3
"""A likelier passage stays. The later ones of a chain look irrelevant to a model that sees only the question."""
_TRUST = 0.03


def reranked(reranker: Reranker, question: str, hits: list[Hit]) -> list[Hit]:
    """The doubtful hits trade places and scores, so the list stays in the order of its scores."""
    if language_of(question) != "en":
        return hits
    places = [
        place
        for place, hit in enumerate(hits[:_READ])
        if hit.chance <= _DOUBTFUL and language_of(hit.passage.text) == "en"
    ]
    doubtful = [hits[place] for place in places]
    odds = reranker.scores(question, [f"{hit.passage.heading}. {plain(hit.passage.text)}" for hit in doubtful])
    ranked = sorted(zip(doubtful, odds, strict=True), key=lambda pair: -pair[0].score * exp(_TRUST * pair[1]))
    moved = {place: hit._replace(score=hits[place].score) for place, (hit, _) in zip(places, ranked, strict=True)}
    return [moved.get(place, hit) for place, hit in enumerate(hits)]
