"""Cut a sentence into clauses. Punctuation makes the cuts, since a parse may be wrong, and the parse has its say."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from hbrain.domain.assertions import claims
from hbrain.domain.propositions import Action, Concept, Proposition, Term
from hbrain.domain.source import Span
from hbrain.language.script import Language
from hbrain.recall.claims.wording import LEXICONS, words_of

_BREAK, _CONDITION = (
    {language: re.compile(words["patterns"][name]) for language, words in LEXICONS.items()}
    for name in ("breaks", "condition")
)


class Clause(NamedTuple):
    span: Span
    settings: list[Span]
    """The pieces of the sentence that say when, where or of whom it holds."""
    actions: list[Action]

    @property
    def subject(self) -> Term | None:
        """As the sentence has it: in a passive, the patient."""
        if not self.actions:
            return None
        return self.actions[0].object if self.actions[0].voice == "passive" else self.actions[0].subject


def clauses(text: str, language: Language, propositions: Sequence[Proposition]) -> Iterator[Clause]:
    """Those that are put forward as true. `text` is levelled, with blanks for its values."""
    stated = [(one.proposition, one.standing) for one in claims(propositions) if isinstance(one.proposition, Action)]
    if any(standing == "asked" for _, standing in stated):
        return
    cuts = [0, *(cut.end() for cut in _BREAK[language].finditer(text)), len(text)]
    spans = [Span(start, end) for start, end in zip(cuts, cuts[1:], strict=False) if start < end]
    found: list[Clause] = []
    opening: list[Span] = []
    for span in spans:
        piece = text[span.start : span.end]
        own = stated if len(spans) == 1 else [one for one in stated if _holds(piece, one[0], language)]
        actions = [action for action, standing in own if standing in ("asserted", "conditional")]
        if len(spans) > 1 and _CONDITION[language].search(piece) and (language == "en" or span != spans[-1]):
            for clause in found if language == "en" else ():
                clause.settings.append(span)
            opening.append(span)
        elif actions:
            found.append(Clause(span, list(opening), actions))
            stated = [one for one in stated if one[0] is not actions[0]] if len(own) > 1 else stated
        elif not own and (language == "zh" or not found) and span == spans[-1] and not found:
            found.append(Clause(span, opening, []))
        else:
            (found[-1].settings if found else opening).append(span)
    yield from found


def words_in(term: Term | None) -> frozenset[str]:
    if not isinstance(term, Concept):
        return frozenset()
    return words_of(term.core).union(*map(words_in, term.modifiers)) if term.modifiers else words_of(term.core)


def _holds(piece: str, action: Action, language: Language) -> bool:
    verb = (action.written or action.verb).lower()
    if language == "zh":
        return verb in piece
    return not action.distributed and f" {verb.partition(' ')[0]} " in f" {piece.rstrip(',;.!')} "
