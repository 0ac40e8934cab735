"""Give a clause's subject and object their roles, in active order."""

from dataclasses import dataclass, field

from msgspec.structs import replace

from hbrain.domain.propositions import ASKED, Complement
from hbrain.language.tree import Token
from hbrain.svo.english.actions import Filler
from hbrain.svo.english.adjuncts import is_adverbial
from hbrain.svo.english.arcs import SUBJECTS, child, child_word, is_clause, is_infinitive, leftmost, object_of
from hbrain.svo.english.clause import Clause
from hbrain.svo.english.nouns import Nouns, Party
from hbrain.svo.english.vocabulary import QUANTIFIERS, SUBORDINATORS, WORDS, is_reporting


@dataclass(slots=True)
class Parts:
    verb: str
    subjects: list[Filler] = field(default_factory=list)
    objects: list[Filler] = field(default_factory=list)
    gap: list[Filler] = field(default_factory=list)
    """The object that was moved out of the clause, unless a stranded preposition claims it."""
    subject_clause: Token | None = None
    object_clause: Token | None = None
    controller: Token | None = None
    """The subject of the object clause, if that has none."""
    complements: list[Complement] = field(default_factory=list)
    phrases: list[Token] = field(default_factory=list)
    """Prepositional phrases that the parser hung on a noun, and that are read as the verb's."""


def parts_of(clause: Clause, nouns: Nouns, *, asking: bool) -> Parts:
    particle = clause.take("prt")
    parts = Parts(f"{clause.verb.lemma} {particle.lemma}" if particle else clause.verb.lemma.lower())
    floating = _floating_quantifier(clause)
    agent, patient = _agent(clause), _patient(clause, parts, nouns)
    patient = _with_object_clause(clause, parts, patient, nouns)
    if asking and parts.verb == "be" and agent and patient and patient.lemma == "who" and agent.pos != "PROPN":
        agent, patient = patient, agent  # "Who is the author?" is answered by "Ada is the author"
    if agent and is_clause(agent):
        parts.subject_clause = agent
    elif agent:
        parts.subjects = [_agent_filler(party, clause, parts, nouns) for party in nouns.parties(agent)]
    if patient:
        parts.objects = [_patient_filler(party, clause, parts, nouns) for party in nouns.parties(patient)]
    elif clause.object:
        parts.gap = [_patient_filler(party, clause, parts, nouns) for party in nouns.parties(clause.object)]
        if clause.verb.dep == "relcl" and not clause.wrappers:
            parts.gap = [Filler(one.term) for one in parts.gap]
    surface = parts.objects if clause.passive else parts.subjects
    if floating or clause.borrowed:
        surface[:] = [Filler(one.term, QUANTIFIERS[floating.lemma] if floating else None) for one in surface]
    return parts


def _floating_quantifier(clause: Clause) -> Token | None:
    """ "The students have all passed"."""
    for token in clause.dependents:
        if token.lemma in ("all", "each", "both") and token.index < clause.verb.index + 2 and not token.children:
            if token.dep in ("dobj", "preconj") or (token.lemma == "both" and child(clause.verb, "conj")):
                continue
            clause.dependents.remove(token)
            return token
    return None


def _agent(clause: Clause) -> Token | None:
    if not clause.passive:
        return clause.subject
    for token in clause.dependents:
        noun = object_of(token) if token.lemma == "by" else None
        if noun and not is_clause(noun) and noun.pos != "NUM" and noun.lemma.lower() not in WORDS["times"]:
            clause.dependents.remove(token)
            return noun
    return None


def _patient(clause: Clause, parts: Parts, nouns: Nouns) -> Token | None:
    patient = clause.take("dobj", "attr", "acomp")
    recipient = None
    if patient and clause.verb.lemma in WORDS["ditransitives"]:
        if clause.passive:  # "Ada was given a key"
            recipient = clause.subject
        elif second := clause.take("dobj"):
            recipient, patient = patient, second
    elif clause.passive:
        clause.dependents += [patient] if patient else []
        patient = None
    if recipient:
        parts.complements += [Complement("to", nouns.quantified(party)) for party in nouns.parties(recipient)]
    return patient or (clause.subject if clause.passive else _fronted_object(clause))


