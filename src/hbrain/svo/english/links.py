"""Join propositions by a connector."""

from collections.abc import Sequence
from itertools import islice, product

from msgspec.structs import replace

from hbrain.domain.propositions import Action, Complement, Concept, Logic, Term
from hbrain.language.tree import Token
from hbrain.svo.english.actions import MOST
from hbrain.svo.english.arcs import SUBJECTS, child, child_word, leftmost
from hbrain.svo.english.vocabulary import CONNECTORS, SEQUELS

_ALSO_DEGREES = ("so", "yet")
"""These join clauses only from the start of one: not in "has not yet" or "so fast"."""


def joined(antecedents: Sequence[Term], connector: str, consequents: Sequence[Term]) -> list[Term]:
    """Each antecedent linked to each consequent. With nothing on one side, the other side as it is."""
    if not antecedents or not consequents:
        return [*antecedents, *consequents]
    pairs = islice(product(antecedents, consequents), MOST)
    return [_logic(antecedent, connector, consequent) for antecedent, consequent in pairs]


def _logic(antecedent: Term, connector: str, consequent: Term) -> Logic:
    kind = CONNECTORS[connector]
    if connector == "otherwise" and not isinstance(antecedent, Concept) and antecedent.polarity:  # "unless" is "if not"
        antecedent, connector = replace(antecedent, polarity=-antecedent.polarity, modality=None), "then"
    elif connector == "so" and isinstance(antecedent, Concept):
        connector = "cause"
    elif kind == "purpose" and not isinstance(consequent, Concept):  # "so that it can run" is "in order to run"
        if consequent.modality in ("may", "might"):
            consequent = replace(consequent, modality=None)
        elif consequent.modality == "must_not":
            consequent = replace(consequent, modality=None, polarity=-1)
    return Logic(antecedent, connector, kind, consequent)


def placed(consequent: Term, complements: list[Complement]) -> Term:
    """A logical proposition has no complements, so its time and place go to its consequent."""
    if not complements or isinstance(consequent, Logic):
        return consequent
    if isinstance(consequent, Action):
        return replace(consequent, complements=(*consequent.complements, *complements))
    return replace(consequent, modifiers=(*consequent.modifiers, *(one.concept for one in complements)))


def sequel_of(verb: Token, tokens: list[Token]) -> str | None:
    """The connector by which a clause follows from the one before it: "so", "therefore", "but"."""
    start = leftmost(child(verb, *SUBJECTS, "expl") or child(verb, "aux", "auxpass") or verb).index
    if not child(verb, *SUBJECTS, "expl"):
        start = min([start, *(token.index for token in verb.children if token.dep in ("advmod", "neg", "aux"))]) + 1
    opening = [token for token in tokens[max(0, start - 3) : start] if token.pos != "PUNCT"]
    adverbs = [token for token in verb.children if token.dep == "advmod" and token.lemma not in _ALSO_DEGREES]
    for token in (*adverbs, *reversed(opening[-2:])):
        if token.lemma in SEQUELS and not (token.lemma == "but" and child_word(verb, "also")):
            return SEQUELS[token.lemma]
    return None
