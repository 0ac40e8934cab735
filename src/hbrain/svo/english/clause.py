"""Find a clause's real verb, under the words that only wrap it: "is required to", "it was X that", "there is"."""

from __future__ import annotations

from dataclasses import dataclass, field

from hbrain.language.tree import Token
from hbrain.svo.english.arcs import (
    SUBJECTS,
    child,
    child_word,
    is_clause,
    is_infinitive,
    is_inverted_condition,
    is_time,
    is_verb,
    object_of,
)
from hbrain.svo.english.gates import Gates
from hbrain.svo.english.nouns import is_false_negator
from hbrain.svo.english.referents import has_duties
from hbrain.svo.english.vocabulary import ADVERBS, GOVERNORS, WORDS, Effect

_GAPS = WORDS["relatives"] | {"what"}


@dataclass(slots=True)
class Clause:
    verb: Token
    subject: Token | None = None
    """As the grammar has it: the patient, in a passive."""
    object: Token | None = None
    """Set here only when it is not among the dependents, but moved or left out."""
    dependents: list[Token] = field(default_factory=list)
    """Those of the verb and of its wrappers that are still to be read."""
    wrappers: list[Token] = field(default_factory=list)
    adverbs: list[Token] = field(default_factory=list)
    """Adjectives of its wrappers that work as sentence adverbs."""
    gates: Gates = field(default_factory=Gates)
    passive: bool = False
    by: Token | None = None
    """The preposition of a passive's agent."""
    relative: str = ""
    """The pronoun that stands for the subject in "There are cabs that ..."."""
    borrowed: bool = False
    """The subject belongs to another clause, whose quantifier this one does not repeat."""

    def find(self, *deps: str) -> Token | None:
        for token in self.dependents:
            if token.dep in deps:
                return token
        return None

    def take(self, *deps: str) -> Token | None:
        token = self.find(*deps)
        if token:
            self.dependents.remove(token)
        return token

    def take_phrase(self, *prepositions: str) -> Token | None:
        """The object of one of these prepositions."""
        for token in self.dependents:
            if token.lemma in prepositions and (noun := object_of(token)):
                self.dependents.remove(token)
                return noun
        return None

    @property
    def agent(self) -> Token | None:
        """Who acts, in either voice."""
        return self.subject if not self.passive else self.by and object_of(self.by)


def unwrap(clause: Clause, tokens: list[Token]) -> Clause:
    """Fill in a clause that has only its outermost verb, and whatever it inherits."""
    while True:
        verb = clause.verb
        own = [token for token in verb.children if token.dep != "punct"]
        clause.dependents = [token for token in clause.dependents if token is not verb] + own
        _take_subject(clause)
        _mark_voice(clause)
        _apply_auxiliaries(clause, tokens)
        inner = _governed(clause) or _extraposed(clause) or _cleft(clause) or _existential(clause)
        if inner is None or inner is verb or inner in clause.wrappers:
            clause.dependents = [token for token in clause.dependents if token is not clause.by]
            return clause
        clause.wrappers.append(verb)
        clause.verb, clause.passive = inner, inner.tag == "VBN" and not child(inner, "aux", "dobj", *SUBJECTS)


def _take_subject(clause: Clause) -> None:
    subjects = [token for token in clause.dependents if token.dep in SUBJECTS]
    if not subjects:
        return
    real = [token for token in subjects if token.lemma not in ("all", "both", "each") or token.children] or subjects
    subject = real[-1]
    if clause.wrappers and clause.subject and subject.lemma in _GAPS:
        clause.dependents.remove(subject)  # "It was Ada who left"
        clause.relative = subject.text if child(clause.wrappers[-1], "expl") else ""
        return
    if clause.wrappers and clause.subject and clause.subject.dep == "attr":
        clause.object = clause.subject  # "It was Orbix that Ada left"
        clause.dependents = [token for token in clause.dependents if token.lemma not in _GAPS]
    elif len(real) > 1 and not clause.find("dobj", "attr", "acomp", "ccomp", "auxpass"):
        clause.object = real[0]  # "The plan, the board rejected"
    clause.subject, clause.borrowed = subject, False
    clause.dependents = [token for token in clause.dependents if token not in real]


