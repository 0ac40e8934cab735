"""Ask: an answer, its sources, and the path that led to each."""

import asyncio
import re
from collections.abc import Callable
from concurrent.futures import CancelledError
from functools import partial

from nicegui import ui

from hbrain.domain.results import Answer, Citation, Evidence, SearchResult
from hbrain.memory import Memory
from hbrain.server import operations
from hbrain.server.web import library
from hbrain.server.web.atlas import map_url
from hbrain.server.web.kit import Loaded, badge, box, button, field, icon, listing, notice, tell, text
from hbrain.server.web.source import clipped, excerpt, open_source, quoted, reference, sides
from hbrain.server.web.visit import reason, t, visit

_NUMBER = re.compile(r" ?\[(\d{1,3})\]")
_SOURCES_AT_FIRST = 4


def page() -> None:
    ui.page_title(f"{t('ask.name')} · hbrain")

    def ask(question: str) -> None:
        if question.strip():
            entry.value = question
            frame.classes(remove="opening")
            with results.clear():
                _asking(question)

    with box("page narrow opening") as frame:
        with box("hero"):
            text(t("ask.title"), tag="h1")
            text(t("ask.purpose"), "muted", "p")
        with box("question", role="search"):
            entry = field(t("ask.placeholder"), lambda: ask(entry.value), "search").props("autofocus")
            button(t("ask.send"), lambda: ask(entry.value), "primary bare", "arrow_forward")
        with box() as results:
            Loaded(partial(_suggestions, visit().words["ask"]["examples"]), lambda found: _opening(*found, ask))


def _suggestions(questions: dict[str, str], memory: Memory) -> tuple[int, list[str]]:
    """The number of documents, and the questions on the examples that are among them."""
    ids = [document.id for document in memory.documents()]
    return len(ids), [question for name, question in questions.items() if any(id.endswith(name) for id in ids)]


def _opening(documents: int, questions: list[str], ask: Callable[[str], None]) -> None:
    if not documents:
        library.welcome()
        return
    with box("suggestions"):
        for question in questions:
            button(question, partial(ask, question), "suggestion", "north_east")
    text(t("ask.holding", count=f"{documents:,}"), "muted small centre")


def _asking(question: str) -> None:
    loop = asyncio.get_running_loop()
    draft = text("", "card answer draft")

    def write(piece: str) -> None:
        if not draft.is_deleted:
            draft.text += piece

    def stream(piece: str) -> None:
        if draft.is_deleted:  # nobody is reading, so stop paying the LLM
            raise CancelledError
        loop.call_soon_threadsafe(write, piece)

    def show(answer: Answer) -> None:
        draft.delete()
        _answer(answer)
        _objections(answer.search)
        _sources(answer)
        _related(answer.search)

    Loaded(lambda memory: memory.ask(question, on_text=stream), show, "stack loose").props("aria-live=polite")


def _answer(answer: Answer) -> None:
    with box("card answer", "section"):
        with box("line spread"):
            text(t("ask.answer" if answer.found else "ask.not_found"), "eyebrow accent" if answer.found else "eyebrow")
            if answer.found:
                text(t("ask.written", model=answer.writer) if answer.writer else t("ask.quoted"), "muted small")
        for line in filter(str.strip, answer.text.splitlines()):
            with box(tag="p"):
                _cited_line(line, answer.citations)
        if not answer.found:
            text(t("ask.not_found_advice"), "muted small")
    for warning in answer.warnings:
        notice(warning, "warning", "warn")


def _cited_line(line: str, citations: list[Citation]) -> None:
    for place, part in enumerate(_NUMBER.split(line)):
        if place % 2 and 1 <= int(part) <= len(citations):
            mark = button(part, partial(open_source, citations[int(part) - 1]), "cite")
            mark.props["aria-label"] = t("ask.citation", number=part)
        else:
            text(f" [{part}]" if place % 2 else part, tag="span")


def _objections(search: SearchResult) -> None:
    for conflict in search.conflicts:
        with box("card disputed stack", "section"):
            with box("line"):
                icon("compare_arrows")
                text(t("ask.disagree"), tag="h2")
                text(reason(conflict.reason), "muted small")
            sides(conflict)
    if search.suppressed:
        with box("card disputed stack", "section"):
            text(t("ask.otherwise"), tag="h2")
            for citation in search.suppressed:
                quoted(citation, "side")


def _sources(answer: Answer) -> None:
    def numbers(evidence: Evidence) -> list[int]:
        return [
            number
            for number, cited in enumerate(answer.citations, 1)
            if cited.document == evidence.document and cited.start < evidence.end and evidence.start < cited.end
        ]

    if ranked := sorted(answer.search.evidence, key=lambda evidence: numbers(evidence)[:1] or [10**3]):
        with box("stack", "section"):
            text(t("ask.sources" if answer.found else "ask.closest"), "eyebrow", "h2")
            listing(ranked, lambda one: _evidence(one, numbers(one), answer.search), step=_SOURCES_AT_FIRST)


def _evidence(evidence: Evidence, numbers: list[int], search: SearchResult) -> None:
    with box("card evidence", "article"):
        with box("line nowrap"):
            for number in numbers:
                badge(str(number), "accent")
            reference(evidence)
            if visit().may_change:
                _thumbs(evidence, search)
        text(excerpt(evidence.quote), "clamp", "p")
        with box(tag="details"):
            text(t("ask.why"), tag="summary")
            _path(evidence, search.question)


def _thumbs(evidence: Evidence, search: SearchResult) -> None:
    async def rate(useful: bool) -> None:
        liked, disliked = ([evidence.id], []) if useful else ([], [evidence.id])
        await visit().change(operations.feedback, search_id=search.id, useful=liked, useless=disliked)
        up.props["aria-pressed"], down.props["aria-pressed"] = useful, not useful
        tell(t("ask.thanks"))

    with box("thumbs"):
        up = button(t("ask.useful"), partial(rate, True), "bare", "thumb_up")
        down = button(t("ask.useless"), partial(rate, False), "bare", "thumb_down")


def _path(evidence: Evidence, question: str) -> None:
    with box("path", "ol"):
        _step(t("ask.your_question"), clipped(question, 120), 1.0)
        for step in evidence.steps:
            _step(t("ask.via", name=step.via) if step.via else t("ask.direct"), step.label, step.energy)
    text(t("ask.energy"), "muted small")


def _step(how: str, label: str, energy: float) -> None:
    with box(tag="li"):
        with box():
            text(how, "muted small")
            text(label, "strong")
        with box("meter"):
            box().style(f"width: {min(energy, 1):.0%}")
        text(f"{energy:.2f}", "figure")


def _related(search: SearchResult) -> None:
    if search.entities:
        with box("stack", "section"):
            text(t("ask.related"), "eyebrow", "h2")
            with box("line"):
                for entity in search.entities:
                    text(clipped(entity.name, 40), "chip", "a", href=map_url(entity.name), title=entity.summary)
