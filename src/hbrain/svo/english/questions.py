"""Tell a question from a statement, and one that asks whether from one that asks what."""

from collections.abc import Sequence

from msgspec.structs import replace

from hbrain.domain.propositions import ASKED, Action, Concept, Term
from hbrain.language.tree import Token
from hbrain.svo.english.actions import Filler
from hbrain.svo.english.arcs import SUBJECTS, ancestors, child, leftmost


def is_question(tokens: list[Token]) -> bool:
    """People leave the question mark out, so an opening wh-word or auxiliary with no full stop counts too."""
    marks = [token.text for token in tokens[-3:] if token.pos == "PUNCT"]
    if any("?" in mark or "？" in mark for mark in marks):
        return True
    if "." in marks or not tokens:
        return False
    first, verb = tokens[0], tokens[0].head or tokens[0]
    if first.tag.startswith("W"):
        return all(token.dep not in ("advcl", "csubj") for token in ancestors(first))
    subject = child(verb, *SUBJECTS)
    return first.pos == "AUX" and verb.head is None and subject is not None and leftmost(subject).index > 0


def is_yes_no(tokens: list[Token]) -> bool:
    return not any(token.tag.startswith("W") and not _is_subordinate(token) for token in tokens)


def _is_subordinate(word: Token) -> bool:
    return any(token.dep in ("relcl", "advcl") for token in ancestors(word)) and word.index > 0


def is_what_if(tokens: list[Token]) -> bool:
    return [token.lemma for token in tokens[:2]] == ["what", "if"]


def is_what(fillers: Sequence[Filler]) -> bool:
    """Whether a slot holds a bare wh-word."""
    return any(isinstance(one.term, Concept) and one.term.core == ASKED and not one.term.modifiers for one in fillers)


def undecided(term: Term) -> Term:
    """A yes/no question must find the "no" and the prohibition as well as the "yes"."""
    return term if isinstance(term, Concept) else replace(term, polarity=None, modality=None)


def untimed(term: Term) -> Term:
    """The action of a "when" question, without the time that it asks for."""
    if not isinstance(term, Action):
        return term
    return replace(term, complements=tuple(one for one in term.complements if one.marker != "when"))
