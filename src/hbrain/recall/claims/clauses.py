"""Cut a sentence into clauses. Punctuation makes the cuts, since a parse may be wrong, and the parse has its say."""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from msgspec.structs import replace

from hbrain.domain.assertions import claims
from hbrain.domain.propositions import Action, Concept, Logic, Proposition, Term
from hbrain.domain.source import Span
from hbrain.language.script import Language
from hbrain.recall.claims.wording import patterns, words_of

_BREAK, _CONDITION = map(patterns, ("breaks", "condition"))
_UPHELD = ("asserted", "conditional", "intended")
"""The word that makes an action intended, such as "lets", stays among its clause's words."""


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

    @property
    def is_present(self) -> bool:
        """English marks a state or a timetable by its tense: "spans 400 m", "reopens on 3 May"."""
        return any(action.verb.isascii() and action.written.endswith("s") for action in self.actions[:1])


def clauses(text: str, language: Language, propositions: Sequence[Proposition]) -> list[Clause]:
    """Those that are put forward as true. `text` is levelled, with blanks for its values."""
    stated = _stated(propositions)
    cuts = [0, *(cut.end() for cut in _BREAK[language].finditer(text)), len(text)]
    spans = [Span(start, end) for start, end in pairwise(cuts) if start < end]
    found: list[Clause] = []
    opening: list[Span] = []
    for span in spans:
        piece, last = text[span.start : span.end], span == spans[-1]
        own = stated if len(spans) == 1 else [one for one in stated if _holds(piece, one[0], language)]
        actions = [action for action, is_asserted in own if is_asserted]
        if len(spans) > 1 and not (last and language == "zh") and _CONDITION[language].search(piece):
            for clause in found if language == "en" else ():  # in English a condition may follow
                clause.settings.append(span)
            opening.append(span)
        elif actions:
            found.append(Clause(span, list(opening), actions))
            if len(own) > 1:  # the next clause with this verb is the next action
                stated = [one for one in stated if one[0] is not actions[0]]
        elif last and not (own or found):  # the parser found no verb
            found.append(Clause(span, opening, []))
        else:
            (found[-1].settings if found else opening).append(span)
    return found


def _stated(propositions: Sequence[Proposition]) -> list[tuple[Action, bool]]:
    """Each action, and whether the text stands behind it. Most sentences hold nothing nested, and need no walk."""
    flat = [one for one in propositions if isinstance(one, Action) and not isinstance(one.object, Action | Logic)]
    if len(flat) == len(propositions):
        return [(action, action.modality != "might") for action in flat]
    walked = ((one.proposition, one.standing in _UPHELD) for one in claims(map(_undenied, propositions)))
    return [(action, is_asserted) for action, is_asserted in walked if isinstance(action, Action)]


def _undenied(proposition: Proposition) -> Proposition:
    """To deny that A caused B is to say something, though it is to assert neither."""
    return replace(proposition, polarity=1) if isinstance(proposition, Logic) else proposition


def words_in(term: Term | None) -> frozenset[str]:
    if not isinstance(term, Concept):
        return frozenset()
    return words_of(term.core).union(*map(words_in, term.modifiers)) if term.modifiers else words_of(term.core)


def _holds(piece: str, action: Action, language: Language) -> bool:
    verb = (action.written or action.verb).lower()
    if language == "zh":
        return verb in piece
    return not action.distributed and f" {verb.partition(' ')[0]} " in f" {piece.rstrip(',;.!')} "