def _fronted_object(clause: Clause) -> Token | None:
    """ "The timetable, the head did not approve"."""
    if clause.subject is None or clause.find("ccomp", "xcomp"):
        return None
    for token in clause.dependents:
        is_noun = token.pos in ("NOUN", "PROPN") and token.lemma.lower() not in WORDS["times"]
        if is_noun and token.dep in ("dep", "npadvmod", "advcl", "ccomp") and token.index < clause.subject.index:
            clause.dependents.remove(token)
            return token
    return None


def _with_object_clause(clause: Clause, parts: Parts, patient: Token | None, nouns: Nouns) -> Token | None:
    """Find a clause that is the object. Gives the noun that is still the object, if there is one."""
    inner = next((one for one in clause.dependents if one.dep in ("ccomp", "xcomp") and not is_adverbial(one)), None)
    if inner is None:
        return patient
    own = child(inner, *SUBJECTS)
    if not is_clause(inner):
        return patient or own  # "found it useful"
    is_dummy = patient is not None and clause.passive and patient.lemma == "it"  # "It is said that"
    takes_both = clause.verb.lemma in WORDS["addressing"] or (clause.passive and is_reporting(clause.verb.lemma))
    if patient and not is_dummy and not (takes_both and inner.tag != "VBG"):
        return patient
    clause.dependents.remove(inner)
    parts.object_clause, parts.controller = inner, patient or clause.subject
    if patient and not is_dummy:
        parts.complements += [Complement("to" if own else "", nouns.whole(party)) for party in nouns.parties(patient)]
    elif own and _is_tenseless(inner):  # "asked Ada to leave", "saw Ada leave"
        parts.complements += [Complement("", nouns.whole(party)) for party in nouns.parties(own)]
    return None


def _is_tenseless(verb: Token) -> bool:
    bare = verb.tag in ("VB", "VBG", "VBN") and not child(verb, "aux", "auxpass")
    return not child(verb, "mark") and (bare or is_infinitive(verb))


def _agent_filler(party: Party, clause: Clause, parts: Parts, nouns: Nouns) -> Filler:
    """An agent keeps its phrases, except those that follow a passive and can only be the verb's."""
    exists = clause.verb.lemma == "be" and party.token.dep == "attr" and party.token.index > clause.verb.index
    loose = [one for one in party.phrases if exists or (clause.passive and _is_verbal(one, party))]
    parts.phrases += loose
    kept = party._replace(phrases=tuple(one for one in party.phrases if one not in loose)) if loose else party
    return Filler(nouns.whole(kept), party.amount, party.denied)


def _is_verbal(phrase: Token, party: Party) -> bool:
    noun = object_of(phrase)
    return (
        party.concept.role == "entity"
        or phrase.lemma not in ("in", "from", "at", "on", "with")
        or (noun is not None and (noun.pos == "NUM" or noun.lemma.lower() in WORDS["times"]))
    )


def _patient_filler(party: Party, clause: Clause, parts: Parts, nouns: Nouns) -> Filler:
    """A patient's phrases go to the verb: the parser cannot tell whose they are, and the voice must not matter."""
    if clause.borrowed and clause.passive:
        return Filler(nouns.whole(party))
    parts.phrases += [one for one in party.phrases if one not in parts.phrases]
    concept = party.concept
    if clause.verb.lemma in WORDS["ditransitives"] and concept.core != ASKED and _hides_recipient(party.token, clause):
        recipient, *rest = concept.modifiers  # "owes Brisk Tyres money"
        parts.complements.append(Complement("to", recipient))
        concept = replace(concept, modifiers=tuple(rest))
    return Filler(concept, party.amount, party.denied)


def _hides_recipient(noun: Token, clause: Clause) -> bool:
    first = child(noun, "compound", "nmod")
    if first is None or noun.pos != "NOUN" or not noun.text.islower() or clause.passive or clause.find("dative") or child_word(clause.verb, "to"):
        return False
    return first is noun.children[0] and (first.pos == "PROPN" or first.tag == "NNS")
