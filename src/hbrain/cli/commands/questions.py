"""ask and search."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Annotated

from cyclopts import Parameter
from cyclopts.validators import Number
from rich.console import RenderableType

from hbrain.cli.options import DEFAULTS, Options
from hbrain.cli.render import cited, conflict, dim, excerpt, heading, item, source, styled
from hbrain.cli.terminal import echo, echo_json, warn, write
from hbrain.domain.learning_results import overlap
from hbrain.domain.results import Answer, SearchResult
from hbrain.errors import InputError

if TYPE_CHECKING:
    from hbrain import Memory

_PASSAGE_CHARACTERS, _SUMMARY_CHARACTERS = 320, 140
_CLOSEST = 3

Learn = Annotated[bool, Parameter(negative="--no-learn", help="Log the search, so that it can get feedback.")]


def search(
    *question: str,
    k: Annotated[int, Parameter(name="-k", validator=Number(gte=1))] = 10,
    deep: bool = False,
    learn: Learn = True,
    as_of: str | None = None,
    options: Options = DEFAULTS,
) -> None:
    """
    Args:
        question: In Chinese or English.
        k: How many passages to show. By default 10.
        deep: Rerank the best passages with a second model, which is slower.
        as_of: Use the documents as they stood on this date, such as 2025-06-30.
    """
    with options.open() as memory:
        result = memory.search(_joined(question), k, deep=deep, learn=learn, as_of=as_of)
        options.show(result, _found)
        if learn and not options.json:
            _invite_feedback(memory, result, "NUMBER")


def ask(*question: str, learn: Learn = True, as_of: str | None = None, options: Options = DEFAULTS) -> None:
    """
    Args:
        question: In Chinese or English.
        as_of: Use the documents as they stood on this date, such as 2025-06-30.
    """
    with options.open() as memory:
        if options.json:
            echo_json(memory.ask(_joined(question), learn=learn, as_of=as_of))
            return
        answer = print_answer(memory, _joined(question), as_of, learn=learn)
        if learn:
            places = [
                str(place)
                for place, passage in enumerate(answer.search.evidence, 1)
                if any(overlap(passage, citation) for citation in answer.citations)
            ]
            _invite_feedback(memory, answer.search, " ".join(places) or "DOCUMENT")


def print_answer(memory: "Memory", question: str, as_of: str | None = None, *, learn: bool = True) -> Answer:
    """An LLM's answer is printed as it is written, and the sources after it."""
    streamed = False

    def stream(piece: str) -> None:
        nonlocal streamed
        streamed = True
        write(piece)

    answer = memory.ask(question, learn=learn, as_of=as_of, on_text=stream)
    if streamed:
        write("\n")
    for warning in answer.warnings:
        warn(f"warning: {warning}")
    if not (streamed and answer.writer):  # one that broke off is replaced by a quoted answer
        echo(answer.text)
    echo(*_grounds(answer))
    return answer


def _invite_feedback(memory: "Memory", result: SearchResult, useful: str) -> None:
    """On standard error, so that a pipe gets only the results."""
    if result.evidence and memory.settings.learning.log:
        warn(f"To say what helped: hbrain feedback {result.id} --useful {useful}", "dim")


def _joined(words: tuple[str, ...]) -> str:
    """A question needs no quotes around it."""
    question = " ".join(words)
    if not question.strip():
        raise InputError("The question is missing")
    try:
        question.encode()
    except UnicodeEncodeError:
        raise InputError("The question is not in the locale's encoding. Check the terminal's, and LANG") from None
    return question


def _grounds(answer: Answer) -> Iterator[RenderableType]:
    if answer.citations:
        yield ""
    for number, citation in enumerate(answer.citations, 1):
        # A quoted answer already shows the words. A written one must be checkable against them.
        quote = [dim(excerpt(citation.quote, _PASSAGE_CHARACTERS))] if answer.writer else []
        yield item(f"[{number}]", source(citation), *quote)
    if not answer.found and answer.search.evidence:
        yield heading("Closest passages, which do not answer it")
        yield from (cited(passage, limit=_SUMMARY_CHARACTERS) for passage in answer.search.evidence[:_CLOSEST])
    yield from _objections(answer.search)


def _found(result: SearchResult) -> Iterator[RenderableType]:
    if not result.evidence:
        yield "No passage was found. `hbrain list` shows what this space holds."
    width = len(f"{len(result.evidence)}.")
    for rank, passage in enumerate(result.evidence, 1):
        if rank > 1:
            yield ""
        yield item(
            f"{rank}.".rjust(width),
            source(passage),
            _matching_part(passage.quote, result.question),
            dim(f"{passage.score:.2f}  {excerpt(passage.path)}"),
        )
    if result.entities:
        yield heading("Related")
    for entity in result.entities:
        summary = excerpt(entity.summary, _SUMMARY_CHARACTERS)
        yield item("-", styled((excerpt(entity.name), "bold"), (f" ({entity.type}) ", "dim"), summary))
    yield from _objections(result)


def _matching_part(passage: str, question: str) -> str:
    """A long passage is shown from the sentence that has the most of the question's terms."""
    from hbrain.answer.quoted.setting import with_signs
    from hbrain.language.sentences import plain, split_sentences
    from hbrain.language.words import question_words, terms, words

    passage = with_signs(passage)
    if "\n|" in passage:  # a table keeps its rows
        return "\n".join(plain(row) for row in passage.splitlines() if row.strip("|-: "))
    text, asked = plain(passage), set(terms(question_words(question)))
    if len(text) <= _PASSAGE_CHARACTERS:
        return text
    sentences = split_sentences(text)
    start, _ = max(sentences, key=lambda span: len(asked.intersection(terms(words(text[span.start : span.end])))))
    return f"{'…' if start else ''}{excerpt(text[start:], _PASSAGE_CHARACTERS)}"


def _objections(result: SearchResult) -> Iterator[RenderableType]:
    if result.suppressed:
        yield heading("The documents say otherwise")
        yield from map(cited, result.suppressed)
    if result.conflicts:
        yield heading("The sources disagree")
        yield from map(conflict, result.conflicts)
