"""One document beside its digest."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from nicegui import ui

from hbrain.domain.digest_results import Digest, DigestNode
from hbrain.domain.results import Citation, Document
from hbrain.server.served import ServedMemory
from hbrain.server.web import kit, library
from hbrain.server.web.atlas import map_url
from hbrain.server.web.kit import Loaded, box, button, text
from hbrain.server.web.review import tick, timeline
from hbrain.server.web.source import Source, open_source, original_url, reader, title_of
from hbrain.server.web.visit import t, visit

_MOST_NAMES = 16


class _Opened(NamedTuple):
    document: Document
    source: Source
    has_file: bool


def page(id: str = "") -> None:
    ui.page_title(f"{t('library.name')} · hbrain")
    with box("page wide"):
        with box("button quiet back", "a", href="/library"):
            kit.icon("arrow_back")
            text(t("library.name"), tag="span")
        Loaded(partial(_open, id), _show, "stack loose")


def _open(id: str, memory: ServedMemory) -> _Opened:
    return _Opened(memory.document(id), Source.of(memory, id), memory.original(id) is not None)


def _show(opened: _Opened) -> None:
    document, id = opened.document, opened.document.id

    def point_at(citation: Citation) -> None:
        if citation.document != id:
            open_source(citation)
            return
        with paper.clear():
            reader(opened.source, citation)

    with box("line spread", "header"):
        with box("heading"):
            text(title_of(id, document.title), tag="h1")
            text(library.facts_of(document), "muted", "p")
        with box("line"):
            if opened.has_file:
                text(t("source.original"), "button", "a", href=original_url(id), target="_blank")
            if visit().may_change:
                button(t("document.note"), lambda: library.write_note(digest.reload, id), symbol="edit_note")
                leave = partial(ui.navigate.to, "/library")
                button(t("library.forget"), partial(library.forget, document, leave), "bare", "delete")
    if document.reason:
        kit.notice(document.reason, "warning", "warn")
    with box("beside"):
        with box("card paper") as paper:
            reader(opened.source)
        with box("digest stack loose", "aside", aria_label=t("document.digest")):
            digest = Loaded(lambda memory: memory.digest(id), lambda found: _digest(found, point_at), "stack loose")
            Loaded(
                lambda memory: memory.history(id).versions, lambda found: timeline(found) if len(found) > 1 else None
            )


def _digest(digest: Digest, point_at: Callable[[Citation], None]) -> None:
    if digest.superseded_by:
        kit.notice(t("document.superseded"), "history", "warn")
    with box("stack tight", "section"):
        text(t("document.summary"), "eyebrow accent", "h2")
        text(digest.summary or t("document.no_summary"), "summary" if digest.summary else "muted", "p", tabindex=0)
    groups = {"Insight": digest.insights, "Action": digest.actions + digest.completed, "Question": digest.questions}
    for kind, nodes in groups.items():
        if nodes:
            with box("stack tight", "section"):
                text(t(f"document.{kind.lower()}s"), "eyebrow", "h2")
                for node in nodes:
                    _statement(node, point_at)
    if names := [node.text for node in digest.nodes if node.type not in groups][:_MOST_NAMES]:
        with box("stack tight", "section"):
            text(t("document.names"), "eyebrow", "h2")
            with box("line"):
                for name in names:
                    text(name, "chip", "a", href=map_url(name))


def _statement(node: DigestNode, point_at: Callable[[Citation], None]) -> None:
    with box("statement"):
        kit.icon("lightbulb", "muted") if node.type == "Insight" else tick(node)
        button(node.text, partial(point_at, node), "plain grow")
        if node.by == "user":
            kit.badge(t("yours"), "accent")