def _mark_voice(clause: Clause) -> None:
    verb = clause.verb
    if verb.tag != "VBG" and (
        child(verb, "auxpass") or (child(verb, "nsubjpass", "agent") and not child(verb, "dobj"))
    ):
        clause.passive = True
    elif verb.tag == "VBN" and not child(verb, "dobj"):
        clause.passive |= any(one.dep == "aux" and one.lemma == "be" for one in verb.children)
    if clause.passive:
        object_ = clause.find("dobj")  # "was handed a key by the porter"
        clause.by = next(filter(_names_agent, [*clause.dependents, *(object_.children if object_ else ())]), None)


def _names_agent(preposition: Token) -> bool:
    """ "by the board", and not "by Monday" or "by cutting costs"."""
    noun = object_of(preposition) if preposition.lemma == "by" else None
    return noun is not None and not is_clause(noun) and noun.pos != "NUM" and not is_time(noun)


def _apply_auxiliaries(clause: Clause, tokens: list[Token]) -> None:
    modal, negated = None, False
    for token in list(clause.dependents):
        word = token.lemma
        if token.dep in ("aux", "auxpass"):
            is_modal = (token.tag == "MD" or word == "need") and not is_inverted_condition(clause.verb)
            modal = token if is_modal else modal
            negated ^= any(one.dep == "neg" and not is_false_negator(one, tokens) for one in token.children)
        elif word in WORDS["negators"] and token.dep in ("neg", "advmod", "preconj", "dep", "det"):
            negated ^= not is_false_negator(token, tokens)
        elif word in GOVERNORS["adverb"] and token.dep == "advmod":
            clause.gates.apply(GOVERNORS["adverb"][word])
        elif word in ("longer", "ever") and child_word(token, *WORDS["negators"]):
            negated = not negated
        elif word != "better" or not child_word(clause.verb, "have", "'d"):
            continue
        else:
            modal = token
        clause.dependents.remove(token)
    effect = _modal_effect(modal, clause, negated=negated) if modal else "plain"
    denial: Effect = "not" if negated else "plain"
    # "may not" and "need not" deny the modal. "must not" and "might not" deny the verb.
    for one in (denial, effect) if effect == "may" or (modal and modal.lemma == "need") else (effect, denial):
        clause.gates.apply(one)


def _modal_effect(modal: Token, clause: Clause, *, negated: bool) -> Effect:
    """ "may", "can" and "could" give a permission, a possibility or an ability, by who does what."""
    word, verb, agent = modal.text.lower(), clause.verb, clause.agent
    if modal.text == "MAY":
        return "may"
    if word in ("can", "ca"):
        return "plain" if negated and agent and not has_duties(agent) else "may"
    if word == "could":
        return "plain" if negated else "might"
    if word != "may":
        return GOVERNORS["auxiliary"].get(word, "plain")
    if verb.lemma in WORDS["involuntary"] or verb.tag == "VBG" or child_word(verb, "have"):
        return "might"
    return "may" if agent is None or agent.tag in ("NNS", "NNP", "NNPS", "WP") or has_duties(agent) else "might"


def _verb_after(governor: Token, *deps: str) -> Token | None:
    """The infinitive or gerund that a word governs, directly or through "from" or "of"."""
    for token in governor.children:
        if token.index > governor.index:
            if token.dep in ("xcomp", *deps) and is_clause(token):
                return token
            if token.lemma in ("from", "of") and (gerund := child(token, "pcomp")):
                return gerund
    return None


