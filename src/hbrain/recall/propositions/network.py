"""Enter the proposition graph by a question's concepts, and spread through it under the question's gates."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from hbrain.domain.propositions import ASKED, Action, Concept, Logic, Proposition, nested
from hbrain.recall.index.proposition_rows import COMPOSITIONS, CONNECTORS, EDGES
from hbrain.recall.index.snapshot import Snapshot
from hbrain.recall.index.table import Keys, Rows, Scores, best, run_starts
from hbrain.recall.propositions.atoms import Tie, Use, parts, use_of
from hbrain.recall.propositions.gates import ALL_GATES, conflicts, force, gates_of, penalty
from hbrain.recall.propositions.parties import is_open
from hbrain.recall.propositions.passages import Place
from hbrain.recall.propositions.question import Question
from hbrain.recall.propositions.thesaurus import Thesaurus, graded
from hbrain.recall.propositions.vocabulary import RELATED, length
from hbrain.recall.propositions.words import Word, composition, word_of
from hbrain.recall.spreading import Activation, Edges, Kernel
from hbrain.settings import Settings

_OTHER_VERB = 0.25
"""What is left of a slot edge whose verb has nothing to do with the question's."""


class Cue(NamedTuple):
    """A concept of the question, with its place there."""

    words: dict[Word, float]
    use: Use | None
    """None recalls nodes of every use."""
    holder: Proposition | None = None
    tie: Tie = Tie.PARTY


class Seed(NamedTuple):
    node: int
    energy: float
    place: Place
    number: int
    """Of one of its mentions."""
    concept: bool = False
    cue: Cue | None = None


def cues_of(question: Question) -> list[Cue]:
    if question.topic:
        words = composition(question.topic)
        return [Cue(words, None), *(Cue({word: 1}, None) for word in words if len(words) > 1)]
    propositions = [proposition for root in question.roots for proposition in nested(root)]
    concepts = [
        (part, tie, holder) for holder in propositions for part, tie in parts(holder) if isinstance(part, Concept)
    ]
    cues = [Cue(composition(part), use_of(part), holder, tie) for part, tie, holder in concepts]
    if all(is_open(part) or use_of(part) == Use.SENTENCE_MOD for part, _, _ in concepts):  # "Who resigned?"
        cues += [Cue({word_of(one.verb): 1}, Use.VERB) for one in propositions if isinstance(one, Action)]
    cues.append(Cue(dict.fromkeys(question.unread, 1), Use.PARTY))
    return [cue for cue in cues if cue.words]


