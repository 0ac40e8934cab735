"""The common noun phrases that matter: those that are defined, that recur, or that are party to a rule."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import lru_cache

from hbrain.domain.assertions import is_plain
from hbrain.domain.propositions import Action, Concept, Logic, Proposition, Term, slots
from hbrain.language.script import simplified, width
from hbrain.language.words import words
from hbrain.language.zh.dictionary import word_class
from hbrain.reading.knowledge.lines import Line
from hbrain.reading.knowledge.vocabulary import head_of, kind_of, singular, vocabulary

_DUTIES = ("must", "must_not", "should", "need_not")
_AGENTS = ("person", "group")
_WIDEST = 42
_MOST_ENGLISH_WORDS = 3
_NOUN_CLASSES = ("n", "vn", "j", "an")
_FUNCTION_CLASSES = ("d", "p", "c", "m", "r", "f", "t", "u")
_NAMED_FOR_A_VERB = ("Activity", "Issue", "Metric", "Time")


@dataclass(slots=True)
class _Usage:
    written: str
    lines: set[Line] = field(default_factory=set)
    is_party: bool = False
    """To a duty, or as an organisation that acts."""
    is_told: bool = False
    """Whether a verb that states a relation takes it."""


def terms(lines: Sequence[Line]) -> dict[str, bool]:
    """Each term as first written, and whether it matters by itself or only if a relation turns out to need it."""
    usages: dict[str, _Usage] = {}
    verbs: set[str] = set()
    for line in lines:
        for proposition in dict.fromkeys(claim.proposition for claim in line.claims):
            _count(usages, line, proposition)
            if line.language == "zh" and isinstance(proposition, Action) and proposition.object:
                verbs.add(proposition.verb)
    return {
        usage.written: matters
        for key, usage in usages.items()
        if (matters := usage.is_party or len(usage.lines) >= _enough(key)) or usage.is_told
        if not (key[:2] in verbs and _is_verb_and_object(key, usages))
    }


def _is_verb_and_object(term: str, usages: dict[str, _Usage]) -> bool:
    """销售产品 is no term where 产品 is a commoner one."""
    object = usages.get(term[2:])
    is_commoner = object is not None and len(object.lines) > len(usages[term].lines)
    return is_commoner and kind_of(term) not in ("Issue", "Time")


def _count(usages: dict[str, _Usage], line: Line, proposition: Proposition) -> None:
    is_told = _states_relation(line, proposition)
    for concept, place in _parties(line, proposition):
        if span := phrase_of(line, concept):
            term = line.text[slice(*span)]
            if span[0] < 2 and term[1:2].islower():
                term = term[0].lower() + term[1:]
            usage = usages.setdefault(singular(term.casefold()), _Usage(term))
            usage.lines.add(line)
            usage.is_told |= is_told
            usage.is_party |= _is_party(singular(term), place, proposition)


def _is_party(term: str, place: str, proposition: Proposition) -> bool:
    kind = kind_of(term)
    if place == "subject" and kind == "group" and head_of(term) != term:
        return True
    if proposition.modality == "may":  # of anything but an agent, "can" says only what it is able to do
        return place == "subject" and kind in _AGENTS
    if proposition.modality not in _DUTIES:
        return False
    if place == "complement":
        return kind in _AGENTS
    return kind is not None or (term.isascii() and (place == "subject" or " " in term))


def phrase_of(line: Line, concept: Concept) -> tuple[int, int] | None:
    """Where a concept's core stands in the text, with the modifiers that directly precede it and belong to a term."""
    if concept not in line.phrases:
        phrase = _phrase(line, concept)
        start = line.text.find(phrase)
        span = start, start + len(phrase)
        is_term = bool(phrase) and start >= 0 and width(phrase) <= _WIDEST
        is_term = is_term and (_is_english_term(line, *span) if line.language == "en" else _is_chinese_term(phrase))
        line.phrases[concept] = span if is_term else None
    return line.phrases[concept]


def _phrase(line: Line, concept: Concept) -> str:
    phrase, known = concept.core, line.known
    is_name = concept.role == "entity" and not _is_common(concept)
    if concept.written or is_name or not phrase[-1:].isalpha() or phrase.lower() in known.breaks:
        return ""
    gap = " " if line.language == "en" else ""
    for piece in reversed(_pieces(concept)[:-1]):
        longer = piece + gap + phrase
        if piece.endswith(known.owners) and len(piece) > 2 and kind_of(phrase) not in _AGENTS:
            break
        if piece.lower() in known.breaks or not piece.replace("-", "").isalpha() or longer not in line.text:
            break
        phrase = longer
    return "" if singular(phrase.lower()) in known.vague else phrase


