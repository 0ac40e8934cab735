"""Write a term in the notation, so that reading it back gives the same term."""

import re
from collections.abc import Container, Iterator
from functools import lru_cache

from hbrain.domain.propositions import ASKED, Action, Complement, Concept, Logic, Proposition, Slot, Term, slots
from hbrain.language.gate_words import GateWords, gate_words
from hbrain.language.script import fold, han_count
from hbrain.svo import signs

_LETTERS = rf"[^\s{re.escape(signs.SIGNS)}]+"
_BARE = re.compile(f"{_LETTERS}(?: {_LETTERS})*")


@lru_cache(maxsize=1024)  # one result prints a term again inside each that holds it
def canonical(term: Term) -> str:
    """The term on one line, with gate words in the language of each verb."""
    if isinstance(term, Concept):
        return _concept(term)
    body = _action(term) if isinstance(term, Action) else _logic(term)
    return " : ".join([*map(_sentence_modifier, term.modifiers), f"({body})"]) if term.modifiers else body


def _word(text: str, reserved: Container[str] = ()) -> str:
    folded = fold(text)
    if text == ASKED or (_BARE.fullmatch(text) and folded != signs.EMPTY and folded not in reserved):
        return text
    return _quoted(text)


def _quoted(text: str) -> str:
    return '"' + text.replace("\\", "\\\\").replace('"', '\\"') + '"'


def _concept(concept: Concept, reserved: Container[str] = ()) -> str:
    """`reserved` are the words that would be read as a gate if they were bound to the concept."""
    attributes = (f"({_concept(one)})" if one.modifiers else _word(one.core, reserved) for one in concept.modifiers)
    return ":".join([*attributes, _word(concept.core)])


def _sentence_modifier(concept: Concept) -> str:
    return _concept(concept) if concept.role == "sentence_mod" and not concept.modifiers else f"({_concept(concept)})"


def _term(term: Term) -> str:
    return _concept(term) if isinstance(term, Concept) else f"({canonical(term)})"


def _action(action: Action) -> str:
    words = _words_for(action)
    first, last = _slot(action, "subject", words), _slot(action, "object", words)
    gates = list(_gates(action, words))
    if action.quantifier and not isinstance(getattr(action, action.quantified), Concept):
        gates.insert(0, gate_words("en").quantifier[action.quantifier][0])  # 没有 on a verb would be its negation
    if action.voice == "passive":
        first, last = last, first
        gates.append(words.passive[0])
    is_connector = _read_as_connector(action.verb, action.object if action.voice == "passive" else action.subject)
    verb = _quoted(action.verb) if is_connector or fold(action.verb) in signs.BACKWARD else _word(action.verb)
    parts = [first or signs.EMPTY, ":".join([*gates, verb]), *([last] if last else [])]
    return " ".join([" > ".join(parts), *map(_complement, action.complements)])


def _slot(action: Action, slot: Slot, words: GateWords) -> str:
    term: Term | None = getattr(action, slot)
    if not isinstance(term, Concept):
        return _term(term) if term else ""
    text = _concept(term, signs.QUANTIFIERS)
    return (
        f"{words.quantifier[action.quantifier][0]}:{text}" if action.quantifier and action.quantified == slot else text
    )


def _complement(complement: Complement) -> str:
    concept = _concept(complement.concept)
    return f"[{_word(complement.marker)} > {concept}]" if complement.marker else f"[{concept}]"


def _logic(logic: Logic) -> str:
    connector = ":".join([*_gates(logic, _words_for(logic)), _word(logic.connector)])
    known = _read_as_connector(logic.connector, logic.antecedent) and signs.CONNECTORS[fold(logic.connector)]
    if known != logic.kind or _word(logic.connector) != logic.connector:
        connector += f"[{logic.kind}]"
    return f"{_term(logic.antecedent)} > {connector} > {_term(logic.consequent)}"


def _read_as_connector(word: str, before: Term | None) -> bool:
    kind = signs.CONNECTORS.get(fold(word))
    return kind is not None and (kind not in signs.REPORTING or isinstance(before, Action | Logic))


def _gates(proposition: Proposition, words: GateWords) -> Iterator[str]:
    if proposition.modality:
        yield words.modality[proposition.modality][0]
    if proposition.polarity != 1:
        yield ASKED if proposition.polarity is None else words.negators[0]


def _words_for(proposition: Proposition) -> GateWords:
    word = proposition.verb if isinstance(proposition, Action) else proposition.connector
    if word == ASKED:
        word = "".join(term.core for term in slots(proposition) if isinstance(term, Concept))
    return gate_words("zh" if han_count(word) else "en")
