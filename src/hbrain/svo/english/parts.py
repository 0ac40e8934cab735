"""Give a clause's subject and object their roles, in active order."""

from dataclasses import dataclass, field

from msgspec.structs import replace

from hbrain.domain.propositions import ASKED, Complement
from hbrain.language.tree import Token
from hbrain.svo.english.actions import Filler
from hbrain.svo.english.adjuncts import is_adverbial
from hbrain.svo.english.arcs import SUBJECTS, child, child_word, is_clause, is_infinitive, is_time, leftmost, object_of
from hbrain.svo.english.clause import Clause
from hbrain.svo.english.nouns import Nouns, Party
from hbrain.svo.english.vocabulary import ATTITUDES, QUANTIFIERS, WORDS, is_reporting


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
    parts = Parts(_verb(clause))
    floating = _floating_quantifier(clause)
    agent, patient = clause.agent, _patient(clause, parts, nouns)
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


def _verb(clause: Clause) -> str:
    """The verb with its particle, or the adjective of "is aware that" and "is eager to", which then serves as one."""
    verb = clause.verb.lemma.lower()
    for token in clause.dependents:
        if token.dep == "prt" or (token.dep == "advmod" and token.lemma in WORDS["particles"] and not token.children):
            clause.dependents.remove(token)
            return f"{verb} {token.lemma}"
        if token.dep == "acomp" and verb == "be" and (inner := child(token, "ccomp", "xcomp") or clause.find("ccomp")):
            clause.dependents = [one for one in clause.dependents if one not in (token, inner)] + [inner]
            if clause.subject and clause.subject.lemma == "it" and child(inner, *SUBJECTS):
                clause.subject = None
            return ATTITUDES.get(token.lemma, f"be {token.lemma}")
    return verb


def _floating_quantifier(clause: Clause) -> Token | None:
    """ "The students have all passed"."""
    for token in clause.dependents:
        if token.lemma in ("all", "each", "both") and token.index < clause.verb.index + 2 and not token.children:
            if token.dep in ("dobj", "preconj") or (token.lemma == "both" and child(clause.verb, "conj")):
                continue
            clause.dependents.remove(token)
            return token
    return None


def _patient(clause: Clause, parts: Parts, nouns: Nouns) -> Token | None:
    patient = clause.take("dobj", "attr", "acomp")
    recipient = None
    if patient and (clause.verb.lemma in WORDS["ditransitives"] or (patient.tag == "PRP" and not clause.passive)):
        if clause.passive:  # "Ada was given a key"
            recipient = clause.subject
        elif second := clause.take("dobj") or _unlabelled_object(clause, after=patient):
            recipient, patient = patient, second
    elif clause.passive:
        clause.dependents += [patient] if patient else []
        patient = None
    if recipient:
        parts.complements += [Complement("to", nouns.quantified(party)) for party in nouns.parties(recipient)]
    if clause.passive:
        return patient or clause.subject
    return patient or _fronted_object(clause) or _unlabelled_object(clause, after=clause.verb)


def _unlabelled_object(clause: Clause, after: Token) -> Token | None:
    """A name or a noun that stands where an object would, though the parser called it something else."""
    for token in clause.dependents:
        is_noun = token.text[0].isupper() or token.pos == "NOUN" or token.lemma == "much"
        is_loose = token.dep in ("npadvmod", "advmod", "dep", "oprd")
        if is_loose and is_noun and not is_time(token) and leftmost(token).index == after.index + 1:
            clause.dependents.remove(token)
            return token
    return None


def _fronted_object(clause: Clause) -> Token | None:
    """ "The timetable, the head did not approve"."""
    if clause.subject is None or clause.find("ccomp", "xcomp"):
        return None
    for token in clause.dependents:
        is_noun = token.pos in ("NOUN", "PROPN") and not is_time(token)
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
    parts.phrases += [*loose, *(_purposes(party.token) if clause.passive else ())]
    kept = party._replace(phrases=tuple(one for one in party.phrases if one not in loose)) if loose else party
    concept = replace(nouns.whole(kept), written=clause.relative) if clause.relative else nouns.whole(kept)
    return Filler(concept, party.amount, party.denied)


def _purposes(noun: Token) -> list[Token]:
    """The infinitive in "rewrote the parser to cut memory use", which the parser hangs on the noun."""
    if noun.lemma in WORDS["infinitive_nouns"] or noun.dep not in ("dobj", "pobj"):
        return []
    return [one for one in noun.children if one.dep in ("acl", "relcl") and is_infinitive(one) and child(one, "dobj")]


def _is_verbal(phrase: Token, party: Party) -> bool:
    noun = object_of(phrase)
    return (
        party.concept.role == "entity"
        or phrase.lemma not in ("in", "from", "at", "on", "with")
        or (noun is not None and (noun.pos == "NUM" or is_time(noun)))
    )


def _patient_filler(party: Party, clause: Clause, parts: Parts, nouns: Nouns) -> Filler:
    """A patient's phrases go to the verb: the parser cannot tell whose they are, and the voice must not matter."""
    parts.phrases += _purposes(party.token)
    if clause.borrowed and clause.passive:
        return Filler(nouns.whole(party))
    parts.phrases += [one for one in party.phrases if one not in parts.phrases and one is not clause.by]
    concept = party.concept
    if (
        clause.verb.lemma in WORDS["ditransitives"]
        and concept.core != ASKED
        and concept.modifiers
        and _hides_recipient(party.token, clause)
    ):
        recipient, *rest = concept.modifiers  # "owes Brisk Tyres money"
        parts.complements.append(Complement("to", recipient))
        concept = replace(concept, modifiers=tuple(rest))
    return Filler(concept, party.amount, party.denied)


def _hides_recipient(noun: Token, clause: Clause) -> bool:
    first = child(noun, "compound", "nmod")
    if (
        first is None
        or noun.pos != "NOUN"
        or not noun.text.islower()
        or clause.passive
        or clause.find("dative")
        or child_word(clause.verb, "to")
    ):
        return False
    return noun.lemma == "money" or (first is noun.children[0] and (first.pos == "PROPN" or first.tag == "NNS"))
