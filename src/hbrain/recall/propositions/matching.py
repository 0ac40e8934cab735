"""How a whole sentence stands to a whole question."""

from typing import NamedTuple

from hbrain import svo
from hbrain.domain.assertions import Standing, claims
from hbrain.domain.fact_results import GateConflict
from hbrain.domain.propositions import Concept, Proposition, Term
from hbrain.domain.stored import StoredPassage
from hbrain.recall.hits import Said
from hbrain.recall.propositions.alignment import Aligner, Alignment
from hbrain.recall.propositions.gates import penalty
from hbrain.recall.propositions.question import Question
from hbrain.recall.propositions.thesaurus import Thesaurus
from hbrain.recall.propositions.words import Word, core_words, words_in
from hbrain.settings.recall import Activation

ALIGNED = 0.7
"""From this fit on, a sentence is about the fact that was asked about."""

_BEHIND_IT: dict[Standing, float] = {
    "reported": 0.95,
    "conditional": 0.95,
    "intended": 0.85,
    "supposed": 0.68,
    "asked": 0.6,
}
"""What is only supposed or asked neither answers a question nor contradicts it."""


class Match(NamedTuple):
    said: Said
    fit: float
    conflicts: frozenset[GateConflict]
    penalty: float
    bound: list[Term]
    stated: Proposition | None
    """The proposition that fits best."""

    @property
    def agrees(self) -> bool:
        return self.fit >= ALIGNED and self.penalty == 1

    @property
    def opposes(self) -> bool:
        return self.fit >= ALIGNED and "polarity" in self.conflicts and "role" not in self.conflicts


class Matcher:
    def __init__(self, question: Question, thesaurus: Thesaurus, settings: Activation) -> None:
        self._question, self._thesaurus, self._settings = question, thesaurus, settings
        self._words = [set(words_in(root)) for root in question.roots]

    def match(self, said: Said) -> Match:
        roots = said.passage.reading.of(said.sentence).propositions
        aligner = aligner_for(said.passage, self._thesaurus)
        if not (self._question.roots and roots):
            fit = aligner.cover(self._question.words, [word for root in roots for word in words_in(root)]).fit
            return Match(said, fit, frozenset(), 1, [], roots[0] if roots else None)
        each = [self._best(aligner, asked, roots) for asked in self._question.roots]
        # A question may have several propositions. Each of its words is matched as well as the best that holds it.
        by_word: dict[Word, float] = {}
        for words, (fit, _, _) in zip(self._words, each, strict=True):
            by_word |= {word: max(fit, by_word.get(word, 0)) for word in words}
        best, _, stated = max(each, key=lambda one: one[0])
        leading = [alignment for fit, alignment, _ in each if fit >= best - 0.1]
        found = frozenset(name for one in leading for name in one.conflicts if penalty([name], self._settings) < 1)
        fit = round(sum(by_word.values()) / max(1, len(by_word)), 6)
        bound = [term for alignment in leading for term in alignment.bound]
        return Match(said, fit, found, penalty(found, self._settings), bound, stated)

    def _best(
        self, aligner: Aligner, asked: Proposition, roots: tuple[Proposition, ...]
    ) -> tuple[float, Alignment, Proposition]:
        each = []
        for stated, standing, _ in claims(map(svo.plainly, roots)):
            alignment = aligner.align(asked, stated)
            if standing in ("supposed", "asked"):
                alignment.conflicts.discard("polarity")
            each.append((alignment.fit * _BEHIND_IT.get(standing, 1), alignment, stated))
        fit, best, stated = max(each, key=lambda one: one[0] - 0.05 * bool(one[1].conflicts - {"voice"}))
        # A list gives a proposition for each member, and each fills the `?`.
        bound = [
            term for its, one, _ in each if its >= fit - 0.05 and one.conflicts == best.conflicts for term in one.bound
        ]
        return fit, Alignment(best.scores, best.conflicts, bound), stated


def aligner_for(passage: StoredPassage, thesaurus: Thesaurus) -> Aligner:
    return Aligner(thesaurus, core_words(Concept(passage.heading)))
