"""What a clause takes over from the one that it is coordinated with, or from the noun that it describes."""

from hbrain.language.tree import Token
from hbrain.svo.english.adjuncts import is_adverbial
from hbrain.svo.english.arcs import SUBJECTS, child, child_word, individual, is_clause, is_infinitive
from hbrain.svo.english.clause import Clause
from hbrain.svo.english.gates import Gates
from hbrain.svo.english.nouns import is_false_negator
from hbrain.svo.english.vocabulary import is_reporting


def take_coordinates(clause: Clause) -> list[Token]:
    """Take out the clauses that stand beside this one, and borrow the object in "wrote and directed the film"."""
    others = [token for token in clause.dependents if _is_coordinate(token, clause)]
    if object_ := clause.find("dobj"):  # the parser may hang the second verb on the first one's object
        others += [token for token in object_.children if token.dep == "conj" and token.tag == clause.verb.tag]
    if others:
        clause.dependents = [token for token in clause.dependents if token not in others]
        verb = others[0]
        if verb.index == clause.verb.index + 2 and not clause.find("dobj") and not child(verb, *SUBJECTS):
            clause.dependents += [one for one in verb.children if one.dep == ("agent" if clause.passive else "dobj")]
    return others


def _is_coordinate(token: Token, clause: Clause) -> bool:
    if token.dep == "conj":
        return is_clause(token)
    # The parser hangs the first of two spliced clauses on the second, as it does a quotation on "said".
    is_spliced = token.dep == "ccomp" and token.index < clause.verb.index and is_clause(token)
    is_quoted = is_reporting(clause.verb.lemma) and not clause.find("dobj")
    return is_spliced and not is_quoted and not is_adverbial(token)


def inheriting(clause: Clause, verb: Token) -> Clause:
    """The clause of a verb that depends on `clause`, with the subject and auxiliaries that it leaves out."""
    if child(verb, *SUBJECTS, "expl"):
        return Clause(verb)
    bare = not child(verb, "aux", "auxpass")
    if verb.dep != "conj":
        subject = clause.agent if is_infinitive(verb) else clause.subject
        gates = Gates(negated=verb.head is not None and verb.head.lemma in ("without", "instead of"))
        return Clause(verb, subject, gates=gates, passive=bare and verb.tag == "VBN", borrowed=True)
    first = verb.head if verb.head and is_clause(verb.head) else clause.verb
    is_participle = verb.tag == "VBN" or (verb.tag == "VBD" and bool(child(verb, "agent")))
    passive = clause.passive and bare and is_participle and not child(verb, "dobj")
    shares_gates = bare and verb.tag not in ("VBZ", "VBD") and (first is clause.verb or not clause.wrappers)
    gates = _shared(clause.gates, first) if shares_gates else Gates(negated=child_word(first, "nor") is not None)
    return Clause(verb, clause.subject, gates=gates, passive=passive, borrowed=clause.borrowed)


def _shared(gates: Gates, first: Token) -> Gates:
    """ "must not copy or sell" denies both verbs, and "does not read but prints" only the first."""
    reaches = child_word(first, "or", "nor") or (gates.modality and not child_word(first, "but"))
    return Gates(gates.negated and bool(reaches), gates.modality)


def describing(noun: Token, verb: Token, tokens: list[Token]) -> Clause:
    """The clause of a participle or a relative clause, with the noun in the place that it leaves open."""
    if not child(verb, *SUBJECTS):
        passive = verb.tag in ("VBN", "VBD") and not child(verb, "aux", "dobj")
        return Clause(verb, individual(noun), passive=passive, borrowed=True)
    opening = tokens[noun.index : verb.index]
    has_pronoun = any(token.tag[0] == "W" or (token.lemma == "that" and token.dep != "mark") for token in opening)
    return Clause(verb, object=None if has_pronoun else noun)


def corrects(clause: Clause, verb: Token, tokens: list[Token]) -> bool:
    """Whether "but" is that of "not A but B" or "not only A but B", which concede nothing."""
    replaces = clause.gates.negated and not child(verb, *SUBJECTS)
    return replaces or any(is_false_negator(token, tokens) for token in tokens[: clause.verb.index])
