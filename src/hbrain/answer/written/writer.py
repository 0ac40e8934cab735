"""From a question to a written answer: analysis, searches, evidence, the filter, and the answer itself."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial
from itertools import count, zip_longest
from typing import Annotated, TypeVar

from msgspec import Struct

from hbrain.answer.written.citing import VERDICT, Draft
from hbrain.answer.written.evidence import Exhibit, gather, placed
from hbrain.domain.results import Answer, Citation, SearchResult
from hbrain.language.lexicon import lexicon
from hbrain.language.script import language_of
from hbrain.language.sentences import plain
from hbrain.language.words import terms, words
from hbrain.providers.llm import (
    Llm,
    LlmError,
    OutageError,
    Request,
    SpendingCapError,
    count_tokens,
    decoded,
    inert,
    schema_of,
    shown_as,
)

T = TypeVar("T")
Search = Callable[[str], SearchResult]

_PROMPTS = lexicon(__file__, "prompts")
_ANSWER_TOKENS, _SHORT_REPLY_TOKENS = 500, 100
_OVERHEAD_TOKENS = 1400
"""The instructions and the answer, which share the context with the evidence."""
_LEAST_EVIDENCE_TOKENS = 200
_MOST_KEYWORDS, _LONGEST_QUERY = 8, 500


class _Analysis(Struct):
    restatement: Annotated[str, shown_as(maxLength=300)]
    keywords: Annotated[list[Annotated[str, shown_as(maxLength=40)]], shown_as(maxItems=_MOST_KEYWORDS)]


class _Selection(Struct):
    keep: Annotated[list[int], shown_as(maxItems=50)]


class Writer:
    def __init__(self, llm: Llm) -> None:
        self._llm = llm

    def write(
        self,
        question: str,
        search: Search,
        text_of: Callable[[str], str],
        quoted: Callable[[], Answer],
        on_text: Callable[[str], None] | None = None,
    ) -> Answer:
        """The LLM's answer, or else the `quoted` one with a warning that says why.

        `on_text` gets the pieces of a written answer's `text`. It gets none of a quoted one, whose `writer` is empty.
        """
        writing = _Writing(self._llm.for_one_question(), question)
        try:
            if written := writing.answer(search, text_of, on_text or (lambda _: None)):
                return written
        except (LlmError, SpendingCapError) as error:
            cause = str(error) if isinstance(error, LlmError) else "it would overrun llm.max_tokens_spent"
            writing.warnings.append(f"The LLM could not write the answer, so it is quoted instead: {cause}")
        answer = quoted()
        return answer.model_copy(update={"warnings": [*answer.warnings, *writing.warnings]})


class _Writing:
    """The work on one question."""

    def __init__(self, llm: Llm, question: str) -> None:
        self._llm, self._question = llm, question
        self._prompts = _PROMPTS[language_of(question)]
        self._disputed: dict[str, str] = {}
        """The documents that disagree on the question, each with its date."""
        self.warnings: list[str] = []

    def answer(self, search: Search, text_of: Callable[[str], str], on_text: Callable[[str], None]) -> Answer | None:
        first = search(self._question)
        if not (first.evidence or first.entities):
            return None
        results = [first, *map(search, self._further_queries())]
        sides = [side for conflict in first.conflicts for side in (conflict.a, conflict.b)]
        hits: list[Citation] = _in_turn([*(result.evidence for result in results), first.suppressed, sides])
        for conflict in first.conflicts:
            self._disputed |= {conflict.a.document: conflict.a_date, conflict.b.document: conflict.b_date}
        entities = {entity.name: entity for entity in _in_turn([result.entities for result in results])}
        if not (exhibits := self._relevant(gather(hits, entities.values(), text_of, self._budget()))):
            return None
        draft = self._drafted(exhibits, on_text)
        return Answer(
            text=draft.text,
            found=not draft.declined,
            citations=[placed(citation, hits, search) for citation in draft.citations],
            search=first,
            writer=self._llm.settings.model,
            warnings=self.warnings,
        )

    def _further_queries(self) -> list[str]:
        if not (analysis := self._optional("analysis", "", _Analysis)):
            return []
        queries = [analysis.restatement, " ".join(analysis.keywords[:_MOST_KEYWORDS])]
        distinct = dict.fromkeys(query.strip()[:_LONGEST_QUERY] for query in queries)
        return [query for query in distinct if query != self._question and terms(words(query))]

    def _relevant(self, exhibits: list[Exhibit]) -> list[Exhibit]:
        """Those that the LLM keeps, or all if it keeps none. It may not drop one side of a conflict."""
        selection = self._optional("filter", _shown(exhibits, self._disputed), _Selection) if exhibits[1:] else None
        kept = [exhibit for id, exhibit in enumerate(exhibits, 1) if selection and id in selection.keep] or exhibits
        disputed = [exhibit for exhibit in exhibits if exhibit.document in self._disputed]
        return kept + [exhibit for exhibit in disputed if exhibit not in kept]

    def _drafted(self, exhibits: list[Exhibit], on_text: Callable[[str], None]) -> Draft:
        draft = Draft(self._question, [sentence for exhibit in exhibits for sentence in exhibit.sentences], on_text)
        request = self._request("answer", _shown(exhibits, self._disputed), _ANSWER_TOKENS)
        try:
            whole = self._llm.write(request, VERDICT, draft.feed)
            draft.finish(if_blank=self._prompts["not_found"])
        finally:
            self.warnings += draft.warnings
        if not (draft.citations or draft.declined):
            raise LlmError("what it wrote cited none of the evidence")
        if not whole:
            self.warnings.append("The answer was cut off at the LLM's token limit")
        return draft

    def _optional(self, step: str, evidence: str, reply: type[T]) -> T | None:
        """A step that the answer can do without."""
        request = self._request(step, evidence, _SHORT_REPLY_TOKENS)._replace(schema=schema_of(reply))
        try:
            return self._llm.ask(request, partial(decoded, kind=reply))
        except OutageError:
            raise
        except LlmError as error:
            self.warnings.append(f"The LLM's {step} step was skipped: {error}")
            return None

    def _request(self, step: str, evidence: str, reply_tokens: int) -> Request:
        data = f"{evidence}\n<question>{inert(self._question)}</question>"
        return Request(self._prompts[step].strip(), data.lstrip(), reply_tokens)

    def _budget(self) -> int:
        settings, overhead = self._llm.settings, _OVERHEAD_TOKENS + count_tokens(self._question)
        limits = [settings.evidence_tokens, (settings.context - overhead) * 3 // 4]
        if cap := settings.max_tokens_spent:
            limits.append((cap - self._llm.meter.spent - overhead) * 2 // 5)  # the filter reads the evidence too
        return max(min(limits), _LEAST_EVIDENCE_TOKENS)


def _in_turn(rankings: Iterable[Sequence[T]]) -> list[T]:
    """The first of each ranking, then the second of each, and so on."""
    return [item for rank in zip_longest(*rankings) for item in rank if item is not None]


def _shown(exhibits: Sequence[Exhibit], dates: Mapping[str, str]) -> str:
    labels, lines = count(1), []
    for id, exhibit in enumerate(exhibits, 1):
        notes = {"date": dates.get(exhibit.document), "summary": exhibit.summary}
        body, section = [f"# {exhibit.title}", *(f"{name}: {note}" for name, note in notes.items() if note)], ""
        for sentence in exhibit.sentences:
            if sentence.section != section:
                body.append(f"## {(section := sentence.section)}")
            body.append(f"[S{next(labels)}] {plain(sentence.quote)}")
        lines += [f'<evidence id="{id}">', *map(inert, body), "</evidence>"]
    return "\n".join(lines)
