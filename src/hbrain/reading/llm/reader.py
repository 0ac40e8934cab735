"""Read locally, then have the agents deepen that reading."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from msgspec.structs import replace

from hbrain.domain.batching import batches
from hbrain.domain.llm_results import Estimate
from hbrain.domain.reading import DocumentReading, Reading
from hbrain.domain.stored import ORDINAL_BITS, StoredPassage
from hbrain.providers.llm import Llm, Request
from hbrain.reading.llm import digest, rules
from hbrain.reading.llm.evaluation import EVALUATION, filtered, to_score
from hbrain.reading.llm.expressions import EXPRESSIONS
from hbrain.reading.llm.feynman import FEYNMAN
from hbrain.reading.llm.findings import Findings
from hbrain.reading.llm.merging import merged
from hbrain.reading.llm.parts import Part, parts_of
from hbrain.reading.llm.step import Step
from hbrain.reading.llm.survey import Survey
from hbrain.reading.local import LocalReader
from hbrain.store.space import Space

Document = Sequence[StoredPassage]

_LAYERS = (rules, digest)
_RETRIES = 2
_REJECTIONS_SHOWN = 8
_PASSAGES_ESTIMATED_AT_ONCE = 64
_TOKENS_OF_TEXT_FOR_AN_ITEM = 8
_TYPICAL_ITEM = "-" * 75


class LlmReader:
    def __init__(self, local: LocalReader, llm: Llm, space: Space) -> None:
        self.name = llm.settings.reader
        self._local, self._llm, self._space = local, llm, space

    def read(self, documents: Sequence[Document]) -> list[DocumentReading]:
        """A document for which the LLM fails gets its local reading, with a remark. Raises `SpendingCapError`."""
        local = self._local.read(documents)
        read = [_with(document, own.passages) for document, own in zip(documents, local, strict=True)]
        survey = Survey(self._llm, self._space)
        found = _knowledge(survey, [part for document in read for part in parts_of(document)])
        for part, expressed in survey.ask(EXPRESSIONS, self._to_express(read)).items():
            found[part.serial].add(expressed)
        read = [_with(document, merged(document, found[_serial(document)])) for document in read]
        for layer in _LAYERS:
            read = layer.deepened(survey, read)
        readings = []
        for document, own in zip(read, local, strict=True):
            if failure := survey.failures.get(_serial(document)):
                remark = f"read without the LLM, as {failure}. `hbrain reindex` tries again"
                readings.append(replace(own, remark=remark))
            else:
                readings.append(replace(own, passages=[p.reading for p in document], reader=self.name))
        return readings

    def estimate(self, documents: Iterable[Document]) -> Estimate:
        """What reading these documents would cost with no cap, to choose one by. It sends and parses nothing."""
        uncapped = Llm(self._llm.settings.model_copy(update={"max_tokens_spent": None}))
        totals = dict.fromkeys(Estimate.model_fields, 0)
        for group in batches(documents, _PASSAGES_ESTIMATED_AT_ONCE, len):
            totals["documents"] += len(group)
            totals["passages"] += sum(map(len, group))
            for request in self._planned(group, uncapped):
                totals["requests"] += 1
                totals["prompt_tokens"] += request.prompt_tokens
                totals["completion_tokens"] += request.reply_tokens
        return Estimate(**totals)

    def _planned(self, documents: Sequence[Document], llm: Llm) -> Iterator[Request]:
        survey = Survey(llm, self._space)

        def pieces(step: Step[Any, Any], parts: Iterable[Part]) -> list[Part]:
            return [piece for part in parts for piece, _ in survey.pieces(step, part, {})]

        read = pieces(FEYNMAN, (part for document in documents for part in parts_of(document)))
        scored = [p.with_note("items", [_TYPICAL_ITEM] * (2 + p.tokens // _TOKENS_OF_TEXT_FOR_AN_ITEM)) for p in read]
        plan: list[tuple[Step[Any, Any], list[Part]]] = [
            (FEYNMAN, read),
            (EVALUATION, scored),
            (EXPRESSIONS, pieces(EXPRESSIONS, self._to_express(documents))),
            *((step, pieces(step, parts)) for layer in _LAYERS for step, parts in layer.plan(documents)),
        ]
        return (step.request(batch) for step, parts in plan for batch in step.packed(parts, llm))

    def _to_express(self, documents: Sequence[Document]) -> list[Part]:
        return [part for document in documents if self._llm.settings.svo for part in parts_of(document, ["prose"])]


def _with(document: Document, readings: Sequence[Reading]) -> list[StoredPassage]:
    return [replace(passage, reading=reading) for passage, reading in zip(document, readings, strict=True)]


def _serial(document: Document) -> int:
    return document[0].address >> ORDINAL_BITS if document else -1


def _knowledge(survey: Survey, parts: list[Part]) -> defaultdict[int, Findings]:
    """By document serial, all that passed in any attempt. A part is read again while most of its items are rejected."""
    found: defaultdict[int, Findings] = defaultdict(Findings)
    for attempt in range(1, _RETRIES + 2):
        verdicts = _judged(survey, survey.ask(FEYNMAN, parts))
        for part, verdict in verdicts.items():
            found[part.serial].add(verdict)
        parts = [_again(part, v, attempt) for part, v in verdicts.items() if len(v.rejections) > v.accepted]
    for serial, findings in found.items():
        if findings.rejections and not findings.accepted and serial not in survey.failures:
            survey.give_up(serial, f"all that it proposed was rejected (for one, {findings.rejections[0][1].reason})")
    return found


def _judged(survey: Survey, proposals: dict[Part, Findings]) -> dict[Part, Findings]:
    asked = {part: to_score(part, proposed) for part, proposed in proposals.items() if proposed.accepted}
    scores = survey.ask(EVALUATION, asked.values())
    return {
        part: filtered(proposed, scores[asked[part]] if part in asked else [])
        for part, proposed in proposals.items()
        if part.serial not in survey.failures
    }


def _again(part: Part, verdict: Findings, attempt: int) -> Part:
    refused = [f"- {rejection.item}: {rejection.reason}" for _, rejection in verdict.rejections[:_REJECTIONS_SHOWN]]
    return part.with_note("refused", [f"Attempt {attempt}", *refused])
