"""Turn activated nodes, which are only hashes, back into sentences and terms."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from hbrain.domain.propositions import Term
from hbrain.domain.stored import StoredPassage
from hbrain.recall.index.proposition_rows import CONNECTORS, EDGES
from hbrain.recall.index.table import Keys, joined
from hbrain.recall.propositions.atoms import SentenceGraph, Tie
from hbrain.recall.propositions.network import Seed
from hbrain.recall.propositions.passages import Passages, Place, place_of, sentence_codes
from hbrain.recall.spreading import Activation, Step
from hbrain.svo import canonical


class Reached(NamedTuple):
    term: Term
    energy: float
    path: str
    passage: StoredPassage


class Reach:
    def __init__(self, passages: Passages, seeds: Sequence[Seed], activation: Activation) -> None:
        self._passages, self.activation = passages, activation
        self._seeds = {seed.node: seed.place for seed in seeds}
        self._graphs: dict[Place, SentenceGraph] = {}
        # A proposition belongs to one sentence, which any edge that leads to it names. A seed gets such an edge here.
        entries = np.zeros(len(seeds), EDGES.row)
        entries[["passage", "sentence", "target", "concept"]] = [
            (*seed.place, seed.node, seed.concept) for seed in seeds
        ] or 0
        rows = joined([entries, *activation.arrivals()])
        rows = rows[~rows["concept"]]
        self._propositions, first = np.unique(rows["target"], return_index=True)
        self._codes, self._sentence_of = np.unique(sentence_codes(rows)[first], return_inverse=True)
        energy = activation.energy[activation.nodes.searchsorted(self._propositions)]
        self._energy = np.bincount(self._sentence_of, energy).astype(np.float64)

    def sentences(self, count: int, among: Keys | None = None) -> dict[Place, float]:
        """Those whose propositions gathered most energy: of all, or of those that hold some propositions."""
        at = np.arange(len(self._codes))
        if among is not None:
            at = np.unique(self._sentence_of[np.isin(self._propositions, among)])
        top = at[self._passages.best_sentences(self._codes[at], self._energy[at], count)]
        return {place_of(self._codes[one]): float(self._energy[one]) for one in top}

    def atoms(self, count: int, threshold: float) -> Iterator[Reached]:
        activation = self.activation
        top = activation.strongest(count, threshold)
        paths = [activation.path(node) for node in activation.nodes[top].tolist()]
        places = [self._places_along(path) for path in paths]
        self._passages.fetch(place.passage for own in places for place in own)
        for path, own, energy in zip(paths, places, activation.energy[top].tolist(), strict=True):
            terms = [self._term(step.node, place) for step, place in zip(path, own, strict=True)]
            text = "".join(_arrow(step) + canonical(term) for step, term in zip(path, terms, strict=True))
            yield Reached(terms[-1], energy, text, self._passages[own[-1].passage])

    def _places_along(self, path: list[Step]) -> list[Place]:
        """An edge's sentence holds both its ends."""
        places = [Place(int(edge["passage"]), int(edge["sentence"])) for _, edge in path if edge is not None]
        return [places[0] if places else self._seeds[path[0].node], *places]

    def _term(self, node: int, place: Place) -> Term:
        if place not in self._graphs:
            self._graphs[place] = SentenceGraph(*self._passages.said(place))
        return self._graphs[place].nodes[node].term


def _arrow(step: Step) -> str:
    if step.edge is None:
        return ""
    tie = Tie(step.edge["tie"])
    label = CONNECTORS[step.edge["connector"]] if tie >= Tie.SIDE else "slot" if tie == Tie.PARTY else tie.name.lower()
    return f" <-({label})- " if tie == Tie.BACKWARD else f" -({label})-> "