def _is_common(concept: Concept) -> bool:
    """Whether what the parser took for a name is a common noun: "public API", 国家机关."""
    if concept.core.isascii():
        return bool(concept.modifiers and concept.core.isupper() and head_of(concept.core))
    return kind_of(concept.core) == "group" and len(head_of(concept.core)) > 1


def _pieces(concept: Concept) -> list[str]:
    return [*(piece for modifier in concept.modifiers for piece in _pieces(modifier)), concept.core]


def _is_english_term(line: Line, start: int, end: int) -> bool:
    *modifiers, last = line.text[start:end].split(" ")
    if len(modifiers) >= _MOST_ENGLISH_WORDS or end - start < 3:
        return False
    is_noun = last[1:].islower() and not last.endswith(("ed", "ly", "able", "ible", "ous", "ful", "self"))
    is_relative = not modifiers and line.text.startswith(" of ", end)  # "the beginning of"
    return bool(head_of(last)) or (is_noun and not is_relative)


@lru_cache(maxsize=1 << 14)
def _is_chinese_term(written: str) -> bool:
    """The parser leaves verbs at either end of a noun phrase, so the dictionary must agree that it is one."""
    phrase, known, inside = simplified(written), vocabulary("zh"), words(written)
    if len(phrase) < 2 or phrase in known.vague or known.inner_break.search(phrase):
        return False
    if not inside or known.patterns["itself"].match(phrase):
        return False
    if any(word.text in known.breaks or word.kind in ("article", "digits") for word in inside):
        return False
    classes = ["n" if word.text in known.kinds else word_class(word.text) for word in inside]
    kind = kind_of(phrase)
    if any(its in _FUNCTION_CLASSES for its in classes) or (kind is None and phrase[-2:] in known.vague):
        return False
    if classes[0] == "v" and len(inside) > 1 and len(inside[-1].text) > 1 and kind not in _NAMED_FOR_A_VERB:
        return False
    return kind is not None or classes[-1].startswith(_NOUN_CLASSES if len(inside) > 1 else "n")


def as_noun(line: Line, side: Term) -> Term:
    """A Chinese cause or effect such as 原材料短缺 is read as a clause, but it is the name of a problem too."""
    if line.language != "zh" or not isinstance(side, Action) or side.complements or not is_plain(side):
        return side
    if isinstance(side.subject, Concept) and side.object is None:
        noun = Concept(side.verb, (side.subject,))
    elif isinstance(side.object, Concept) and side.subject is None:
        noun = Concept(side.object.core, (Concept(side.verb), *side.object.modifiers))
    else:
        return side
    is_whole = _phrase(line, noun) == "".join(_pieces(noun))
    return noun if is_whole and kind_of(noun.core) == "Issue" else side


def _parties(line: Line, proposition: Proposition) -> Iterator[tuple[Concept, str]]:
    """Its concepts, each with its place. What follows "is" describes the subject, and is no party."""
    subject, object = slots(proposition)
    if isinstance(proposition, Logic) and proposition.kind == "cause":
        subject, object = as_noun(line, proposition.antecedent), as_noun(line, proposition.consequent)
    if isinstance(subject, Concept):
        yield subject, "subject"
    if isinstance(object, Concept) and not (isinstance(proposition, Action) and proposition.verb == "be"):
        yield object, "object"
    if isinstance(proposition, Action):
        yield from ((complement.concept, "complement") for complement in proposition.complements)


def _states_relation(line: Line, proposition: Proposition) -> bool:
    if not isinstance(proposition, Action):
        return proposition.kind == "cause"
    if line.text.endswith((":", "：")):
        return True  # it may introduce a list
    if isinstance(proposition.subject, Concept) and kind_of(proposition.subject.core) in ("Metric", "Time"):
        return True
    words = [proposition.verb]
    if line.language == "en" and isinstance(proposition.object, Concept):
        words.append(proposition.object.core)
    markers = [its.marker for its in proposition.complements if line.language == "en"]
    phrases = [proposition.verb, *(f"{word} {marker}" for word in words for marker in markers)]
    return any(verb.telling and not verb.only for verb in map(line.known.verb, phrases) if verb)


def _enough(term: str) -> int:
    """In how many sentences a term must be a party. One everyday word needs more than a compound does."""
    is_compound = " " in term or (not term.isascii() and len(term) > 2)
    return 2 if is_compound else 3 if kind_of(term) else 4
