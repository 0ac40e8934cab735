"""`facts`: enter, spread, converge, and give what passes the threshold as conclusions, atoms and chains."""

from collections.abc import Callable, Iterator, Sequence
from itertools import zip_longest
from math import sqrt
from typing import NamedTuple

import numpy as np

from hbrain.domain.fact_results import Atom, Binding, Chain, ChainLink, Conclusion, Facts
from hbrain.domain.propositions import Action, Concept, Logic, nested
from hbrain.domain.stored import StoredPassage
from hbrain.providers.embedder import Embedder
from hbrain.recall.hits import Said
from hbrain.recall.index.snapshot import Snapshot
from hbrain.recall.index.table import best
from hbrain.recall.index.vectors import VectorSet
from hbrain.recall.propositions.atoms import SentenceGraph
from hbrain.recall.propositions.matching import Match, Matcher
from hbrain.recall.propositions.network import Network, Seed, cues_of
from hbrain.recall.propositions.passages import Passages, Place
from hbrain.recall.propositions.question import Question
from hbrain.recall.propositions.reach import Reach
from hbrain.recall.propositions.thesaurus import Thesaurus
from hbrain.recall.propositions.tracing import Link, Tracer, leads_on
from hbrain.settings import Settings
from hbrain.store.space import Transaction
from hbrain.svo import canonical

_NEAR_SENTENCE = 0.4
_TRACED = 3

Bonuses = Callable[[Sequence[StoredPassage]], list[float]]


class Finding(NamedTuple):
    match: Match
    place: Place
    energy: float
    bonus: float
    """From base activation, which only orders."""

    @property
    def strength(self) -> float:
        """What conclusions are ordered by."""
        return self.match.fit * sqrt(self.match.penalty) + 0.05 * (min(self.energy, 2) + self.bonus)

    def conclusion(self) -> Conclusion:
        (passage, sentence), match = self.match.said, self.match
        return Conclusion(
            **dict(passage.cite(sentence)),
            canonical="\n".join(map(canonical, passage.reading.of(sentence).propositions)),
            energy=round(self.energy, 4),
            fit=round(match.fit, 3),
            conflicts=sorted(match.conflicts),
        )


