"""Verbs and adjectives that state a cause or a comparison, and so give a logical proposition."""

from typing import NamedTuple

from hbrain.domain.propositions import Concept, Connector
from hbrain.language.tree import Token
from hbrain.svo.english.arcs import SUBJECTS, child, child_word, is_clause, is_infinitive, object_of, of_phrase
from hbrain.svo.english.clause import Clause
from hbrain.svo.english.referents import is_person
from hbrain.svo.english.vocabulary import CAUSAL, CAUSATIVES, COMPARISONS, CONNECTORS, SUBORDINATORS, WORDS, Effect


class Relation(NamedTuple):
    antecedent: Token | None
    """None is the clause before this one, as in "..., causing a delay"."""
    connector: str
    kind: Connector
    consequent: Token
    written: str = ""
    scopes: tuple[Concept, ...] = ()
    actor: Token | None = None
    """Who is made to act, in a causative."""
    effect: Effect = "plain"


def relation_in(clause: Clause, tokens: list[Token]) -> Relation | None:
    """The relation that the clause states, whose words are then taken out of it."""
    if clause.verb.lemma == "be":
        return _stated_cause(clause) or _comparison(clause, tokens)
    return _causative(clause) or _causal_verb(clause) or _comparison(clause, tokens)


def _causative(clause: Clause) -> Relation | None:
    """ "X forced Y to resign", "Y was prevented by X from leaving"."""
    verb, agent = clause.verb, clause.agent
    effect = CAUSATIVES.get(verb.lemma)
    if effect is None or (agent is None and (clause.passive or verb.tag != "VBG")):
        return None
    actor = clause.subject if clause.passive else clause.find("dobj")
    nearest = agent if clause.passive else actor  # the noun that the parser may have hung the clause on
    for token in (*clause.dependents, *(nearest.children if nearest else ())):
        inner = child(token, "pcomp") if token.lemma in ("from", "into") else token
        if inner is None or inner.index < verb.index or not _is_made_to_happen(inner, verb, actor):
            continue
        clause.dependents = [one for one in clause.dependents if one not in (token, actor)]
        kind: Connector = "cause" if verb.lemma == "cause" else "causative"
        return Relation(agent, verb.lemma, kind, inner, verb.text, actor=actor, effect=effect)
    return None


def _is_made_to_happen(inner: Token, verb: Token, actor: Token | None) -> bool:
    if inner.dep == "pcomp":
        return actor is not None and inner.tag == "VBG"
    if inner.dep == "ccomp" and child(inner, *SUBJECTS) and not child(inner, "mark"):
        return is_infinitive(inner) or (inner.tag in ("VB", "VBP") and not child(inner, "aux"))
    if actor is None or not is_infinitive(inner):
        return False
    if verb.lemma in ("make", "have"):  # "made a plan to leave", but "was made to leave"
        return actor.dep == "nsubjpass" and is_person(actor)
    return inner.dep == "xcomp" or verb.lemma not in ("get", "drive", "keep", "stop")


def _causal_verb(clause: Clause) -> Relation | None:
    verb = clause.verb
    for word in ("", *(token.lemma for token in clause.dependents if token.dep in ("prep", "prt", "dative"))):
        connector = f"{verb.lemma} {word}".strip()
        direction = CAUSAL.get(connector)
        if direction is None or (connector == "give to" and not child_word(verb, "rise")):
            continue
        cause = clause.agent
        if cause is None and (clause.passive or verb.tag != "VBG"):
            return None
        if connector == "lead to" and clause.find("dobj"):
            return None  # "led the team to victory"
        effect = clause.subject if clause.passive else clause.take_phrase(word) or clause.take("dobj") or clause.object
        if effect is None or (direction == "backward" and cause is None):
            return None
        clause.dependents = [one for one in clause.dependents if one.dep not in ("prt", "dobj")]
        if direction == "backward" and cause:
            return Relation(effect, "cause", "cause", cause)
        return Relation(cause, connector if connector in CONNECTORS else "cause", "cause", effect, verb.text)
    return None


def _stated_cause(clause: Clause) -> Relation | None:
    """ "X is due to Y", "X is the result of Y", "The reason P is that Q"."""
    subject = clause.subject
    if subject is None:
        return None
    other = clause.find("attr", "ccomp", "advcl")
    for noun, rest in ((subject, other), (other, subject)):
        if noun and rest and (noun.lemma in WORDS["cause_nouns"] or noun.lemma in WORDS["effect_nouns"]):
            owner = of_phrase(noun, "of", "for", "behind") or child(noun, "relcl", "acl", "ccomp", "poss")
            if owner and other:
                clause.dependents.remove(other)
                cause, effect = (rest, owner) if noun.lemma in WORDS["cause_nouns"] else (owner, rest)
                return Relation(cause, "cause", "cause", effect)
    if not clause.find("attr", "acomp"):
        for token in clause.dependents:
            if SUBORDINATORS.get(token.lemma) == "so" and (reason := object_of(token)):
                clause.dependents.remove(token)
                return Relation(reason, "cause", "cause", subject)
    return None


def _comparison(clause: Clause, tokens: list[Token]) -> Relation | None:
    """ "X is faster than Y", "X is not as fast as Y", "X outperforms Y"."""
    verb, agent = clause.verb, clause.agent
    if agent is None:
        return None
    if CONNECTORS.get(verb.lemma) == "comparison":
        other = clause.subject if clause.passive else clause.take("dobj") or clause.object
        return Relation(agent, verb.lemma, "comparison", other, verb.text) if other else None
    object_ = clause.find("dobj")
    if clause.passive or (object_ and object_.lemma not in ("more", "less", "much")):
        return None
    for quality in clause.dependents:
        if quality.dep in ("acomp", "advmod", "dobj") and (compared := _compared(quality, clause, tokens)):
            connector, other = compared
            clause.dependents.remove(quality)
            clause.dependents += [one for one in quality.children if one.dep == "prep" and object_of(one) is not other]
            words = (verb.lemma, _quality(quality))
            scopes = tuple(Concept(word, role="scope") for word in words if word not in ("be", "good", *COMPARISONS))
            return Relation(agent, connector, "comparison", other, scopes=scopes)
    return None


def _compared(quality: Token, clause: Clause, tokens: list[Token]) -> tuple[str, Token] | None:
    degree = tokens[quality.index - 1].text.lower()
    marker = "to" if quality.lemma in COMPARISONS else "as" if degree in ("as", "so") else "than"
    phrase = child_word(quality, marker) if marker != "as" else None
    phrase = phrase or next((one for one in tokens[quality.index + 1 :] if one.lemma == marker), None)
    if phrase is None or phrase.head is None:
        return None
    other = child(phrase.head, "nsubj") if phrase.dep == "mark" else object_of(phrase)
    if other is None or other.pos == "NUM" or is_clause(other) or child(other, "nummod"):
        return None
    if marker == "than" and quality.tag not in ("JJR", "RBR") and degree not in ("more", "less"):
        return None
    clause.dependents = [one for one in clause.dependents if one not in (phrase, phrase.head) or one is quality]
    if marker == "as":
        negated, clause.gates.negated = clause.gates.negated, False
        return "less than" if negated else "as much as", other
    lesser = degree == "less" or quality.text.lower() in ("worse", "less")
    return COMPARISONS.get(quality.lemma, "less than" if lesser else "more than"), other


def _quality(word: Token) -> str:
    return "good" if word.text.lower() in ("better", "worse", "well", "more", "less", "much") else word.lemma
