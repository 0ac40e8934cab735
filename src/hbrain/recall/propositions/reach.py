"""Turn activated nodes, which are only hashes, back into sentences and terms."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from hbrain.domain.propositions import Term
from hbrain.domain.stored import StoredPassage
from hbrain.recall.index.proposition_rows import CONNECTORS, EDGES
from hbrain.recall.index.table import Keys, joined
from hbrain.recall.propositions.atoms import Tie, terms_of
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
        self._seeds = {seed.node: seed for seed in seeds}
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
        mentions = [self._mentions_along(path) for path in paths]
        self._passages.fetch(place.passage for own in mentions for place, _ in own)
        sentences = {place: self._terms(place) for place in {place for own in mentions for place, _ in own}}
        terms = {(place, number): sentences[place][number] for own in mentions for place, number in own}
        names = {mention: canonical(term) for mention, term in terms.items()}
        for path, own, energy in zip(paths, mentions, activation.energy[top].tolist(), strict=True):
            text = "".join(_arrow(step) + names[mention] for step, mention in zip(path, own, strict=True))
            yield Reached(terms[own[-1]], energy, text, self._passages[own[-1][0].passage])

    def _mentions_along(self, path: list[Step]) -> list[tuple[Place, int]]:
        """For each node, a sentence that holds it and its number there. An edge's sentence holds both its ends."""
        edges = [edge.item()[:4] for _, edge in path if edge is not None]
        if not edges:
            seed = self._seeds[path[0].node]
            return [(seed.place, seed.number)]
        passage, sentence, start, _ = edges[0]
        return [(Place(passage, sentence), start), *((Place(at, its), end) for at, its, _, end in edges)]

    def _terms(self, place: Place) -> list[Term]:
        return list(terms_of(self._passages[place.passage].reading.of(place.sentence).propositions))


def _arrow(step: Step) -> str:
    if step.edge is None:
        return ""
    tie = Tie(step.edge["tie"])
    label = CONNECTORS[step.edge["connector"]] if tie >= Tie.SIDE else "slot" if tie == Tie.PARTY else tie.name.lower()
    return f" <-({label})- " if tie == Tie.BACKWARD else f" -({label})-> "
