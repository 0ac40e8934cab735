"""What a passage is about, which decides what "the film", "this law" or "it" means there."""

import re
from functools import cached_property
from pathlib import PurePath

from hbrain.domain.propositions import Action, Concept, Term
from hbrain.domain.stored import StoredPassage
from hbrain.recall.claims.clauses import words_in
from hbrain.recall.claims.wording import GENRE, words_of

_ASIDE = re.compile(r"[(（][^()（）]*[)）]")
_DATED = re.compile(r"[0-9]{4}(?:[-/.][0-9]{1,2}){0,2}|\b[vV][0-9.]+|[0-9]+(?=[年月日章节条])|^[0-9.]+")


def heading_words(heading: str) -> frozenset[str]:
    """Without its dates and its kind, in which two versions of one document differ."""
    return words_of(_DATED.sub(" ", heading)) - GENRE


class Topics:
    def __init__(self, passage: StoredPassage) -> None:
        self._passage = passage

    def of(self, subject: Term | None, sentence: int, *, vague: bool) -> frozenset[str]:
        """The words that a subject leaves to its surroundings. None if it stands by itself."""
        if self._page:
            return frozenset() if not vague and _is_name(subject) and not words_in(subject) & self._page else self._page
        if not vague:
            return frozenset()
        return self._headings or (self._opening if sentence else frozenset())

    @cached_property
    def _page(self) -> frozenset[str]:
        """The title, if it names a thing that the text goes on to describe, as an encyclopedia's does."""
        title = self._passage.title
        named = heading_words(_ASIDE.sub("", title))
        if not named or words_of(_ASIDE.sub("", title)) & GENRE - words_of(self._passage.sentence(0)):
            return frozenset()
        return words_of(title) if 2 * len(named & words_of(self._passage.sentence(0))) > len(named) else frozenset()

    @cached_property
    def _headings(self) -> frozenset[str]:
        passage = self._passage
        title = "" if passage.title == PurePath(passage.document).stem else passage.title  # a file's name says little
        return heading_words(title).union(*map(heading_words, passage.section))

    @cached_property
    def _opening(self) -> frozenset[str]:
        first = next(iter(self._passage.reading.of(0).propositions), None)
        return words_in(first.subject or first.object) if isinstance(first, Action) else frozenset()


def _is_name(term: Term | None) -> bool:
    return isinstance(term, Concept) and (term.role == "entity" or any(map(_is_name, term.modifiers)))
