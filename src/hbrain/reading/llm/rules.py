"""Have an LLM read the rules of the passages that may hold some, and check each against the sentence that it quotes."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Annotated, Any, get_args

from msgspec import Struct
from msgspec.structs import replace

from hbrain.domain.knowledge import Rejection
from hbrain.domain.reading import Reading
from hbrain.domain.rules import PLAIN_TYPES, Formula, Rule, RuleModality, Scope, Test, all_of, any_of
from hbrain.domain.stored import StoredPassage
from hbrain.language.quantities import OPPOSITE, quantities
from hbrain.providers.llm import shown_as
from hbrain.reading.llm.findings import one_line, rejection
from hbrain.reading.llm.neighbours import Neighbours
from hbrain.reading.llm.parts import Line, Part, parts_of
from hbrain.reading.llm.step import Step, prompt
from hbrain.reading.llm.survey import Survey
from hbrain.reading.rules.document import DocumentRules
from hbrain.reading.rules.grammar import grammar
from hbrain.reading.rules.graph import with_graph
from hbrain.reading.rules.logic import Logic, comparison, limits_in

_OPERATORS = ["eq", *OPPOSITE]
_LONGEST_PHRASE = 200

_Phrase = Annotated[str, shown_as(maxLength=120)]
_Phrases = Annotated[list[_Phrase], shown_as(maxItems=12)]


class _Limit(Struct):
    field: _Phrase = ""
    operator: Annotated[str, shown_as(enum=_OPERATORS)] = ""
    amount: _Phrase = ""
    of: _Phrase = ""


class _Rule(Struct):
    quote: Annotated[str, shown_as(maxLength=160)] = ""
    modality: Annotated[str, shown_as(enum=list(get_args(RuleModality)))] = ""
    subject: _Phrase = ""
    action: _Phrase = ""
    object: _Phrase = ""
    conditions: _Phrases = []
    either: bool = False
    exceptions: _Phrases = []
    limits: Annotated[list[_Limit], shown_as(maxItems=4)] = []


class _Reply(Struct):
    rules: Annotated[list[_Rule], shown_as(maxItems=30)]


class _Found(Struct, omit_defaults=True):
    """Each item comes with the ordinal of its passage."""

    rules: list[tuple[int, Rule]] = []
    rejections: list[tuple[int, Rejection]] = []


def deepened(survey: Survey, documents: list[list[StoredPassage]]) -> list[list[StoredPassage]]:
    rules: defaultdict[tuple[str, int], list[Rule]] = defaultdict(list)
    rejections: defaultdict[tuple[str, int], list[Rejection]] = defaultdict(list)
    for part, found in survey.ask(RULES, _parts(documents)).items():
        for ordinal, rule in found.rules:
            rules[part.document, ordinal].append(rule)
        for ordinal, rejected in found.rejections:
            rejections[part.document, ordinal].append(rejected)
    return [
        [_merged(p, rules[p.document, p.ordinal], rejections[p.document, p.ordinal]) for p in document]
        for document in documents
    ]


def plan(documents: Sequence[Sequence[StoredPassage]]) -> list[tuple[Step[Any, Any], list[Part]]]:
    """For the estimate, from passages that have no reading yet."""
    return [(RULES, list(_parts(documents)))]


def _parts(documents: Sequence[Sequence[StoredPassage]]) -> Iterator[Part]:
    for document in filter(None, documents):
        likely = DocumentRules(document, [Reading()] * len(document)).likely_places()
        yield from parts_of([passage for place, passage in enumerate(document) if place in likely], ["prose"])


def _merged(passage: StoredPassage, rules: list[Rule], rejections: list[Rejection]) -> StoredPassage:
    """For each sentence the LLM's rules stand, unless they leave out a limit, list or exception read locally."""
    if not rules and not rejections:
        return passage
    kept: list[Rule] = []
    for number in sorted({rule.sentence for rule in (*passage.reading.rules, *rules)}):
        local, own = ([rule for rule in each if rule.sentence == number] for each in (passage.reading.rules, rules))
        whole = _limits(local) <= _limits(own) and not any(rule.last for rule in local)
        whole &= _has_exceptions(own) or not _has_exceptions(local)
        kept += dict.fromkeys(own) if own and whole else local
    reading = with_graph(passage.reading, kept)
    return replace(passage, reading=replace(reading, rejections=(*reading.rejections, *rejections)))


def _has_exceptions(rules: list[Rule]) -> bool:
    return any(rule.exceptions for rule in rules)


def _limits(rules: list[Rule]) -> set[tuple[object, ...]]:
    return {(limit.operator, limit.value, limit.unit) for rule in rules for limit in limits_in(rule.constraint)}


def _check(part: Part, reply: _Reply, neighbours: Neighbours) -> _Found:
    found = _Found()
    for item in reply.rules:
        line = part.locate(item.quote)
        fault = _fault(item, line, neighbours) if line else "its quote is not in the text"
        if line and not fault:
            found.rules.append((line.passage.ordinal, _rule(item, line, part)))
        else:
            shown = f'{item.subject} {item.modality} {item.action} (Rule): "{item.quote}"'
            found.rejections.append(((line or part.lines[0]).passage.ordinal, rejection(shown, fault, neighbours)))
    return found


def _fault(item: _Rule, line: Line, neighbours: Neighbours) -> str:
    """It must quote nothing of the item."""
    phrases = [item.subject, item.action, item.object, *item.conditions, *item.exceptions]
    phrases += [text for limit in item.limits for text in (limit.field, limit.amount, limit.of)]
    if item.modality not in PLAIN_TYPES or not one_line(item.action):
        return "it has no modality or no action"
    if any(len(text) > _LONGEST_PHRASE or neighbours.lent(text) for text in phrases):
        return "its words are not in the text"
    if not all(one_line(own.field) and own.operator in _OPERATORS and quantities(own.amount) for own in item.limits):
        return "a limit lacks its field, its operator or its amount"
    stated = quantities(line.passage.text)
    if not all(any(map(amount.same, stated)) for text in phrases for amount in quantities(text)):
        return "an amount is not in the text"
    return ""


def _rule(item: _Rule, line: Line, part: Part) -> Rule:
    words, action = grammar(part.language), one_line(item.action)
    modality = next(known for known in PLAIN_TYPES if known == item.modality)

    def tests(phrases: list[str]) -> tuple[Test, ...]:
        return tuple(Logic(words).condition(text) for text in map(one_line, phrases) if text)

    limits = [
        comparison(
            one_line(own.field), own.operator, quantities(own.amount)[0], tuple(filter(None, [one_line(own.of)]))
        )
        for own in item.limits
    ]
    conditions = tests(item.conditions)
    return Rule(
        ("deadline" if words.within.search(action) else "limit") if limits else PLAIN_TYPES[modality],
        modality,
        all_of(limits) if limits else Formula(not_=action) if modality == "must_not" else action,
        Scope(line.passage.title, one_line(item.subject), action, one_line(item.object)),
        Formula(all=(any_of(conditions),) if item.either else conditions) if conditions else None,
        tests(item.exceptions),
        words.references(line.text),
        sentence=line.number,
    )


RULES = Step(prompt("rules"), _Reply, _Found, _check, reply_tokens=lambda part: 150 + 4 * part.tokens)
