"""A fingerprint that is equal for propositions of equal meaning, however they are worded."""

from collections.abc import Iterable

from msgspec.structs import replace
from xxhash import xxh3_64_hexdigest

from hbrain.domain.propositions import Action, Concept, Logic, Modality, Polarity, Proposition, Term
from hbrain.language.gate_words import by_word
from hbrain.language.lexicon import lexicon
from hbrain.language.script import fold
from hbrain.svo.words import word_key

_WORDS = lexicon(__file__, "meaning")
_SAME_REPORT, _SAME_ATTRIBUTE = (
    by_word({group[0]: map(word_key, group) for group in _WORDS[name]}) for name in ("same", "same_attribute")
)
_IDLE, SCOPE_NOUNS, _COPULAS, _CAUSE_NOUNS, _EFFECT_NOUNS = (
    frozenset(map(word_key, _WORDS[name])) for name in ("idle", "scope_nouns", "copulas", "cause_nouns", "effect_nouns")
)
_CONNECTORS: dict[str, str] = by_word(_WORDS["connectors"])
_OPPOSITES: dict[str, str] = _WORDS["opposites"]


def fingerprint(propositions: Iterable[Proposition]) -> str:
    """Sixteen hexadecimal digits, or "" where there is no proposition."""
    meanings = sorted(set(map(_meaning, propositions)))
    return xxh3_64_hexdigest("\n".join(meanings).encode(errors="replace")) if meanings else ""


def plainly(proposition: Proposition) -> Proposition:
    """One form for what can be put in several: "A is the cause of B" as a link, and a comparison as "more"."""
    if isinstance(proposition, Action):
        return _as_cause(proposition) or proposition
    logic, sense = _on_one_scale(proposition), _CONNECTORS.get(fold(proposition.connector))
    if logic.kind == "comparison" and sense == "less":
        return replace(logic, antecedent=logic.consequent, connector="more than", consequent=logic.antecedent)
    supposed = logic.antecedent
    if logic.kind == "condition" and sense == "unless" and not isinstance(supposed, Concept) and supposed.polarity:
        return replace(logic, antecedent=replace(supposed, polarity=-supposed.polarity), connector="then")
    return logic


def _meaning(term: Term | None) -> str:
    if term is None:
        return "_"
    if isinstance(term, Concept):
        return _concept(term)
    term = plainly(term)
    body = _action(term) if isinstance(term, Action) else _logic(term)
    return f"({body}|{_attributes(term.modifiers)})"


def _concept(concept: Concept) -> str:
    return "{" + " ".join(sorted(_words(concept))) + "}"


def _words(concept: Concept) -> list[str]:
    """The core, then its attributes. Parsers bracket compounds and cut names erratically, so neither counts."""
    key = word_key(concept.core)
    *named, core = _SAME_ATTRIBUTE.get(key, key).split() or [""]
    attributes = (word.removeprefix("=") for one in concept.modifiers for word in _words(one))
    return [f"={core}", *named, *(word for word in attributes if word not in _IDLE)]


def _attributes(modifiers: Iterable[Concept]) -> str:
    words = {word.removeprefix("=") for modifier in modifiers for word in _words(modifier)}
    return " ".join(sorted(words - _IDLE - SCOPE_NOUNS))


def _action(action: Action) -> str:
    verb, polarity, quantifier = word_key(action.verb), action.polarity, action.quantifier
    if quantifier == "none":  # "gets no bonus" is "does not get a bonus", and "no one may" is "one may not"
        is_denial = action.quantified == "object" or action.modality in ("may", "must")
        quantifier, polarity = (None, -1) if is_denial else (quantifier, 1)
    parties = [_meaning(action.subject), _meaning(action.object)]
    if quantifier:
        parties[action.quantified == "object"] += quantifier
    if verb in _COPULAS:
        verb = "be"
        parties.sort()
    elif isinstance(action.object, Action | Logic):
        verb = _SAME_REPORT.get(verb, verb)
    complements = sorted({fold(one.marker) + _concept(one.concept) for one in action.complements})
    return "|".join([verb, *parties, *complements, _gates(polarity, action.modality)])


def _gates(polarity: Polarity | None, modality: Modality | None) -> str:
    if polarity == -1 and modality in ("must", "may", "must_not"):
        return "1 must_not"
    return f"{polarity} {modality}"


def _logic(logic: Logic) -> str:
    kind: str = logic.kind
    sense = _CONNECTORS.get(fold(logic.connector))
    sides = [_meaning(_as_event(side)) for side in (logic.antecedent, logic.consequent)]
    if kind == "comparison":
        sides = sorted(sides) if sense == "equal" else sides
        sense = sense or word_key(logic.connector)
    elif kind != "condition":
        kind, sense = "cause" if kind in ("inference", "causative") else kind, None
    return "|".join([f"<{kind} {sense}>", *sides, _gates(logic.polarity, logic.modality)])


def _as_event(side: Term) -> Term:
    """ "The server crashed" as "the server crash". In Chinese the two are the same words."""
    if isinstance(side, Action) and isinstance(side.subject, Concept):
        bare = Action(side.subject, side.verb, written=side.written, distributed=side.distributed)
        return Concept(side.verb, (side.subject,)) if side == bare else side
    return side


def _on_one_scale(logic: Logic) -> Logic:
    """ "A is lighter than B" as "B is heavier than A"."""
    if logic.kind == "comparison":
        for place, scope in enumerate(logic.modifiers):
            if opposite := _OPPOSITES.get(scope.core):
                modifiers = (*logic.modifiers[:place], replace(scope, core=opposite), *logic.modifiers[place + 1 :])
                return replace(logic, antecedent=logic.consequent, consequent=logic.antecedent, modifiers=modifiers)
    return logic


def _as_cause(action: Action) -> Logic | None:
    """ "X is the cause of Y" and "Y is the result of X", as X > cause > Y."""
    if word_key(action.verb) not in _COPULAS or action.complements or action.quantifier:
        return None
    for named, other in ((action.object, action.subject), (action.subject, action.object)):
        if isinstance(named, Concept) and len(named.modifiers) == 1 and other is not None:
            key, [owner] = word_key(named.core), named.modifiers
            if key in _CAUSE_NOUNS or key in _EFFECT_NOUNS:
                cause, effect = (other, owner) if key in _CAUSE_NOUNS else (owner, other)
                return Logic(cause, "cause", "cause", effect, action.modifiers, action.polarity, action.modality)
    return None
