"""The pieces that every page is made of. Each puts its words into a text node, so none can become markup."""

from collections.abc import Awaitable, Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from inspect import isawaitable
from typing import Any, Generic, TypeVar

from nicegui import background_tasks, ui
from nicegui.elements.mixins.text_element import TextElement
from nicegui.elements.upload_files import FileUpload

from hbrain.server.operation import Operation
from hbrain.server.problems import explained
from hbrain.server.served import ServedMemory
from hbrain.server.web.visit import t, visit

T = TypeVar("T")


def box(classes: str = "", tag: str = "div", **attributes: object) -> ui.element:
    return _dressed(ui.element(tag), classes, attributes)


def text(words: str, classes: str = "", tag: str = "div", **attributes: object) -> TextElement:
    element = TextElement(tag=tag, text=words)
    _dressed(element, classes, attributes)
    return element


def _dressed(element: ui.element, classes: str, attributes: Mapping[str, object]) -> ui.element:
    element.props.update({name.replace("_", "-"): value for name, value in attributes.items()})
    return element.classes(classes)


def icon(name: str, classes: str = "") -> None:
    text(name, f"icon material-symbols-rounded {classes}", "span", aria_hidden="true")


def badge(words: str, tone: str = "") -> None:
    text(words, f"badge {tone}", "span")


def button(label: str, action: Callable[[], object], style: str = "", symbol: str = "") -> ui.element:
    """With the style `bare`, only the symbol is shown, and the label is for tooltips and screen readers."""
    named = {"title": label, "aria_label": label} if "bare" in style else {}
    with box(f"button {style}", "button", type="button", **named).on("click", guarded(action), []) as element:
        if symbol:
            icon(symbol)
        if not named:
            text(label, tag="span")
    return element


def field(label: str, on_enter: Callable[[], object] | None = None, symbol: str = "", value: str = "") -> ui.input:
    element = ui.input(placeholder=label, value=value).props("outlined dense autocomplete=off")
    element.props["aria-label"] = label
    if symbol:
        with element.add_slot("prepend"):
            icon(symbol)
    if on_enter:  # with an input method, Enter also picks a candidate
        element.on("keydown.enter", guarded(on_enter), js_handler="e => e.isComposing || e.keyCode == 229 || emit()")
    return element


def area(label: str, value: str = "") -> ui.textarea:
    element = ui.textarea(placeholder=label, value=value).props("outlined autogrow")
    element.props["aria-label"] = label
    return element


def guarded(action: Callable[[], object]) -> Callable[[], Awaitable[None]]:
    """A handler that shows its failure as a message, and that may remove the element which it was called from."""
    client = ui.context.client

    async def handle() -> None:
        with client:
            try:
                if isawaitable(result := action()):
                    await result
            except Exception as error:  # noqa: BLE001 - the edge of a request
                tell(_explained(error), "error")

    return handle


def focus(element: ui.element) -> None:
    """For when the control that had the keyboard's focus has just gone."""
    ui.run_javascript(f"requestAnimationFrame(() => getHtmlElement({element.id})?.focus({{preventScroll: true}}))")


def tell(message: str, symbol: str = "check_circle") -> None:
    ui.notify(message, icon=f"sym_r_{symbol}", classes="toast", position="bottom")


def _explained(error: Exception) -> str:
    return explained(error)[1].error.message


class Loaded(ui.element, Generic[T]):
    """A part of a page that is fetched from the memory, off the event loop, with its loading and error states."""

    def __init__(self, fetch: Callable[[ServedMemory], T], show: Callable[[T], object], classes: str = "stack") -> None:
        super().__init__("div")
        self._fetch, self._show, self._turn = fetch, show, 0
        with self.classes(classes).props("aria-busy=true"), box("skeleton", role="status", aria_label=t("loading")):
            box(), box(), box()
        background_tasks.create(self.reload(), context=self.client)

    async def reload(self) -> None:
        """What is shown stays until its replacement has come. Of two loads at once, the later one counts."""
        turn = self._turn = self._turn + 1
        outcome: T | Exception
        try:
            outcome = await visit().read(self._fetch)
        except Exception as error:  # noqa: BLE001 - the edge of a request
            outcome = error
        if turn != self._turn or self.is_deleted:
            return
        with self.clear().props(remove="aria-busy"):
            if isinstance(outcome, Exception):
                with empty("error", t("failed_to_load"), _explained(outcome)):
                    button(t("try_again"), self.reload)
            else:
                self._show(outcome)

    def after(self, operation: Operation[Any], **arguments: object) -> Callable[[], Awaitable[None]]:
        """A handler that makes a change and then loads this again."""

        async def handle() -> None:
            await visit().change(operation, **arguments)
            await self.reload()

        return handle


