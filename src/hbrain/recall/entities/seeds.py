"""Find the entities that some words point to."""

from collections.abc import Sequence

import numpy as np

from hbrain.domain.stored import StoredPassage
from hbrain.language import names
from hbrain.language.sentences import plain
from hbrain.language.words import question_words, terms, words
from hbrain.recall.entities.graph import Graph
from hbrain.recall.entry import UNSEEN_PASSAGES
from hbrain.recall.index.knowledge_rows import ENTITIES, names_of, sketch_of
from hbrain.recall.index.table import Keys, best, keys_of
from hbrain.recall.index.text_rows import TERMS

_MATCHED_PASSAGES = 3
_LEAST_COVERAGE = 1 / 3


def called(graph: Graph, name: str) -> list[int]:
    """The entity of that name and its namesakes, or all that it may stand for if it is only an ambiguous alias."""
    key = graph.namesakes.key_for(name)
    return list(graph.bearers(key).tolist() or graph.identities.meanings(key).tolist())


def named_in(graph: Graph, question: str) -> list[int]:
    """The entities whose names a question holds, other than as part of a longer name."""
    phrases = list(names.phrases(question, question_words(question), any_case=True))
    keys = keys_of(phrase.name for phrase in phrases)
    if graph.namesakes:
        which, namesakes = graph.namesakes.of(keys)
        phrases, keys = phrases + [phrases[at] for at in which], np.concatenate((keys, namesakes))
    entities = graph.identities.entities(keys)
    known = np.flatnonzero(graph.living(entities)).tolist()
    return [int(entities[known[at]]) for at in names.longest([(phrases[i].start, phrases[i].end) for i in known])]


def subject_of(graph: Graph, passage: StoredPassage) -> list[int]:
    """The first entity that a passage defines, if it defines any."""
    defined = [entity for entity in passage.reading.entities if entity.defined]
    return [graph.meant(names_of(entity)[0], passage.document) for entity in defined[:1]]


def alike(graph: Graph, name: str, count: int) -> Keys:
    """Up to `count` entities whose names share the most pairs of letters with a name, judged by their sketches."""
    sketch, keys, likeness = np.uint64(sketch_of(name)), [], []
    for segment, alive in graph.snapshot.parts:
        table = segment.tables[ENTITIES.name]
        living = np.flatnonzero(alive[table.rows["passage"]])
        sketches = table.rows["sketch"][living]
        keys.append(table.keys.repeat(np.diff(table.starts))[living])
        shared = np.bitwise_count(sketches & sketch).astype(np.float64)
        likeness.append(shared * shared / np.maximum(1, np.bitwise_count(sketches)))
    distinct, first = np.unique(np.concatenate(keys), return_index=True)
    entities = np.unique(graph.identities.entities(distinct[best(np.concatenate(likeness)[first], distinct, count)]))
    return entities[graph.living(entities)]


class TermMatch:
    """The way in for a question that names no entity."""

    def __init__(self, graph: Graph, question: str) -> None:
        self._graph, snapshot = graph, graph.snapshot
        asked = sorted(set(terms(question_words(question))))
        which, rows = snapshot.find(TERMS, keys_of(asked))
        idf = np.log((snapshot.living + UNSEEN_PASSAGES) / (np.bincount(which, minlength=len(asked)) + 0.5))
        shares = idf / idf.sum()
        self._shares = dict(zip(asked, shares.tolist(), strict=True))
        coverage = np.bincount(rows["passage"], shares[which], snapshot.size).astype(np.float64)
        top = best(coverage, snapshot.order, _MATCHED_PASSAGES)
        self.addresses: list[int] = snapshot.address[top[coverage[top] >= _LEAST_COVERAGE]].tolist()
        """Of the passages that hold the most of the question's terms."""

    def seeds(self, passages: Sequence[StoredPassage]) -> list[int]:
        """Of those passages' entities, the ones whose names match best, or failing that whose sentences do."""
        matches = []
        for passage in passages:
            sentences = [self._match(plain(sentence)) for sentence in passage.sentences()]
            for entity in passage.reading.entities:
                known_as = names_of(entity)
                by_name = max(map(self._match, known_as))
                matches.append(((by_name, 0 if by_name else sentences[entity.sentence]), known_as[0], passage.document))
        closest = max((match for match, _, _ in matches), default=None)
        return [self._graph.meant(name, document) for match, name, document in matches if match == closest != (0, 0)]

    def _match(self, text: str) -> float:
        held = set(terms(words(text)))
        return sum(share for term, share in self._shares.items() if term in held)
