"""Lay a question's proposition over a stated one: how much of it is there, what conflicts, and what fills its `?`."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from hbrain.domain.fact_results import GateConflict
from hbrain.domain.propositions import ASKED, Action, Concept, Logic, Proposition, Term
from hbrain.language.gate_words import by_word, gate_words
from hbrain.recall.propositions import parties as roles
from hbrain.recall.propositions.atoms import SYMMETRIC
from hbrain.recall.propositions.gates import conflicts, force, gates_of
from hbrain.recall.propositions.parties import MODIFIER, OBJECT, SUBJECT, Party, is_open, parties
from hbrain.recall.propositions.thesaurus import Thesaurus
from hbrain.recall.propositions.words import Word, listed, word_of, words_in
from hbrain.svo import plainly

# What a word counts for in the fit. One that counts for less than 1 can be missing at little cost.
_NAME, _VERB, _KIND, _ADVERB = 1.5, 1.5, 0.9, 0.3
# How much of its likeness a word keeps when it is found in another place.
_OTHER_ROLE, _ONLY_A_MODIFIER, _OTHER_SHAPE, _IN_HEADING = 0.92, 0.8, 0.7, 0.9
_FOUND = 0.6

_COPULAS, _LIGHT_VERBS = listed("copulas"), listed("light")
_REPORTING = by_word(
    *({k: gate_words(tongue).connector[k] for k in ("speech", "cognition")} for tongue in ("en", "zh"))
)


@dataclass
class Alignment:
    scores: list[tuple[float, float]] = field(default_factory=list)
    """For each word of the question, how well it is matched and what it counts for."""
    conflicts: set[GateConflict] = field(default_factory=set)
    bound: list[Term] = field(default_factory=list)

    @property
    def mean(self) -> float:
        return sum([score * weight for score, weight in self.scores]) / (sum([w for _, w in self.scores]) or 1)

    @property
    def fit(self) -> float:
        """From 0 to 1. The worst match weighs extra, since one wrong party makes it another fact."""
        return self.mean * (0.7 + 0.3 * min((score for score, weight in self.scores if weight >= 1), default=1))

    def __add__(self, other: "Alignment") -> "Alignment":
        return Alignment(self.scores + other.scores, self.conflicts | other.conflicts, self.bound + other.bound)


class Aligner:
    def __init__(self, thesaurus: Thesaurus, heading: Sequence[Word] = ()) -> None:
        """A name in the `heading` is understood wherever a sentence leaves it out."""
        self._likeness, self._heading = thesaurus.likeness, {word.stem for word in heading}

    def align(self, asked: Term, stated: Term) -> Alignment:
        if is_open(asked):
            return Alignment(bound=[stated])
        asked, stated = (term if isinstance(term, Concept) else plainly(term) for term in (asked, stated))
        if isinstance(asked, Action) and isinstance(stated, Action):
            return self._actions(asked, stated)
        if isinstance(asked, Logic) and isinstance(stated, Logic):
            return self._logics(asked, stated)
        if isinstance(asked, Concept) or isinstance(stated, Concept):  # "the crash" and "it crashed"
            found = self.cover(words_in(asked), list(words_in(stated)))
            return found + Alignment(conflicts=conflicts(gates_of(asked), gates_of(stated)))
        return self.cover(words_in(asked), list(words_in(stated)), _OTHER_SHAPE)

    def cover(self, asked: Iterable[Word], stated: Sequence[Word], share: float = 1) -> Alignment:
        """By words alone."""
        return Alignment([self._scored(word, share * self._likeness(word, stated)) for word in asked])

    def verb_likeness(self, asked: Action, verb: str) -> float:
        ours = word_of(asked.verb)
        if asked.verb == ASKED or (ours.stem in _LIGHT_VERBS and asked.object and is_open(asked.object)):
            return 1
        likeness = self._likeness(ours, [word_of(verb)])
        if asked.verb in _REPORTING and verb in _REPORTING:
            return max(likeness, 0.9 if _REPORTING[asked.verb] == _REPORTING[verb] else 0.8)
        return max(likeness, 1 if word_of(verb).stem in _COPULAS else 0.5) if ours.stem in _COPULAS else likeness

    def _actions(self, asked: Action, stated: Action) -> Alignment:
        theirs, contested = parties(stated), roles.contested_roles(asked, stated)
        verb = self.verb_likeness(asked, stated.verb)
        as_noun = _OTHER_SHAPE * self._likeness(word_of(asked.verb), [w for party in theirs for w in party.words])
        found = Alignment([(max(verb, as_noun), _VERB)], bound=[stated] if asked.verb == ASKED else [])
        if verb > 0.2:  # to deny something else is not to deny this
            found += _gated(asked, stated)
        free = list(theirs)
        for party in (party for party in parties(asked) if not party.is_open):
            own, match = self._party(party, stated, contested)
            found += own
            if match in free and isinstance(match.term, Concept):
                free.remove(match)
        for party in (party for party in parties(asked) if party.is_open and asked.verb != ASKED):
            found += self._filled(party, free, stated)
        return found

    def _party(self, asked: Party, stated: Action, contested: set[str]) -> tuple[Alignment, Party | None]:
        """Find a party's words in the stated action, and the stated party that has most of them."""
        theirs = parties(stated)
        if not isinstance(asked.term, Concept):
            inner = next((party for party in theirs if not isinstance(party.term, Concept)), None)
            if inner is None:
                return self.cover(asked.words, list(words_in(stated)), _ONLY_A_MODIFIER), None
            return self.align(asked.term, inner.term), inner
        kinds = list(roles.kinds_asked(asked.term))
        words = [word for word in asked.words if word not in kinds]
        if not (words and theirs):
            return self.cover(words, [word_of(stated.verb)], _OTHER_SHAPE), None
        symmetric = word_of(stated.verb).stem in SYMMETRIC
        table = [[self._in_party(word, asked, party, symmetric) for word in words] for party in theirs]
        means = [sum(row) / len(row) for row in table]
        match = theirs[means.index(max(means))] if max(means) >= _FOUND else None
        as_verb = [_ONLY_A_MODIFIER * self._likeness(word, [word_of(stated.verb)]) for word in words]
        found = Alignment(list(map(self._scored, words, map(max, as_verb, *table))))
        if asked.term.role == "sentence_mod":
            found.scores = [(score, _ADVERB) for score, _ in found.scores]
        if match and roles.holds_open(asked.term):  # "which class's pupils"
            found += Alignment([_as_kind(self._likeness(kind, match.words)) for kind in kinds], bound=[match.term])
        if match and len(pair := {asked.role, match.role}) == 2 and pair <= contested and pair & {SUBJECT, OBJECT}:
            in_own_place = max(
                (m for m, party in zip(means, theirs, strict=True) if party.role == asked.role), default=0
            )
            if max(means) > in_own_place + 0.1:
                found.conflicts.add("role")
        return found, match

    def _in_party(self, word: Word, asked: Party, stated: Party, symmetric: bool) -> float:
        score = self._likeness(word, stated.words)
        if score and word in asked.core and asked.role in (SUBJECT, OBJECT):  # "Ada's father" is not "Ada"
            score = max(score * _ONLY_A_MODIFIER, self._likeness(word, stated.core))
        return score if stated.role == asked.role or symmetric else score * _OTHER_ROLE

    def _filled(self, asked: Party, free: list[Party], stated: Action) -> Alignment:
        kinds = () if roles.names_a_circumstance(asked) else asked.words
        fillers = roles.fillers(asked, free)
        if not fillers and word_of(stated.verb).stem in SYMMETRIC:
            fillers = [party for party in free if party.role != MODIFIER][:1]
        if not fillers and kinds:  # "in which league" is answered by "the youth league's referees"
            fillers = [party for party in parties(stated) if self.cover(kinds, party.words).fit >= _FOUND][:1]
        if not fillers:
            return Alignment([(0.3, 1)])
        words = [word for party in fillers for word in party.words]
        return Alignment(
            [_as_kind(self._likeness(kind, words)) for kind in kinds], bound=[party.term for party in fillers]
        )

    def _logics(self, asked: Logic, stated: Logic) -> Alignment:
        sides = stated.antecedent, stated.consequent
        why = force(asked.kind) == "cause" and is_open(asked.antecedent) and stated.kind == "purpose"
        straight, crossed = (
            self.align(asked.antecedent, first) + self.align(asked.consequent, second)
            for first, second in ((sides[::-1], sides) if why else (sides, sides[::-1]))  # an aim is a reason too
        )
        found = crossed if crossed.fit > straight.fit + 0.1 else straight
        if found is crossed and not (asked.kind == "comparison" and asked.polarity is None):
            found.conflicts.add("role")
        if force(asked.kind) != force(stated.kind) and not why:
            found.conflicts.add("connector_class")
        found.conflicts |= conflicts(gates_of(asked), gates_of(stated))
        return found + self._modifiers(asked, stated)

    def _modifiers(self, asked: Logic, stated: Proposition) -> Alignment:
        theirs = list(words_in(stated)) if asked.modifiers else []
        found = Alignment()
        for modifier in asked.modifiers:
            scores = self.cover(words_in(modifier), theirs).scores
            found.scores += scores if modifier.role == "scope" else [(score, _ADVERB) for score, _ in scores]
        return found

    def _scored(self, word: Word, score: float) -> tuple[float, float]:
        if not word.named:
            return score, 1
        return max(score, _IN_HEADING) if word.stem in self._heading else score, _NAME


def _gated(asked: Action, stated: Action) -> Alignment:
    """An unspecified gate is no conflict, but of two sentences the one that says "all" or "might" too fits better."""
    ours, theirs = gates_of(asked), gates_of(stated)
    unspecified = (ours.quantifier and not theirs.quantifier) or (ours.modality and not theirs.modality)
    return Alignment([(0.7, _ADVERB)] if unspecified else [], conflicts(ours, theirs))


def _as_kind(likeness: float) -> tuple[float, float]:
    """An answer need not name its own kind: "Orbix" can answer "which company"."""
    return 0.7 + 0.3 * likeness, _KIND