class Network:
    """The graph as one question sees it."""

    def __init__(self, snapshot: Snapshot, question: Question, thesaurus: Thesaurus, settings: Settings) -> None:
        self._snapshot, self._thesaurus, self._settings = snapshot, thesaurus, settings
        self._logic = next((root for root in question.roots if isinstance(root, Logic)), None)
        self._cues: dict[int, Cue] = {}
        self.opposed: list[Keys] = []
        """The propositions that energy reached against their polarity."""
        weights = settings.edge_weight
        self._tie_weights = np.array([weights.slot] * 3 + [weights.modifier, weights.utterance, 0, 0, 0])
        self._connector_weights = np.array([getattr(weights.logical, kind) for kind in CONNECTORS])

    def enter(self, cue: Cue) -> list[Seed]:
        """The concepts nearest to a cue. Its cosine with each word is multiplied by the concept-by-word matrix."""
        by_word: dict[int, float] = {}
        for word, weight in cue.words.items():
            for key, cosine in self._thesaurus.cosines(word).items():
                if cosine >= RELATED:
                    by_word[key] = by_word.get(key, 0) + weight * cosine
        keys, scores = np.fromiter(by_word, np.uint64), np.fromiter(by_word.values(), np.float64)
        which, rows = self._snapshot.find(COMPOSITIONS, keys)
        nodes = rows["node"]
        at = np.arange(len(rows)) if cue.use is None else np.flatnonzero(rows["use"] == cue.use)
        if not len(at):
            return []
        # Each passage that mentions a concept repeats its cells. One sort groups them by concept and drops the repeats.
        at = at[np.unique(nodes[at] ^ which[at].astype(np.uint64), return_index=True)[1]]
        starts = run_starts(nodes[at])
        cosines = np.add.reduceat(scores[which[at]] * rows["weight"][at], starts)
        cosines = (cosines / length(cue.words, self._thesaurus.directions)).round(6).clip(max=1)
        count = self._settings.output.conclu_top_m if cue.use == Use.VERB else self._settings.activation.entry_top_k
        top = best(cosines, nodes[at[starts]], count)
        chosen = zip(nodes[at[starts[top]]], cosines[top].tolist(), strict=True)
        return [self._seed(rows.take(np.flatnonzero(nodes == node)), energy, cue) for node, energy in chosen]

    def _seed(self, mentions: Rows, energy: float, cue: Cue) -> Seed:
        passage, sentence, node, number, _, use = mentions[self._snapshot.order[mentions["passage"]].argmin()].item()
        return Seed(node, energy, Place(passage, sentence), number, use != Use.VERB, cue)

    def spread(self, seeds: Sequence[Seed]) -> Activation:
        settings = self._settings.activation
        self._cues = {seed.node: seed.cue for seed in sorted(seeds, key=lambda seed: seed.energy) if seed.cue}
        kernel = Kernel(
            "sum",
            settings.max_hops,
            settings.global_decay,
            settings.fan_normalizer,
            settings.fan_trigger,
            settings.max_visited_nodes,
            settings.threshold,
        )
        nodes = np.array([seed.node for seed in seeds], np.uint64)
        return kernel.spread(nodes, np.array([seed.energy for seed in seeds]), self._edges)

    def _edges(self, nodes: Keys) -> Edges:
        source, rows = self._snapshot.find(EDGES, nodes)
        weight = np.where(rows["tie"] >= Tie.SIDE, self._across_logic(rows), self._tie_weights[rows["tie"]])
        for place, node in enumerate(nodes.tolist()):
            if (cue := self._cues.get(node)) and isinstance(cue.holder, Action):
                own = np.flatnonzero((source == place) & (rows["tie"] < Tie.SIDE))
                weight[own] *= self._agreement(cue.holder, cue.tie, rows.take(own))
        order = self._snapshot.order[rows["passage"]]
        return Edges(source, rows["target"], weight, np.ones(len(rows), bool), rows, order)

    def _across_logic(self, rows: Rows) -> Scores:
        """A question that is itself logical gates the connector's class, and the direction if one side is its `?`."""
        asked, settings = self._logic, self._settings.activation
        if asked is None:
            return np.asarray(self._connector_weights[rows["connector"]])
        other_class = np.array([force(kind) != force(asked.kind) for kind in CONNECTORS])
        weights = self._connector_weights * np.where(other_class, penalty(["connector_class"], settings), 1)
        wrong_way: NDArray[np.bool_] = np.zeros(len(rows), bool)
        if is_open(asked.antecedent) != is_open(asked.consequent):
            wrong_way = rows["tie"] == (Tie.FORWARD if is_open(asked.antecedent) else Tie.BACKWARD)
        return np.asarray(weights[rows["connector"]] * np.where(wrong_way, penalty(["role"], settings), 1))

    def _agreement(self, asked: Action, tie: Tie, rows: Rows) -> Scores:
        """How far the actions at the end of some edges agree with the question's, in verb, gates and side."""
        settings, gates = self._settings.activation, gates_of(asked)
        codes, coded = np.unique(rows["gates"], return_inverse=True)
        found = [conflicts(gates, ALL_GATES[code]) for code in codes]
        scale = np.array([penalty(own, settings) for own in found])[coded]
        self.opposed.append(rows["target"][np.array(["polarity" in own for own in found], bool)[coded]])
        if tie in (Tie.SUBJECT, Tie.OBJECT):
            scale[rows["tie"] == Tie.SUBJECT + Tie.OBJECT - tie] *= penalty(["role"], settings)
        if asked.verb != ASKED:
            cosines = self._thesaurus.cosines(word_of(asked.verb))
            verbs, coded = np.unique(rows["verb"], return_inverse=True)
            likeness = np.array([graded(cosines[verb]) if verb in cosines else 0 for verb in verbs.tolist()])
            scale *= (_OTHER_VERB + (1 - _OTHER_VERB) * likeness)[coded]
        return np.asarray(scale)
