"""A sentence as a piece of the graph: its concepts, actions and logical propositions, and the edges between them."""

from collections.abc import Iterable, Iterator
from enum import IntEnum
from typing import NamedTuple

from hbrain.domain.propositions import Action, Concept, Logic, Proposition, Term, slots
from hbrain.domain.stored import StoredPassage
from hbrain.recall.index.table import key_of
from hbrain.recall.propositions.words import Word, composition, listed, word_of

SYMMETRIC = listed("symmetric")


class Use(IntEnum):
    """What a word serves as. A question's concept recalls only those of its own use."""

    PARTY = 0
    SCOPE = 1
    SENTENCE_MOD = 2
    VERB = 3


class Tie(IntEnum):
    """How a proposition holds a part, or which way an edge crosses a logical proposition."""

    SUBJECT = 0
    OBJECT = 1
    PARTY = 2
    """A complement, or a subject or object whose side says nothing."""
    MODIFIER = 3
    UTTERANCE = 4
    SIDE = 5
    FORWARD = 6
    BACKWARD = 7


class Node(NamedTuple):
    key: int
    """A concept's comes from its words, so all its mentions share it. A proposition's comes from its place."""
    number: int
    """In its sentence."""
    term: Term
    words: dict[Word, float]
    """A concept's composition."""


class Edge(NamedTuple):
    source: Node
    target: Node
    tie: Tie
    holder: Proposition


def use_of(concept: Concept) -> Use:
    return Use.SCOPE if concept.role == "scope" else Use.SENTENCE_MOD if concept.role == "sentence_mod" else Use.PARTY


def parts(proposition: Proposition) -> Iterator[tuple[Term, Tie]]:
    """What a proposition holds directly."""
    sides = slots(proposition)
    for term, tie in zip(sides, (Tie.SUBJECT, Tie.OBJECT), strict=True):
        if term is None:
            continue
        if isinstance(proposition, Logic):
            yield term, Tie.SIDE
        elif not isinstance(term, Concept):
            yield term, Tie.UTTERANCE
        else:
            yield term, Tie.PARTY if None in sides or word_of(proposition.verb).stem in SYMMETRIC else tie
    if isinstance(proposition, Action):
        yield from ((complement.concept, Tie.PARTY) for complement in proposition.complements)
    yield from ((modifier, Tie.MODIFIER) for modifier in proposition.modifiers)


def terms_of(propositions: Iterable[Term]) -> Iterator[Term]:
    """Every term of a sentence, in the order in which its nodes are numbered."""
    for term in propositions:
        yield term
        if not isinstance(term, Concept):
            yield from terms_of(part for part, _ in parts(term))


class SentenceGraph:
    def __init__(self, passage: StoredPassage, sentence: int) -> None:
        self._place = f"{passage.document} {passage.ordinal} {sentence}"
        self.nodes: list[Node] = []
        self.edges: list[Edge] = []
        self.roots = [self._add(proposition) for proposition in passage.reading.of(sentence).propositions]

    def _add(self, term: Term) -> Node:
        number = len(self.nodes)
        if isinstance(term, Concept):
            words = composition(term)
            key = key_of(f"{use_of(term):d} {sorted((word.key, round(weight, 3)) for word, weight in words.items())}")
            self.nodes.append(Node(key, number, term, words))
            return self.nodes[-1]
        self.nodes.append(node := Node(key_of(f"{self._place} {number}"), number, term, {}))
        held = [(self._add(part), tie) for part, tie in parts(term)]
        for part, tie in held:
            self.edges += [Edge(part, node, tie, term), Edge(node, part, tie, term)]
        if isinstance(term, Logic):  # crossing it is one hop
            (antecedent, _), (consequent, _), *_ = held
            self.edges += [
                Edge(antecedent, consequent, Tie.FORWARD, term),
                Edge(consequent, antecedent, Tie.BACKWARD, term),
            ]
        return node
