"""The words in which two statements may differ and still be about the same thing. The parse tells which they are."""

from collections.abc import Iterator
from typing import NamedTuple

from hbrain.domain.propositions import Concept
from hbrain.recall.claims.clauses import words_in
from hbrain.recall.claims.statements import Statement
from hbrain.recall.claims.wording import MEASURES, OPTIONAL, words_of
from hbrain.recall.propositions.words import Word, core_words, word_of

_LEAST_WORDS, _MOST_DETAIL = 2, 4
_MOST_REWORDED = 16
"""In words or characters. A longer statement is hardly ever said again with only one word changed."""


class Spare(NamedTuple):
    words: frozenset[str]
    droppable: bool
    """The other statement may have nothing in its place."""
    verb: Word | None = None
    """The other statement may have a verb that means the same. Not so for nouns: vectors take a hostel for a hotel."""


def gist(statement: Statement) -> frozenset[str]:
    """Its words, without those that say next to nothing: "uses tags" is about what "has no tags" is."""
    idle = OPTIONAL - statement.signs.keys()
    words = statement.office or statement.words
    return words - idle if len(words - idle) + len(statement.values) >= _LEAST_WORDS else words


def spares(statement: Statement) -> list[Spare]:
    """The parts of its gist that only put it one way. A name, a modifier or an object says which thing is meant."""
    words = gist(statement)
    negative_ends = {word for word, sign in statement.signs.items() if sign < 0}
    found = [
        spare._replace(words=spare.words & words)
        for spare in _spares(statement)
        if spare.words & words and not spare.words & negative_ends
    ]
    return [spare for spare in found if len(words - spare.words) + len(statement.values) >= _LEAST_WORDS]


def details(statement: Statement) -> list[frozenset[str]]:
    """What a denial may leave out: "sells no bread" denies "sells rye bread on Sundays"."""
    found = []
    for action in statement.clause.actions[:1]:
        found += [words_in(complement.concept) for complement in action.complements]
        if isinstance(action.object, Concept) and action.voice == "active":
            found += map(words_in, action.object.modifiers[:1])
    return [detail for detail in found if 0 < len(detail & statement.words) <= _MOST_DETAIL]


def _spares(statement: Statement) -> Iterator[Spare]:
    yield from (Spare(frozenset([word]), True) for word in OPTIONAL & statement.signs.keys())
    measured = any(value.amount for value in statement.values)
    if measured:  # the unit says it as well: "weighs 4 kg" is "is 4 kg"
        yield from (Spare(frozenset([word]), True) for word in statement.words & MEASURES)
    if not statement.clause.actions:
        return
    action = statement.clause.actions[0]
    verb = words_of(action.verb)
    if not action.verb.isascii() and len(verb) == 2:
        yield from (Spare(frozenset([half]), True) for half in verb)
    if statement.topic or len(statement.words) > _MOST_REWORDED:
        return
    # "Spans 400 m" may be put as "is 400 m". "Hired 30 staff" is not "has 30 staff".
    yield Spare(verb, bool(statement.office) or (measured and statement.clause.is_present), word_of(action.verb))
    for term in (action.subject, action.object):
        if isinstance(term, Concept) and (cut := core_words(term)) and not (head := cut[-1]).named:
            if term.modifiers and (statement.office or (statement.values and term is action.subject)):
                yield Spare(words_of(head.text), True)  # "battery life", "the sole operator"
            if not head.text.isascii() and len(head.text) > 2:  # a compound's last character only names its kind
                yield Spare(words_of(head.text[-1]), True)
