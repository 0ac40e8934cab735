"""Facts read from a description by an LLM. It sees no limit and gives no verdict, and must quote for every fact."""

from collections.abc import Sequence
from typing import Annotated

from msgspec import Struct

from hbrain.compliance.evaluator import Fact, Facts, truth_of
from hbrain.compliance.given import fact_from
from hbrain.compliance.needs import ENDLESS, Need
from hbrain.compliance.wording import PATTERNS
from hbrain.language.lexicon import lexicon
from hbrain.language.quantities import Quantity, levelled, quantities
from hbrain.language.script import language_of
from hbrain.providers.llm import Llm, Request, decoded, inert, schema_of, shown_as
from hbrain.reading.llm.parts import bare

_PROMPTS = lexicon(__file__, "llm_facts")
_MOST_QUESTIONS, _TOKENS_FOR_A_FACT = 60, 20


class _Answer(Struct):
    id: int = 0
    value: Annotated[str, shown_as(maxLength=60)] = ""
    quote: Annotated[str, shown_as(maxLength=160)] = ""


class _Reply(Struct):
    facts: Annotated[list[_Answer], shown_as(maxItems=_MOST_QUESTIONS)]


def asked(llm: Llm, description: str, needs: Sequence[Need]) -> Facts:
    questions = dict(enumerate(list({need.name: need for need in needs}.values())[:_MOST_QUESTIONS], 1))
    items = "\n".join(f"{id}. [{_kind(need)}] {need.name}" for id, need in questions.items())
    data = f"<text>\n{inert(description)}\n</text>\n<items>\n{inert(items)}\n</items>"
    prompt = _PROMPTS[language_of(description)].strip()
    request = Request(prompt, data, 100 + _TOKENS_FOR_A_FACT * len(questions), schema_of(_Reply))
    answers = [
        answer for answer in llm.ask(request, lambda json: decoded(json, _Reply)).facts if answer.id in questions
    ]
    facts = ((questions[answer.id].name, _fact(questions[answer.id], answer, description)) for answer in answers)
    return {name: fact for name, fact in facts if fact is not None}


def _kind(need: Need) -> str:
    return "statement" if need.kind == "occasion" else need.kind


def _fact(need: Need, answer: _Answer, description: str) -> Fact | None:
    """None unless the description holds the quote, and the quote holds the amount."""
    quote = levelled(answer.quote)
    if not bare(quote) or bare(quote) not in bare(description) or PATTERNS["doubt"].search(quote):
        return None
    fact = fact_from(need.name, answer.value)
    if _kind(need) == "statement":
        return truth_of(fact)
    if need.kind == "word":
        return answer.value if bare(answer.value) in bare(quote) else None
    if not isinstance(fact, Quantity):
        return None
    if fact.same(ENDLESS):
        return fact if PATTERNS["endless"].search(quote) else None
    if not any(fact.same(amount) for amount in quantities(description)):
        return None
    return next((amount for amount in quantities(answer.quote) if amount.same(fact)), None)
