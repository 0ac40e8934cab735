"""Whether a description affirms or denies a rule's statements. Silence, doubt and mixed signs settle nothing."""

import re
from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from hbrain.compliance.evaluator import Facts
from hbrain.compliance.needs import Need
from hbrain.compliance.wording import PATTERNS, Term, Weights, Wording, is_negative, terms_of
from hbrain.language.quantities import levelled

_STATED = {"constraint": 0.6, "condition": 0.45, "exception": 0.85}
"""The share of a statement's words that the description must hold."""
_ALIKE, _TELLING, _CORE, _NEARLY_ALL = 0.6, 0.2, 0.4, 0.75
_FIGURE = re.compile(r"[0-9]+(?:\.[0-9]+)*")


class Clause(NamedTuple):
    start: int
    end: int
    text: str

    @property
    def is_doubted(self) -> bool:
        return bool(PATTERNS["doubt"].search(self.text))

    @property
    def is_supposed(self) -> bool:
        return bool(PATTERNS["supposing"].search(self.text))

    def holds(self, at: int) -> bool:
        return self.start <= at < self.end

    def has(self, term: Term) -> bool:
        return self.holds(term.start)


class Clauses:
    def __init__(self, level: str, wording: Wording) -> None:
        stops = [0, *(stop.end() for stop in PATTERNS["clause"].finditer(level)), len(level)]
        self.all = [Clause(start, end, level[start:end]) for start, end in pairwise(stops) if start < end]
        self.wording = wording
        self.figures = set(_FIGURE.findall(level))
        """A statement's own must be among them, since words alone cannot tell "version 7.1 or later" from 7.0."""

    def at(self, offset: int) -> Clause:
        return next((clause for clause in self.all if clause.holds(offset)), self.all[-1])


def stated(clauses: Clauses, needs: Sequence[Need], weights: Weights) -> Facts:
    found = {}
    for need in needs:
        if need.kind == "word":
            found[need.name] = _has_value(clauses, need, weights)
        elif need.kind == "statement" and clauses.figures.issuperset(_FIGURE.findall(need.name)):
            readings = {_said(clauses, option, need, weights) for option in options(need.name, need.is_duty)}
            found[need.name] = True if True in readings else False if False in readings else None
    return {name: truth for name, truth in found.items() if truth is not None}


@lru_cache(maxsize=4096)
def options(statement: str, is_duty: bool) -> tuple[str, ...]:
    """The statement, and what is left of "to lend or rent out a licence" with one of its alternatives."""
    parts = [[part[term.start : term.end] for term in terms_of(part)] for part in PATTERNS["or"].split(statement)]
    if len(parts) < 2 or not all(parts) or is_negative(statement) or (is_duty and PATTERNS["and"].search(statement)):
        return (statement,)
    opening, closing = parts[0][:-1], parts[-1][1:]
    found = [[*opening, *choice, *closing] for choice in (parts[0][-1:], *parts[1:-1], parts[-1][:1])]
    found += [part for part in parts if len(part) > 2]
    return (statement, *(" ".join(option) for option in found))


def _said(clauses: Clauses, statement: str, need: Need, weights: Weights) -> bool | None:
    wording = clauses.wording
    if (share := weights.share(statement, wording)) < _CORE:
        return None
    shares = {clause: weights.share(statement, wording, clause.has) for clause in clauses.all}
    nearest = max(shares, key=shares.__getitem__)
    if need.role == "constraint" and nearest.is_supposed:
        return None  # "if wages are not paid" does not say that they are not
    if share < _STATED[need.role]:  # to deny the core of a duty is to deny it, whatever its details
        core = [clause for clause, own in shares.items() if own >= _CORE and need.is_duty]
        is_denied = core and all(is_negative(clause.text) and not clause.is_doubted for clause in core)
        return False if is_denied and not is_negative(statement) else None
    predicate = PATTERNS["negator"].split(levelled(statement))[-1]
    verb = next((word for word, weight in weights.of(predicate).items() if weight > _TELLING), "")
    with_verb = [clause for clause in clauses.all if wording.likeness(verb, clause.has) >= _ALIKE]
    telling = [c for c, own in shares.items() if own >= min(_TELLING, max(shares.values())) or c in with_verb]
    if any(clause.is_doubted for clause in telling):
        return None
    signs = {is_negative(clause.text) for clause in telling}
    lacking = need.is_duty and signs == {True}  # "no encryption" denies a duty, whatever its verb
    if need.role == "constraint" and not with_verb and share < _NEARLY_ALL and not lacking:
        return None
    if len(signs) > 1:  # a clause that holds most of the statement has the last word, unless another denies the verb
        whole = [clause for clause in telling if shares[clause] >= _STATED["constraint"]]
        signs = {is_negative(clause.text) for clause in whole or with_verb}
        signs |= {True for clause in with_verb if is_negative(clause.text)}
    return signs.pop() == is_negative(statement) if len(signs) == 1 else None


def _has_value(clauses: Clauses, need: Need, weights: Weights) -> bool | None:
    wanted = levelled(str(need.test and need.test.value))
    if not PATTERNS["passed"].search(wanted):
        values = list(filter(None, map(str.strip, re.split("[,、/]", wanted))))
        named = [clause for clause in clauses.all if any(value in clause.text for value in values)]
        return True if named and not any(c.is_doubted or is_negative(c.text) for c in named) else None
    about = (c for c in clauses.all if weights.share(need.name, clauses.wording, c.has) >= _STATED["constraint"])
    said = set(map(_has_passed, about))
    return said.pop() if len(said) == 1 else None


def _has_passed(clause: Clause) -> bool | None:
    if clause.is_doubted or PATTERNS["pending"].search(clause.text):
        return None
    if is_negative(clause.text) or PATTERNS["failed"].search(clause.text):
        return False
    return True if PATTERNS["passed"].search(clause.text) else None
