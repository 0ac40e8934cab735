"""The SVO agent: it writes each sentence in the notation, and the grammar and the source check what it writes."""

from collections.abc import Iterator
from typing import Annotated

from msgspec import Struct

from hbrain import svo
from hbrain.domain.propositions import ASKED, Action, Concept, Proposition, nested, slots
from hbrain.language.words import stem, words
from hbrain.providers.llm import shown_as
from hbrain.reading.llm.findings import Findings, one_line, rejection
from hbrain.reading.llm.neighbours import Neighbours
from hbrain.reading.llm.parts import Part
from hbrain.reading.llm.step import Step, prompt


class _Expression(Struct):
    quote: Annotated[str, shown_as(maxLength=160)] = ""
    svo: Annotated[str, shown_as(maxLength=400)] = ""


class _Reply(Struct):
    expressions: Annotated[list[_Expression], shown_as(maxItems=80)]


def _check(part: Part, reply: _Reply, neighbours: Neighbours) -> Findings:
    found = Findings()
    for item in reply.expressions:
        line, proposition = part.locate(item.quote), _parsed(one_line(item.svo))
        if line is None:
            reason = "its quote is not in the text"
        elif proposition is None:
            reason = "the grammar does not accept it as a proposition"
        elif neighbours.lent(item.svo) or not all(_is_in(part, core) for core in _cores(proposition)):
            reason = "it names something that is not in the text"
        else:
            found.propositions.append((line.place, proposition))
            continue
        found.rejections.append(((line or part.lines[0]).passage.ordinal, rejection(item.svo, reason, neighbours)))
    return found


def _parsed(expression: str) -> Proposition | None:
    try:
        term = svo.from_notation(expression)
    except svo.NotationError:
        return None
    return None if isinstance(term, Concept) else term


def _cores(proposition: Proposition) -> Iterator[str]:
    for inner in nested(proposition):
        others = [complement.concept for complement in inner.complements] if isinstance(inner, Action) else []
        yield from (term.core for term in (*slots(inner), *others) if isinstance(term, Concept))


def _is_in(part: Part, core: str) -> bool:
    return core != ASKED and all(part.holds(word.text) or part.holds(stem(word.text)) for word in words(core))


EXPRESSIONS = Step(prompt("expressions"), _Reply, Findings, _check, reply_tokens=lambda part: 50 + 3 * part.tokens)
