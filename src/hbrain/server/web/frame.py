"""What surrounds every page: navigation, language and theme, and the sign-in."""

import json
from collections.abc import Callable
from functools import partial
from pathlib import Path
from urllib.parse import quote, urlsplit

from fastapi import Request
from nicegui import ui

from hbrain.server.web import ask, document, library, review, rules
from hbrain.server.web import map as map_page
from hbrain.server.web.kit import box, button, icon, notice, text
from hbrain.server.web.visit import Visit, t, visit

PAGES: dict[str, Callable[..., None]] = {
    "/": ask.page,
    "/library": library.page,
    "/document": document.page,
    "/map": map_page.page,
    "/review": review.page,
    "/review/{tab}": review.page,
    "/rules": rules.page,
    "/rules/{tab}": rules.page,
}
_SECTIONS = {"ask": "chat_bubble", "library": "library_books", "map": "hub", "review": "task_alt", "rules": "balance"}
_STYLE = Path(__file__).with_name("style.css").read_text("utf-8")


def build(request: Request, visitor: Visit) -> None:
    ui.context.client.storage["visit"] = visitor
    ui.add_css(_STYLE)
    ui.add_head_html(f"<script>document.documentElement.lang = '{t('tag')}'</script>")
    ui.dark_mode({"dark": True, "light": False}.get(request.cookies.get("hbrain_theme", "")))
    if visitor.caller is None:
        _sign_in(refused="refused" in request.query_params)
        return
    text(t("skip"), "button skip", "a", href="#content")
    with box("sidebar", "header"):
        _brand()
        _navigation()
        with box("tools"):
            _spaces()
            _preferences()
    with box("content", "div", id="content", tabindex=-1):
        ui.sub_pages(PAGES)


def _brand() -> None:
    with box("brand"):
        icon("neurology")
        text("hbrain", tag="span")


def _navigation() -> None:
    def mark(path: str) -> None:
        section = urlsplit(path).path.split("/")[1]
        current = {"": "ask", "document": "library"}.get(section, section)
        for name, link in links.items():
            link.props["aria-current"] = "page" if name == current else None

    links = {}
    with box("navigation", "nav", aria_label=t("navigation")):
        for name, symbol in _SECTIONS.items():
            with box(tag="a", href="/" if name == "ask" else f"/{name}") as links[name]:
                icon(symbol)
                text(t(f"{name}.name"), tag="span")
    router = ui.context.client.sub_pages_router
    router.on_path_changed(mark)
    mark(router.current_path)


def _spaces() -> None:
    if len(visit().spaces) > 1:
        select = ui.select(list(visit().spaces), label=t("space"), value=visit().space).props("outlined dense")
        select.on_value_change(lambda event: _prefer("space", json.dumps(quote(event.value))))


def _preferences() -> None:
    other = "en" if visit().language == "zh" else "zh"
    with box("line nowrap"):
        button(t("other_language"), partial(_prefer, "language", f"'{other}'"), "quiet", "translate")
        button(t("theme"), partial(_prefer, "theme", "Quasar.Dark.isActive ? 'light' : 'dark'"), "bare", "contrast")
        if visit().signed_in:
            form = box(tag="form", method="post", action="/sign-out")
            with form, box("button bare", "button", title=t("sign_out"), aria_label=t("sign_out")):
                icon("logout")


def _prefer(name: str, expression: str) -> None:
    """Preferences stay in the browser. The server keeps nothing on its visitors."""
    cookie = f"`hbrain_{name}=${{{expression}}}; path=/; max-age=31536000; samesite=lax`"
    ui.run_javascript(f"document.cookie = {cookie}; location.reload()")


def _sign_in(*, refused: bool) -> None:
    """A plain form, so that the token goes into a cookie which no script can read."""
    with box("gate"):
        _brand()
        with box("card stack", "form", method="post", action="/sign-in"):
            text(t("sign_in.title"), tag="h1")
            text(t("sign_in.advice"), "muted", "p")
            if refused:
                notice(t("sign_in.refused"), "error", "bad")
            token = ui.input(t("sign_in.token"), password=True)
            token.props("outlined autofocus required name=token autocomplete=current-password")
            text(t("sign_in.title"), "button primary", "button")
        _preferences()