def _governed(clause: Clause) -> Token | None:
    """The verb under "has to", "fails to", "is allowed to", "is able to" or "has the right to"."""
    verb = governor = clause.verb
    table = GOVERNORS["predicate" if clause.passive else "active"]
    deps = ["advcl"] if clause.passive else []
    if verb.lemma in ("be", "have") and (predicate := clause.find("acomp", "attr", "dobj", "advmod")):
        is_noun = predicate.lemma in GOVERNORS["noun"]
        if is_noun or verb.lemma == "be" or predicate.lemma == "yet":
            governor, table = predicate, GOVERNORS["noun" if is_noun else "predicate"]
            deps = ["acl", "relcl", "ccomp", "advcl"]
    effect = table.get(governor.lemma)
    if effect is None or clause.by or (governor is verb and clause.find("dobj")):
        return None
    inner = _verb_after(governor, *deps) or _verb_after(verb)
    if inner is None or (governor.lemma in ("go", "get", "use") and not _is_tense(verb, inner)):
        return None
    if (governor.lemma, is_infinitive(inner)) in (("stop", True), ("need", False)):  # "stopped to eat", "needs oiling"
        return None
    clause.dependents = [one for one in clause.dependents if one not in (governor, inner.head)]
    clause.adverbs += [governor] if governor.lemma in ADVERBS else []
    if governor is not verb and child_word(governor, "no", "not"):
        clause.gates.apply("not")
    clause.gates.apply(effect)
    if clause.subject and clause.subject.lemma == "it" and (governor is not verb or child(inner, *SUBJECTS)):
        clause.subject = None if governor.lemma not in ("able", "unable", "likely") else clause.subject
    clause.take("expl")
    return inner


def _is_tense(verb: Token, inner: Token) -> bool:
    """ "is going to", "has got to" and "used to", as against the plain senses of those verbs."""
    return is_infinitive(inner) and verb.text.lower() in ("going", "got", "used")


def _extraposed(clause: Clause) -> Token | None:
    """The clause in "It is possible that ..." and "It is necessary for X to ..."."""
    if clause.subject is None or clause.subject.lemma != "it":
        return None
    predicate = clause.verb if clause.passive else clause.find("acomp", "attr")
    inner = clause.find("ccomp", "advcl")
    if (
        predicate is None
        or inner is None
        or not is_clause(inner)
        or (inner.dep == "advcl" and not is_infinitive(inner))
    ):
        return None
    effect = GOVERNORS["predicate"].get(predicate.lemma)
    if effect is None:
        return None
    clause.gates.apply(effect)
    clause.subject = None
    clause.dependents = [token for token in clause.dependents if token is not predicate]
    clause.adverbs += [predicate] if predicate.lemma in ADVERBS else []
    return inner


def _cleft(clause: Clause) -> Token | None:
    """The clause in "It was X that ...", "What X bought was Y" and "X was the one who ..."."""
    subject, focus = clause.subject, clause.find("attr")
    if clause.verb.lemma != "be" or subject is None:
        return None
    if subject.lemma == "it":
        inner = (child(focus, "relcl") if focus else None) or clause.find("ccomp", "relcl")
        inner = inner or (_that_clause(reason) if not focus and (reason := clause.find("advcl")) else None)
        if inner is None or is_infinitive(inner) or (focus is None and not clause.find("prep", "advcl")):
            return None
        if focus and child_word(focus, "a", "an") and not child_word(inner, "that"):
            return None  # "It is a film which ..."
    elif focus and (inner := _the_one_who(focus)):
        clause.dependents.remove(focus)
        return inner
    else:
        inner = subject if subject.dep == "csubj" and child_word(subject, "what") else _the_one_who(subject)
        if focus is None or inner is None:
            return None
    clause.subject = clause.take("attr")
    return inner


def _the_one_who(noun: Token) -> Token | None:
    return child(noun, "relcl") if noun.lemma == "one" and child_word(noun, "the") else None


def _that_clause(token: Token) -> Token | None:
    """The clause that the parser hung at the end of the reason in "It was because P that Q"."""
    while token.children and token.children[-1].index > token.index:
        token = token.children[-1]
        if is_clause(token) and child_word(token, "that"):
            return token
    return None


def _existential(clause: Clause) -> Token | None:
    """The participle or relative clause in "There is no man riding a horse"."""
    if clause.verb.lemma != "be" or not clause.take("expl"):
        return None
    noun = clause.subject = clause.take("attr") or clause.subject
    if noun is None:
        return None
    inner = _described_by(noun) or next(
        (one for one in clause.dependents if one.tag == "VBG" and one.dep != "prep"), None
    )
    return None if inner is None or is_infinitive(inner) else inner


def _described_by(noun: Token) -> Token | None:
    """The last verb that describes a noun, or the noun that ends its prepositional phrase."""
    for token in reversed(noun.children):
        if token.dep in ("acl", "relcl") and is_verb(token):
            return token
        if token.dep in ("prep", "pobj", "conj") and (found := _described_by(token)) and found.tag == "VBG":
            return found
    return None
