"""The parts of an action by their roles, and which of them fills the place that a question leaves open."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from hbrain.domain.propositions import ASKED, Action, Concept, Term
from hbrain.language.script import fold
from hbrain.recall.propositions.atoms import SYMMETRIC
from hbrain.recall.propositions.words import LEXICON, Word, core_words, listed, word_of, words_in

SUBJECT, OBJECT, MODIFIER = "<subject>", "<object>", "<modifier>"

_TIME, _ASKING_TIME, _ASKING_PLACE = listed("time") | listed("calendar"), listed("asking_time"), listed("asking_place")
_LOCATIVE, _TOGETHER = (frozenset(LEXICON["words"][name].split()) for name in ("locative", "together"))
_TIME_WORD = re.compile(rf"^[12]\d\d\d$|^.{{0,3}}[{LEXICON['words']['time_characters']}]$")


class Party(NamedTuple):
    role: str
    """One of the three above, or a complement's marker."""
    term: Term
    words: tuple[Word, ...]
    core: tuple[Word, ...]

    @classmethod
    def of(cls, role: str, term: Term) -> "Party":
        words = tuple(words_in(term))
        return cls(role, term, words, core_words(term) if isinstance(term, Concept) else words)

    @property
    def is_open(self) -> bool:
        return is_open(self.term)

    @property
    def is_time(self) -> bool:
        return any(word.stem in _TIME or _TIME_WORD.match(word.text) for word in self.core)


def is_open(term: Term) -> bool:
    """Whether it is the `?` itself. Its modifiers then name the kind of thing asked for."""
    return isinstance(term, Concept) and term.core == ASKED


def kinds_asked(concept: Concept) -> Iterator[Word]:
    """The "class" of "which class's pupils"."""
    for modifier in concept.modifiers:
        yield from words_in(modifier) if is_open(concept) else kinds_asked(modifier)


def holds_open(concept: Concept) -> bool:
    return is_open(concept) or any(map(holds_open, concept.modifiers))


@lru_cache(maxsize=256)
def parties(action: Action) -> list[Party]:
    return [
        *(Party.of(role, term) for role, term in ((SUBJECT, action.subject), (OBJECT, action.object)) if term),
        *(Party.of(fold(complement.marker), complement.concept) for complement in action.complements),
        *(Party.of(MODIFIER, modifier) for modifier in action.modifiers),
    ]


def contested_roles(asked: Action, stated: Action) -> set[str]:
    """The roles that both actions have, so that a party found in the wrong one has changed places."""
    if word_of(asked.verb).stem in SYMMETRIC:
        return set()
    ours, theirs = ({party.role for party in parties(action)} for action in (asked, stated))
    if asked.voice == "passive":  # its unnamed agent is not its patient
        ours.add(SUBJECT)
    return (ours & theirs) - _TOGETHER - {MODIFIER, ""}


def fillers(asked: Party, free: Sequence[Party]) -> list[Party]:
    """Of the parties that the question does not name itself, those that could be what it asks for."""
    cues = {word_of(asked.role).stem, *(word.stem for word in asked.words)}
    if asked.role not in (SUBJECT, OBJECT):
        if cues & _ASKING_TIME:
            return [party for party in free if party.role != SUBJECT and party.is_time]
        if cues & _ASKING_PLACE:
            places = [party for party in free if party.role in _LOCATIVE and not party.is_time]
            return places or [party for party in free if party.role == OBJECT and any(w.named for w in party.core)]
    return [party for party in free if party.role == asked.role]


def names_a_circumstance(asked: Party) -> bool:
    """Whether its words only say that a time or a place is wanted."""
    return asked.role not in (SUBJECT, OBJECT) and any(w.stem in _ASKING_TIME | _ASKING_PLACE for w in asked.words)