class FactFinder:
    """It serves one question."""

    def __init__(
        self, tx: Transaction, snapshot: Snapshot, embedder: Embedder, settings: Settings, question: Question
    ) -> None:
        self._snapshot, self._embedder, self._settings, self._question = snapshot, embedder, settings, question
        self._passages, self._thesaurus = Passages(tx, snapshot), Thesaurus(snapshot, embedder)
        self._network = Network(snapshot, question, self._thesaurus, settings)
        self._thesaurus.learn(question.words)
        seeds = [seed for cue in cues_of(question) for seed in self._network.enter(cue)]
        self.whole_sentence = not seeds
        seeds = seeds or list(self._nearest_sentences())
        self.reach = Reach(self._passages, seeds, self._network.spread(seeds))
        self.hit: list[StoredPassage] = []
        """After `facts`, the passages of the conclusions that say what was asked."""

    def facts(self, bonuses: Bonuses = lambda passages: [0.0] * len(passages)) -> Facts:
        findings, threshold, limits = (
            self._findings(bonuses),
            self._settings.activation.threshold,
            self._settings.output,
        )
        # A hub spreads thinly, so a sentence that says just what was asked is kept whatever its energy.
        kept = [one for one in findings if not one.match.opposes and (one.energy >= threshold or one.match.agrees)]
        kept = kept[: limits.conclu_top_m]
        self.hit = [one.match.said.passage for one in kept if one.match.agrees]
        return Facts(
            question=self._question.text,
            pattern="\n".join(map(canonical, self._question.roots)),
            whole_sentence=self.whole_sentence,
            conclusions=[finding.conclusion() for finding in kept],
            atoms=list(self._atoms()),
            chains=self._chains(kept),
            bindings=_bindings([finding.match for finding in kept]),
            suppressed=[one.conclusion() for one in findings if one.match.opposes][: limits.conclu_top_m],
        )

    def _nearest_sentences(self) -> Iterator[Seed]:
        """The fallback: the question's whole vector enters at the propositions of the sentences nearest to it."""
        snapshot, count = self._snapshot, self._settings.activation.entry_top_k
        if not snapshot.living:
            return
        vector = VectorSet.of(self._embedder.embed([self._question.text], query=True))
        cosines = np.where(snapshot.alive, snapshot.cosines(vector), -1)
        passages = np.sort(best(cosines, snapshot.order, min(count, snapshot.living)))
        self._passages.fetch(passages.tolist())
        cosines, begins = snapshot.sentence_cosines(vector, passages)
        for position, own in zip(passages.tolist(), np.split(cosines, begins[1:]), strict=True):
            if own[sentence := int(own.argmax())] >= _NEAR_SENTENCE:
                graph = SentenceGraph(self._passages[position], sentence)
                yield from (
                    Seed(root.key, float(own[sentence]), Place(position, sentence), root.number) for root in graph.roots
                )

    def _findings(self, bonuses: Bonuses) -> list[Finding]:
        """The sentences that most energy reached, and those that it reached against their polarity, best first."""
        count = self._settings.output.conclu_top_m
        energies = self.reach.sentences(count + count // 2)
        energies |= self.reach.sentences(
            count // 3 + 1, among=np.concatenate([np.empty(0, np.uint64), *self._network.opposed])
        )
        self._passages.fetch(place.passage for place in energies)
        matcher = Matcher(self._question, self._thesaurus, self._settings.activation, floor=0.55)
        lifts = bonuses([self._passages[place.passage] for place in energies])
        findings = [
            Finding(matcher.match(self._passages.said(place)), place, energy, bonus)
            for (place, energy), bonus in zip(energies.items(), lifts, strict=True)
        ]
        order = self._snapshot.order
        return sorted(findings, key=lambda one: (-round(one.strength, 6), order[one.place.passage], one.place.sentence))

    def _atoms(self) -> Iterator[Atom]:
        for term, energy, path, passage in self.reach.atoms(
            self._settings.output.info_top_n, self._settings.activation.threshold
        ):
            yield Atom(
                kind="concept" if isinstance(term, Concept) else "action" if isinstance(term, Action) else "logic",
                role=term.role if isinstance(term, Concept) else None,
                canonical=canonical(term),
                energy=round(energy, 4),
                path=path,
                document=passage.document,
            )

    def _chains(self, findings: list[Finding]) -> list[Chain]:
        """The causes and conditions in the best conclusions, each followed both ways."""
        depth = self._settings.output.logic_chain_max_depth
        tracer = Tracer(self._snapshot, self._passages, self._thesaurus, depth)
        chains: list[list[Link]] = []
        for match, place, *_ in [one for one in findings if one.match.agrees][:_TRACED] or findings[:1]:
            roots = match.said.passage.reading.of(place.sentence).propositions
            for logic in (one for root in roots for one in nested(root) if isinstance(one, Logic)):
                if any(link.logic == logic for chain in chains for link in chain):
                    continue
                start = [Link(match.said, place.passage, logic)]
                if not leads_on(logic):
                    chains.append(start)
                    continue
                before, after = (_longest(tracer.paths(start[0], backward=back)) for back in (True, False))
                for back, on in zip_longest(before, after, fillvalue=start):
                    chains.append(back[::-1] + [link for link in on[1:] if link not in back])
        return [Chain(links=list(map(_chain_link, chain))) for chain in chains]


def _longest(paths: list[list[Link]]) -> list[list[Link]]:
    """Those that no other continues."""
    return [path for path in paths if not any(other[:-1] == path for other in paths)]


def _chain_link(link: Link) -> ChainLink:
    logic = link.logic
    return ChainLink(
        **dict(link.said.passage.cite(link.said.sentence)),
        antecedent=canonical(logic.antecedent),
        connector=logic.connector,
        kind=logic.kind,
        consequent=canonical(logic.consequent),
    )


def _bindings(matches: list[Match]) -> list[Binding]:
    """From the sentences that fit about as well as the best: one that fits less is about a neighbouring fact."""
    agreeing = [match for match in matches if match.agrees and match.bound]
    floor = max((match.fit for match in agreeing), default=0) - 0.1
    found: dict[str, Said] = {}
    for match in (match for match in agreeing if match.fit >= floor):
        for term in match.bound:
            found.setdefault(canonical(term), match.said)
    return [Binding(**dict(passage.cite(sentence)), value=value) for value, (passage, sentence) in found.items()]
