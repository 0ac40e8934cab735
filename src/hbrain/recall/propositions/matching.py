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


class Stated(NamedTuple):
    proposition: Proposition
    standing: Standing
    words: list[Word]


class Matcher:
    def __init__(self, question: Question, thesaurus: Thesaurus, settings: Activation, floor: float = 0.25) -> None:
        """A sentence whose bare words fit less than `floor` is judged by them alone, which is much quicker."""
        self._roots, self._thesaurus, self._settings, self._floor = question.roots, thesaurus, settings, floor
        self._unread = question.unread
        self._words = [*question.words, *self._unread]
        self._words_by_root = [list(dict.fromkeys(words_in(root))) for root in question.roots]

    def match(self, said: Said) -> Match:
        roots = said.passage.reading.of(said.sentence).propositions
        aligner, words = aligner_for(said.passage, self._thesaurus), [w for root in roots for w in words_in(root)]
        by_words = aligner.cover(self._words, words)
        if not (self._roots and roots) or by_words.mean < self._floor:
            return Match(said, round(by_words.fit, 6), frozenset(), 1, [], None)
        stated = [Stated(one, standing, list(words_in(one))) for one, standing, _ in claims(map(svo.plainly, roots))]
        each = [_best(aligner, *asked, stated) for asked in zip(self._roots, self._words_by_root, strict=True)]
        # A question may have several propositions. Each of its words is matched as well as the best that holds it.
        by_word: dict[Word, float] = {}
        for own, (fit, _, _) in zip(self._words_by_root, each, strict=True):
            by_word |= {word: max(fit, by_word.get(word, 0)) for word in own}
        fit = sum(by_word.values()) / max(1, len(by_word))
        if self._unread:
            fit *= 0.5 + 0.5 * aligner.cover(self._unread, words).fit
        best, _, proposition = max(each, key=lambda one: one[0])
        leading = [alignment for its, alignment, _ in each if its >= best - 0.1]
        found = frozenset(name for one in leading for name in one.conflicts if penalty([name], self._settings) < 1)
        bound = [term for alignment in leading for term in alignment.bound]
        return Match(said, round(fit, 6), found, penalty(found, self._settings), bound, proposition)


def _best(
    aligner: Aligner, asked: Proposition, words: list[Word], stated: list[Stated]
) -> tuple[float, Alignment, Proposition]:
    """Of the propositions that hold about as many of the words as any, the one that aligns best."""
    if len(stated) > 1:
        held = [aligner.cover(words, one.words).mean for one in stated]
        stated = [one for one, its in zip(stated, held, strict=True) if its >= max(held) - 0.15]
    each = []
    for proposition, standing, _ in stated:
        alignment = aligner.align(asked, proposition)
        if standing in ("supposed", "asked"):
            alignment.conflicts.discard("polarity")
        each.append((alignment.fit * _BEHIND_IT.get(standing, 1), alignment, proposition))
    fit, best, proposition = max(each, key=lambda one: one[0] - 0.05 * bool(one[1].conflicts - {"voice"}))
    # A list gives a proposition for each member, and each fills the `?`.
    equals = [one for its, one, _ in each if its >= fit - 0.05 and one.conflicts == best.conflicts]
    return fit, Alignment(best.scores, best.conflicts, [term for one in equals for term in one.bound]), proposition


def aligner_for(passage: StoredPassage, thesaurus: Thesaurus) -> Aligner:
    return Aligner(thesaurus, core_words(Concept(passage.heading)))