def listing(items: Sequence[T], show: Callable[[T], object], classes: str = "stack", step: int = 20) -> None:
    """A long list comes a step at a time."""
    holder, footer = box(classes), box("centre")

    def extend(start: int) -> None:
        with holder:
            for item in items[start : start + step]:
                show(item)
        with footer.clear():
            if (left := len(items) - start - step) > 0:
                button(t("show_more", count=f"{left:,}"), lambda: extend(start + step), "quiet")

    extend(0)


def heading(page: str) -> None:
    ui.page_title(f"{t(f'{page}.name')} · hbrain")
    with box("heading", "header"):
        text(t(f"{page}.name"), tag="h1")
        text(t(f"{page}.purpose"), "muted", "p")


def tabs(page: str, names: Sequence[str], current: str) -> None:
    with box("tabs", "nav", aria_label=t(f"{page}.name")):
        for name in names:
            href = f"/{page}" if name == names[0] else f"/{page}/{name}"
            text(t(f"{page}.tabs.{name}"), tag="a", href=href, aria_current="page" if name == current else None)


def empty(symbol: str, title: str, advice: str) -> ui.element:
    """Returns the place for the buttons that say what to do next."""
    with box("empty"):
        icon(symbol)
        text(title, tag="h2")
        text(advice, "muted", "p")
        return box("line")


def notice(words: str, symbol: str = "info", tone: str = "") -> None:
    with box(f"notice {tone}", role="note"):
        icon(symbol)
        text(words)


@contextmanager
def dialog(title: str, classes: str = "", props: str = "") -> Iterator[ui.dialog]:
    """It is open at once, and gone when it closes."""
    with ui.dialog(value=True).props(props) as popup, box(f"sheet {classes}"):
        popup.props["aria-label"] = title
        popup.on("hide", popup.delete, [])
        with box("line spread sheet-title"):
            text(title, tag="h2")
            button(t("close"), popup.close, "bare", "close")
        yield popup


def confirm(popup: ui.dialog, label: str, action: Callable[[], Awaitable[object]], style: str = "primary") -> None:
    """A dialog's last row. If the action fails, the dialog stays, with what was typed."""

    async def go() -> None:
        await action()
        popup.close()

    with box("line end"):
        button(t("cancel"), popup.close, "quiet")
        button(label, go, style)


def drop_zone(title: str, hint: str, take: Callable[[bytes, str], Awaitable[object]], *, multiple: bool) -> None:
    """The uploader lies unseen over the zone, and takes the files that are dropped on it."""

    async def receive(file: FileUpload) -> None:
        await take(await file.read(), file.name)

    largest = visit().largest_upload
    with box("drop"):
        icon("upload_file")
        with box():
            text(title, "strong")
            text(hint, "muted small")
        upload = ui.upload(multiple=multiple, auto_upload=True, max_file_size=largest)
        upload.on_upload(lambda event: guarded(lambda: receive(event.file))())
        upload.on_rejected(lambda: tell(t("too_large", megabytes=f"{largest / 2**20:,.0f}"), "error"))
        upload.on("failed", lambda: tell(t("upload_failed"), "error"), [])
        upload.on("finish", upload.reset, [])
        # A browser opens its file chooser only within the click itself.
        pick = f"() => runMethod({upload.id}, 'pickFiles', [])"
        text(t("choose_files" if multiple else "choose_file"), "button", "button").on("click", js_handler=pick)
