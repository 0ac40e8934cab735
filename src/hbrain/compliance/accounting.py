"""What a description says beyond the rules that it was matched to. A breach, or a like thing, hides in that rest."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import groupby, pairwise, product

from hbrain.compliance.described import Described
from hbrain.compliance.statements import Clause
from hbrain.compliance.verdicts import Case
from hbrain.compliance.wording import PATTERNS, Term, Weights, is_negative, terms_of

# Shares of a word, clause or name.
_KNOWN, _OF_A_CLAUSE, _OF_AN_ASIDE, _NAMED = 0.5, 0.25, 0.6, 0.75
# Weights of words. A rare word weighs 1.
_TELLING, _A_CHARACTER, _A_WORD, _A_NAME, _A_REMARK = 0.3, 0.5, 0.7, 1.5, 2.5


class Account:
    """A description, word by word, against what some rules explain of it."""

    def __init__(self, cases: Sequence[Case], description: Described, weights: Weights) -> None:
        self._description, self._weights = description, weights
        self._weight = weights.of(description.text)
        self._known = self._explained_by(cases)
        amounts = description.amounts
        self._terms = [
            term
            for term in description.wording.terms
            if self._weight.get(term.text, 0) > _TELLING
            and not any(amount.value and amount.start <= term.start and term.end <= amount.end for amount in amounts)
        ]

    def leaves_a_remark(self) -> bool:
        """Whether a clause, or a long stretch of one, is about something else."""
        return any(map(self._is_left, self._remarks()))

    def is_extended_by(self, other: Case) -> bool:
        """Whether the other rule speaks of something in the description that these do not."""
        theirs = self._explained_by([other])
        return self._weigh(term for term in self._foreign(self._terms) if term.text in theirs) >= _A_WORD

    def is_of_a_like_thing(self, case: Case) -> bool:
        """Whether the amount belongs to something other than what the rule limits."""
        for amount in case.amounts:
            terms = list(filter(self._description.clauses.at(amount.start).has, self._terms))
            fields = (name for name in case.fields if case.facts.get(name) == amount)
            if self._has_another_owner(case, terms) or any(self._swaps_a_word(case, name, terms) for name in fields):
                return True
        return False

    def _remarks(self) -> Iterator[Clause]:
        for start, end, text in self._description.clauses.all:
            joints = [0, *(joint.start() for joint in PATTERNS["joint"].finditer(text)), end - start]
            yield from (Clause(start + a, start + b, text[a:b]) for a, b in pairwise(joints))

    def _is_left(self, clause: Clause) -> bool:
        terms = list(filter(clause.has, self._terms))
        whole, foreign = self._weigh(terms), self._weigh(self._foreign(terms))
        is_aside = clause.start > 0 and not any(clause.holds(amount.start) for amount in self._description.amounts)
        least = _OF_AN_ASIDE if is_aside or is_negative(clause.text) else _OF_A_CLAUSE
        stretches = (own for known, own in groupby(terms, lambda term: term.text in self._known) if not known)
        return foreign > (1 - least) * whole or any(self._weigh(stretch) > _A_REMARK for stretch in stretches)

    def _swaps_a_word(self, case: Case, field: str, terms: Sequence[Term]) -> bool:
        """As "parking records" or "training videos" does, where the rule limits "training records"."""
        if self._weights.share(field, self._description.wording) >= _NAMED:
            return False
        weight = self._weights.of(field)
        own = [term for term in terms_of(field) if weight[term.text] > _TELLING]
        pairs = product(pairwise(own), pairwise(terms))
        # A breach is in doubt only if a name is changed. Compliance is if any word is, such as who was told.
        suspect = (pair for pair in pairs if case.verdict == "compliant" or all(b.start - a.end <= 1 for a, b in pair))
        return any(
            told[kept] in self._naming([written[kept].text]) and self._replaces(told[other], written[other], weight)
            for (written, told), (kept, other) in product(suspect, ((0, 1), (1, 0)))
        )

    def _replaces(self, told: Term, written: Term, weight: Mapping[str, float]) -> bool:
        """Both are whole words, with nothing in common, and each text lacks the other's."""
        return (
            min(weight[written.text], self._weight[told.text]) > _A_CHARACTER
            and told not in self._description.wording.alike(written.text)
            and told.text not in self._known
            and not self._naming([written.text])
        )

    def _has_another_owner(self, case: Case, terms: Sequence[Term]) -> bool:
        """The clause opens with a thing that the rule never names, and the field is all that the two share."""
        naming = self._naming(word for field in case.fields for word in self._weights.of(field))
        first = min((term.start for term in terms if term in naming), default=0)
        owner = self._foreign(term for term in terms if term.start < first)
        shared = (term for term in self._terms if term.text in self._known and term not in naming)
        return self._weigh(owner) >= _A_NAME and self._weigh(shared) < _A_WORD

    def _naming(self, words: Iterable[str]) -> set[Term]:
        alike = map(self._description.wording.alike, words)
        return {term for own in alike for term, likeness in own.items() if likeness >= _KNOWN}

    def _explained_by(self, cases: Iterable[Case]) -> set[str]:
        whole = sum(self._weight.values())
        shares = (pair for case in cases for pair in case.candidate.explains.items())
        return {word for word, share in shares if share * whole >= _KNOWN * self._weight.get(word, 0)}

    def _foreign(self, terms: Iterable[Term]) -> list[Term]:
        return [term for term in terms if term.text not in self._known]

    def _weigh(self, terms: Iterable[Term]) -> float:
        return sum(self._weight[term.text] for term in terms)
