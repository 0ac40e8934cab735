"""Library: add documents, watch them being read, and forget them."""

from collections.abc import Awaitable, Callable
from contextlib import suppress
from functools import partial
from io import BytesIO
from pathlib import Path

from anyio import to_thread
from fastapi import UploadFile
from nicegui import ui

from hbrain.documents.examples import examples
from hbrain.domain.digest import NOTE_PREFIX
from hbrain.domain.results import AddResult, Document
from hbrain.errors import DocumentError, HBrainError
from hbrain.language.script import fold
from hbrain.memory import Memory
from hbrain.server import files, operations
from hbrain.server.web import kit
from hbrain.server.web.kit import Loaded, badge, box, button, icon, text
from hbrain.server.web.source import document_url, title_of
from hbrain.server.web.visit import t, visit

_TONES = {"failed": "bad", "pending": "warn", "searchable": "accent", "understood": "good"}
"""In the order in which documents are listed."""
_UNFINISHED = ("pending", "searchable")
_POLL_SECONDS = 1.0


def page() -> None:
    with box("page"):
        kit.heading("library")
        _Shelf()


class _Shelf:
    def __init__(self) -> None:
        self._seen: object = None
        if visit().may_change:
            with box("intake"):
                kit.drop_zone(t("library.drop"), t("library.formats"), self._add, multiple=True)
                button(t("library.write"), lambda: write_note(self._list.reload), "tile", "edit_note")
        self._filter = kit.field(t("library.filter"), symbol="search").props("debounce=200")
        self._list: Loaded[list[Document]] = Loaded(self._documents, self._show)
        self._filter.on_value_change(kit.guarded(self._list.reload))
        ui.timer(_POLL_SECONDS, self._follow, immediate=False)

    def _documents(self, memory: Memory) -> list[Document]:
        self._seen = _progress(memory)
        wanted, order = fold(self._filter.value), list(_TONES)
        found = [one for one in memory.documents() if not wanted or wanted in fold(f"{one.title} {one.id}")]
        found.sort(key=lambda one: one.date, reverse=True)
        return sorted(found, key=lambda one: order.index(one.status))

    async def _follow(self) -> None:
        """Whoever changes the space, the list follows. If the store cannot be read just now, the next turn may."""
        with suppress(HBrainError):
            if await visit().read(_progress) != self._seen:
                await self._list.reload()

    async def _add(self, data: bytes, name: str) -> None:
        result = await _upload({name: data}, wait=False)
        outcome = "replaced" if result.updated else "received" if result.added else "unchanged"
        kit.tell(t(f"library.{outcome}"))
        await self._list.reload()

    def _show(self, documents: list[Document]) -> None:
        self._filter.visible = bool(documents or self._filter.value)
        if not documents:
            kit.empty("search_off", t("no_match"), t("no_match_advice")) if self._filter.value else welcome()
            return
        if waiting := sum(one.status in _UNFINISHED for one in documents):
            with box("line nowrap", role="status"):
                ui.spinner(size="18px")
                text(t("library.progress", count=f"{waiting:,}"), "muted small")
        text(t("library.count", count=f"{len(documents):,}"), "eyebrow")
        kit.listing(documents, self._row, "card rows", step=30)

    def _row(self, document: Document) -> None:
        name = title_of(document.id, document.title)
        with box("entry"):
            icon("sticky_note_2" if document.id.startswith(NOTE_PREFIX) else "description", "boxed")
            with box("grow"):
                if document.passages:
                    text(name, "strong", "a", href=document_url(document.id))
                    text(facts_of(document), "muted small")
                else:
                    text(name, "strong")
                if document.reason:
                    text(document.reason, "small reason")
            badge(t(f"library.status.{document.status}"), _TONES[document.status])
            if visit().may_change:
                if document.status == "failed":
                    retry = self._list.after(operations.retry, ids=[document.id])
                    button(t("library.retry"), retry, "bare", "refresh")
                button(t("library.forget"), partial(forget, document, self._list.reload), "bare", "delete")


def _progress(memory: Memory) -> object:
    status = memory.status()
    return status.revision, status.jobs


def facts_of(document: Document) -> str:
    file = "" if document.id.startswith(NOTE_PREFIX) else Path(document.id).name
    passages = t("library.passages", count=f"{document.passages:,}")
    return " · ".join(filter(None, ("" if file == document.title else file, document.date, passages)))


def forget(document: Document, then: Callable[[], Awaitable[object] | None]) -> None:
    async def erase() -> None:
        await visit().change(operations.forget, ids=[document.id], wait=False)
        kit.tell(t("library.forgotten"))
        await kit.guarded(then)()

    with kit.dialog(t("library.forget_title")) as popup:
        text(title_of(document.id, document.title), "strong")
        text(t("library.forget_warning"), "muted", "p")
        kit.confirm(popup, t("library.forget"), erase, "danger")


def write_note(then: Callable[[], Awaitable[object]], about: str | None = None) -> None:
    async def keep() -> None:
        await visit().change(operations.note, text=note.value, about=about)
        await then()

    with kit.dialog(t("library.write")) as popup:
        note = kit.area(t("library.note")).props("autofocus")
        kit.confirm(popup, t("save"), keep)


def welcome() -> None:
    """What every page says while the space is empty."""

    async def load() -> None:
        with actions.clear():
            ui.spinner(size="20px")
            text(t("welcome.loading"), "muted", role="status")
        try:
            await _upload(await to_thread.run_sync(_examples), wait=True)
        finally:
            await ui.context.client.sub_pages_router.refresh()

    advice = t("welcome.advice" if visit().may_change else "welcome.read_only")
    with kit.empty("auto_stories", t("welcome.title"), advice) as actions:
        if visit().may_change:
            button(t("welcome.examples"), load, "primary")
            if ui.context.client.sub_pages_router.current_path != "/library":
                text(t("welcome.own"), "button", "a", href="/library")


def _examples() -> dict[str, bytes]:
    folder = examples()
    return {path.relative_to(folder.parent).as_posix(): path.read_bytes() for path in folder.rglob("*.md")}


async def _upload(contents: dict[str, bytes], *, wait: bool) -> AddResult:
    uploads = [UploadFile(BytesIO(data), filename=name) for name, data in contents.items()]
    result = await visit().change(files.add, files=uploads, wait=wait, encoding=None)
    for failure in result.failed:
        raise DocumentError(f"{failure.source}: {failure.reason}")
    return result
