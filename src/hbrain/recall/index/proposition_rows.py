"""The rows that a passage's propositions give: the concept-by-word matrix, the typed edges, and the logical links."""

from collections.abc import Callable, Collection
from typing import get_args

from hbrain.domain.propositions import Action, Concept, Connector, Logic
from hbrain.domain.stored import StoredPassage
from hbrain.providers.embedder import Vectors
from hbrain.recall.index.layout import RowSink, layout
from hbrain.recall.index.vectors import unit
from hbrain.recall.propositions.atoms import Node, SentenceGraph, Use, use_of
from hbrain.recall.propositions.gates import GATE_CODES, gates_of
from hbrain.recall.propositions.vocabulary import length
from hbrain.recall.propositions.words import Word, word_of, words_in

COMPOSITIONS = layout("compositions", sentence="u2", node="u8", number="u2", weight="f4", use="u1")
"""By word: the concepts that hold it, with its weight in their unit vectors, and the actions that it is the verb of."""

EDGES = layout(
    "proposition_edges",
    sentence="u2",
    start="u2",
    end="u2",
    target="u8",
    verb="u8",
    tie="u1",
    connector="u1",
    gates="u2",
    concept="?",
)
"""By node. `verb`, `connector` and `gates` are of the proposition that makes the edge, and `concept` of the target.

`start` and `end` are the numbers of its two nodes in the sentence.
"""

SIDES = layout("logic_sides", sentence="u2", consequent="?")
"""By word: the logical propositions that have it on one side."""

PROPOSITION_TABLES = [COMPOSITIONS, EDGES, SIDES]
CONNECTORS: tuple[Connector, ...] = get_args(Connector)

EmbedWords = Callable[[Collection[Word]], dict[Word, Vectors]]

_LAST_SENTENCE = 0xFFFF


class PropositionRows:
    """Edges are written at once. Compositions wait for `finish`, so that all their words are embedded together."""

    def __init__(self, sink: RowSink) -> None:
        self._sink = sink
        self._concepts: dict[tuple[int, int], tuple[int, Node, Use]] = {}
        self._verbs: set[Word] = set()

    def add(self, passage: StoredPassage) -> None:
        sink = self._sink
        for sentence in range(min(len(passage.reading.sentences), _LAST_SENTENCE)):
            graph = SentenceGraph(passage, sentence)
            for node in graph.nodes:
                self._add_node(node, sentence)
            for source, target, tie, holder in graph.edges:
                verb = word_of(holder.verb).key if isinstance(holder, Action) else 0
                connector = CONNECTORS.index(holder.kind) if isinstance(holder, Logic) else 0
                gates, concept = GATE_CODES[gates_of(holder)], isinstance(target.term, Concept)
                ends = source.number, target.number
                sink.add(EDGES, source.key, sentence, *ends, target.key, verb, tie, connector, gates, concept)

    def finish(self, embed: EmbedWords) -> dict[Word, Vectors]:
        """Returns the vectors of the common words."""
        nodes = {node.key: node for _, node, _ in self._concepts.values()}
        vectors = embed(self._verbs.union(word for node in nodes.values() for word in node.words if not word.named))
        directions = {word: unit(vector) for word, vector in vectors.items()}
        lengths = {key: length(node.words, directions) for key, node in nodes.items()}
        for (passage, key), (sentence, node, use) in self._concepts.items():
            self._sink.passage = passage
            for word, weight in node.words.items():
                self._sink.add(COMPOSITIONS, word.key, sentence, key, node.number, weight / lengths[key], use)
        return vectors

    def _add_node(self, node: Node, sentence: int) -> None:
        term = node.term
        if isinstance(term, Concept):
            self._concepts.setdefault((self._sink.passage, node.key), (sentence, node, use_of(term)))
        elif isinstance(term, Action):
            self._verbs.add(verb := word_of(term.verb))
            self._sink.add(COMPOSITIONS, verb.key, sentence, node.key, node.number, 1, Use.VERB)
        else:
            for consequent, side in enumerate((term.antecedent, term.consequent)):
                for word in set(words_in(side)):
                    self._sink.add(SIDES, word.key, sentence, consequent)
