"""Find a clause's real verb, under the words that only wrap it: "is required to", "it was X that", "there is"."""

from __future__ import annotations

from dataclasses import dataclass, field

from hbrain.language.tree import Token
from hbrain.svo.english.arcs import SUBJECTS, child, child_word, is_clause, is_infinitive, is_inverted_condition, is_verb, object_of
from hbrain.svo.english.gates import Gates
from hbrain.svo.english.nouns import is_false_negator
from hbrain.svo.english.referents import can_act
from hbrain.svo.english.vocabulary import GOVERNORS, WORDS, Effect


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
    gates: Gates = field(default_factory=Gates)
    passive: bool = False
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
        if not self.passive:
            return self.subject
        by = self.find("agent")
        return object_of(by) if by else None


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
        if inner is None:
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
    if verb.tag != "VBG" and child(verb, "auxpass", "nsubjpass", "agent"):
        clause.passive = True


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
        elif word == "longer" and child_word(token, "no"):
            negated = not negated
        elif word != "better" or not child_word(clause.verb, "have", "'d"):
            continue
        else:
            modal = token
        clause.dependents.remove(token)
    effect = _modal_effect(modal, clause) if modal else "plain"
    denial: Effect = "not" if negated else "plain"
    # "may not" and "need not" deny the modal. "must not" and "might not" deny the verb.
    for one in (denial, effect) if effect == "may" or (modal and modal.lemma == "need") else (effect, denial):
        clause.gates.apply(one)


def _modal_effect(modal: Token, clause: Clause) -> Effect:
    word = modal.text.lower()
    if word in ("can", "ca") or modal.text == "MAY":
        return "may"
    if word not in ("may", "could"):
        return "must" if word == "need" else GOVERNORS["auxiliary"].get("shall" if word == "sha" else word, "plain")
    verb, agent = clause.verb, clause.agent
    if word == "could" and child(verb, "neg"):
        return "may"
    if verb.lemma in WORDS["involuntary"] or verb.tag == "VBG" or any(one.lemma == "have" for one in verb.children):
        return "might"
    return "may" if word == "may" and (agent is None or can_act(agent)) else "might"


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
    table, deps = GOVERNORS["predicate" if clause.passive else "active"], ("advcl",) if clause.passive else ()
    if verb.lemma in ("be", "have") and (predicate := clause.find("acomp", "attr", "dobj", "advmod")):
        is_noun = predicate.lemma in GOVERNORS["noun"]
        if is_noun or verb.lemma == "be" or predicate.lemma == "yet":
            governor, table = predicate, GOVERNORS["noun" if is_noun else "predicate"]
            deps = ("acl", "relcl", "ccomp", "advcl")
    effect = table.get(governor.lemma)
    if effect is None or clause.find("agent") or (governor is verb and clause.find("dobj")):
        return None
    inner = _verb_after(governor, *deps) or _verb_after(verb)
    if inner is None or (governor.lemma in ("go", "get", "use") and not _is_tense(verb, inner)):
        return None
    if governor.lemma == "stop" and is_infinitive(inner):
        return None
    clause.dependents = [one for one in clause.dependents if one not in (governor, inner.head)]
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
    if predicate is None or inner is None or not is_clause(inner) or (inner.dep == "advcl" and not is_infinitive(inner)):
        return None
    effect = GOVERNORS["predicate"].get(predicate.lemma)
    if effect is None:
        return None
    clause.gates.apply(effect)
    clause.subject = None
    clause.dependents = [token for token in clause.dependents if token is not predicate]
    return inner


def _cleft(clause: Clause) -> Token | None:
    """The clause in "It was X that ...", "What X bought was Y" and "X was the one who ..."."""
    subject, focus = clause.subject, clause.find("attr")
    if clause.verb.lemma != "be" or subject is None:
        return None
    if subject.lemma == "it":
        inner = (child(focus, "relcl") if focus else None) or clause.find("ccomp", "relcl")
        if inner is None or is_infinitive(inner) or (focus is None and not clause.find("prep", "advcl")):
            return None
        if focus and child_word(focus, "a", "an") and not _has_relative(inner, "that"):
            return None  # "It is a film which ..."
    elif focus and focus.lemma == "one" and child_word(focus, "the") and (inner := child(focus, "relcl")):
        clause.dependents.remove(focus)
        return inner
    elif focus and subject.dep == "csubj" and _has_relative(subject, "what"):
        inner = subject
    else:
        return None
    clause.subject = clause.take("attr")
    return inner


def _has_relative(verb: Token, word: str) -> bool:
    return child_word(verb, word) is not None


def _existential(clause: Clause) -> Token | None:
    """The participle or relative clause in "There is no man riding a horse"."""
    if clause.verb.lemma != "be" or not clause.take("expl"):
        return None
    noun = clause.subject = clause.take("attr") or clause.subject
    if noun is None:
        return None
    inner = _described_by(noun) or next((one for one in clause.dependents if one.tag == "VBG" and one.dep != "prep"), None)
    return None if inner is None or is_infinitive(inner) else inner


def _described_by(noun: Token) -> Token | None:
    """The last verb that describes a noun, or the noun that ends its prepositional phrase."""
    for token in reversed(noun.children):
        if token.dep in ("acl", "relcl") and is_verb(token):
            return token
        if token.dep in ("prep", "pobj", "conj") and (found := _described_by(token)) and found.tag == "VBG":
            return found
    return None
