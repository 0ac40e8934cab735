"""The common noun phrases that matter: those that are defined, that recur, or that are party to a rule."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from hbrain.domain.propositions import Action, Concept, Proposition, slots
from hbrain.language.script import fold, width
from hbrain.reading.knowledge.lines import Line
from hbrain.reading.knowledge.vocabulary import head_of, kind_of, singular

_DUTIES = ("must", "must_not", "should", "may", "need_not")
_WIDEST = 42
_MOST_ENGLISH_WORDS = 3
_NOUN_CLASSES = ("n", "vn", "l", "j", "an", "i")


def terms(lines: Sequence[Line]) -> dict[str, bool]:
    """Each term as first written, and whether it matters by itself or only if a relation turns out to need it."""
    written: dict[str, str] = {}
    seen: dict[str, set[Line]] = defaultdict(set)
    ruled, told = set(), set()
    for line in lines:
        for proposition, _, _ in line.claims:
            is_rule = proposition.modality in _DUTIES and (proposition.modality != "may" or _has_agent(proposition))
            verb = _verb_entry(line, proposition)
            for concept, is_slot in _parties(proposition):
                if span := phrase_of(line, concept):
                    term = line.text[slice(*span)]
                    term = _uncapitalised(term) if span[0] == 0 else term
                    key = singular(fold(term))
                    written.setdefault(key, term)
                    seen[key].add(line)
                    if is_rule and is_slot and (line.language == "en" or kind_of(term)):
                        ruled.add(key)
                    if verb:
                        told.add(key)
    matter = ruled | {key for key, its in seen.items() if len(its) >= _enough(key)}
    return {term: key in matter for key, term in written.items() if key in matter or key in told}


def phrase_of(line: Line, concept: Concept) -> tuple[int, int] | None:
    """Where a concept's core stands in the text, with the modifiers that directly precede it and belong to a term."""
    if concept.written or concept.role == "entity" or not concept.core[-1:].isalpha():
        return None
    gap = " " if line.language == "en" else ""
    pieces = _pieces(concept)
    if pieces[-1].lower() in line.known.breaks:
        return None
    phrase = pieces[-1]
    for piece in reversed(pieces[:-1]):
        longer = piece + gap + phrase
        if piece.lower() in line.known.breaks or not piece.replace("-", "").isalpha() or longer not in line.text:
            break
        phrase = longer
    start = line.text.find(phrase)
    if start < 0 or width(phrase) > _WIDEST or singular(fold(phrase)) in line.known.vague:
        return None
    is_term = _is_english_term(phrase) if gap else _is_chinese_term(line, start, start + len(phrase))
    return (start, start + len(phrase)) if is_term else None


def _pieces(concept: Concept) -> list[str]:
    return [*(piece for modifier in concept.modifiers for piece in _pieces(modifier)), concept.core]


def _is_english_term(phrase: str) -> bool:
    last = phrase.rpartition(" ")[2]
    is_noun = last[1:].islower() and not last.endswith(("ed", "ly", "able", "ible", "ous", "ful", "self"))
    return len(phrase) > 2 and phrase.count(" ") < _MOST_ENGLISH_WORDS and (is_noun or bool(head_of(last)))


def _is_chinese_term(line: Line, start: int, end: int) -> bool:
    """The parser leaves verbs at either end of a noun phrase, so the dictionary must agree that it is one."""
    from hbrain.language.zh.dictionary import word_class  # it loads jieba

    inside = [word for word in line.cut if start <= word.start < end]
    if end - start < 2 or not inside or inside[0].start != start or inside[-1].end != end:
        return False
    if any(word.text in line.known.breaks or word.kind in ("article", "digits") for word in inside):
        return False
    classes = [word_class(word.text) for word in inside]
    if any(its in ("d", "p", "c", "m", "r", "f", "t", "u") for its in classes):
        return False
    is_typed = kind_of(line.text[start:end]) is not None
    opens_with_verb = classes[0] == "v" and len(inside) > 1 and len(inside[-1].text) > 1 and not kind_of(inside[0].text)
    return not opens_with_verb and (classes[-1].startswith(_NOUN_CLASSES) or is_typed)


def _parties(proposition: Proposition) -> Iterator[tuple[Concept, bool]]:
    """Its concepts, each with whether it is the subject or object."""
    is_copula = isinstance(proposition, Action) and proposition.verb == "be"
    for term in slots(proposition)[: 1 if is_copula else 2]:
        if isinstance(term, Concept):
            yield term, True
    if isinstance(proposition, Action):
        yield from ((complement.concept, False) for complement in proposition.complements)


def _has_agent(proposition: Proposition) -> bool:
    """Only an agent is given leave. Of anything else, "can" says what it is able to do."""
    subject = slots(proposition)[0]
    return isinstance(subject, Concept) and kind_of(subject.core) in ("person", "group")


def _verb_entry(line: Line, proposition: Proposition) -> bool:
    if not isinstance(proposition, Action):
        return proposition.kind == "cause"
    phrases = [proposition.verb, *(f"{proposition.verb} {its.marker}" for its in proposition.complements)]
    if isinstance(proposition.object, Concept):
        phrases += [f"{proposition.object.core} {its.marker}" for its in proposition.complements]
    is_measured = isinstance(proposition.subject, Concept) and kind_of(proposition.subject.core) in ("Metric", "Time")
    return is_measured or any(verb.telling and not verb.only for verb in map(line.known.verb, phrases) if verb)


def _enough(term: str) -> int:
    """In how many sentences a term must be a party. One everyday word needs more than a compound does."""
    is_compound = " " in term or (not term.isascii() and len(term) > 2)
    return 2 if is_compound else 3 if kind_of(term) else 4


def _uncapitalised(term: str) -> str:
    return term[0].lower() + term[1:] if term[1:2].islower() else term
