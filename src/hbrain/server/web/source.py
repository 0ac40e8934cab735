"""Citations, and a document's text with the cited words highlighted.

The Markdown is never rendered. It is cut into blocks, and each block's words are shown as plain text.
"""

import re
from bisect import bisect_right
from collections.abc import Sequence
from pathlib import PurePath
from typing import NamedTuple
from urllib.parse import urlencode

from nicegui import ui

from hbrain.domain.results import Citation, Conflict
from hbrain.language.sentences import plain
from hbrain.memory import Memory
from hbrain.server.web.kit import Loaded, box, button, dialog, guarded, icon, text
from hbrain.server.web.visit import t, visit

_BLOCK = re.compile(
    r"(?P<front>\A---\n(?:.*\n){0,40}?---$)"
    r"|^(?:```|~~~).*\n(?P<code>(?:.*\n)*?)(?:```|~~~).*"
    r"|^(?P<level>#{1,6}) +(?P<title>.+)"
    r"|^(?P<rule>[-|:*_= ]{3,})$"
    r"|^\|(?P<cells>.+)\|$"
    r"|^ *[-*+] +(?:\[[ xX]\] +)?(?P<point>.+(?:\n +[^\s*+-].*)*)"
    r"|^(?P<prose>.+(?:(?<![.:。：；])\n(?![#|`~*+-]|\d+[.)]).+)*)",
    re.MULTILINE,
)
_CELL = re.compile(r"(?:\\\||[^|])+")
_BEFORE, _AT_ONCE = 30, 120


class Block(NamedTuple):
    kind: str
    start: int
    end: int
    level: int


class Source(NamedTuple):
    markdown: str
    blocks: list[Block]

    @classmethod
    def of(cls, memory: Memory, id: str) -> "Source":
        markdown = memory.text(id)
        found = ((match, match.lastgroup or "") for match in _BLOCK.finditer(markdown))
        return cls(
            markdown,
            [Block(kind, *m.span(kind), len(m["level"] or "")) for m, kind in found if kind not in ("front", "rule")],
        )


def document_url(id: str) -> str:
    return f"/document?{urlencode({'id': id})}"


def original_url(id: str) -> str:
    return f"/original?{urlencode({'id': id, 'space': visit().space})}"


def title_of(id: str, title: str) -> str:
    return title or PurePath(id).name


def excerpt(markdown: str, longest: int = 400) -> str:
    rows = [line for line in markdown[: 4 * longest].splitlines() if line.strip("|-: ")]
    rows = [row.strip("| ").replace("|", "·") + ";" if row.startswith("|") else row for row in rows]
    return clipped(plain("\n".join(rows)), longest)


def clipped(words: str, longest: int) -> str:
    return words if len(words) <= longest else f"{words[:longest].rstrip()}…"


def place_of(citation: Citation) -> str:
    unit, number = ("row", citation.row) if citation.row else ("slide" if citation.slide else "page", citation.page)
    return " · ".join(filter(None, (citation.section, t(f"source.{unit}", number=number) if number else "")))


def reference(citation: Citation) -> None:
    """A line that names a citation's place, and opens it."""
    with box("reference", "button", type="button").on("click", guarded(lambda: open_source(citation)), []):
        icon("description")
        text(title_of(citation.document, citation.title), "name", "span")
        text(place_of(citation), "place", "span")


def quoted(citation: Citation, classes: str = "", caption: str = "") -> None:
    with box(f"quoted {classes}"):
        if caption:
            text(caption, "eyebrow")
        text(excerpt(citation.quote), tag="p")
        reference(citation)


def sides(conflict: Conflict) -> None:
    with box("pair"):
        quoted(conflict.a, "side", conflict.a_date or t("undated"))
        quoted(conflict.b, "side", conflict.b_date or t("undated"))


def open_source(citation: Citation) -> None:
    id = citation.document

    def show_text() -> None:
        with body.clear():
            Loaded(lambda memory: Source.of(memory, id), lambda source: reader(source, citation))

    def show_pdf() -> None:
        with body.clear():
            box("pdf", "iframe", src=f"{original_url(id)}#page={citation.page}", title=t("source.original"))

    with dialog(title_of(id, citation.title), "drawer", "position=right full-height") as popup:
        with box("line spread"):
            text(place_of(citation), "muted small")
            with box("line"):
                if citation.page and id.lower().endswith(".pdf"):
                    button(t("source.text"), show_text, "quiet", "subject")
                    button(t("source.pdf", number=citation.page), show_pdf, "quiet", "picture_as_pdf")
                text(t("source.open"), "button quiet", "a", href=document_url(id)).on("click", popup.close, [])
        body = box("sheet-body", tabindex=0)
    show_text()


def reader(source: Source, cited: Citation | None = None) -> None:
    """A long document is shown in part, around the cited words, and grows at either end."""
    at = bisect_right(source.blocks, cited.start, key=lambda block: block.end) if cited else 0
    marked = range(cited.start, cited.end) if cited else range(0)
    holder = box("reader", "article")

    def show(first: int, last: int) -> None:
        with holder.clear():
            if first > 0:
                button(t("source.earlier"), lambda: show(max(0, first - _AT_ONCE), last), "quiet", "expand_less")
            _blocks(source.markdown, source.blocks[first:last], marked)
            if last < len(source.blocks):
                button(t("source.later"), lambda: show(first, last + _AT_ONCE), "quiet", "expand_more")

    show(max(0, at - _BEFORE), at + _AT_ONCE)
    if cited:
        mark = f"getHtmlElement({holder.id})?.querySelector('mark')"
        ui.run_javascript(f"requestAnimationFrame(() => {mark}?.scrollIntoView({{block: 'center'}}))")


def _blocks(markdown: str, blocks: Sequence[Block], marked: range) -> None:
    table = None
    for kind, start, end, level in blocks:
        if kind == "cells":
            if table is None:
                with box("table"):
                    table = box(tag="table")
            with table, box(tag="tr"):
                for cell in _CELL.finditer(markdown, start, end):
                    _words(markdown, *cell.span(), marked, "td")
        else:
            table = None
            tag = {"title": f"h{min(level + 1, 4)}", "code": "pre"}.get(kind, "p")
            _words(markdown, start, end, marked, tag).classes(kind)


def _words(markdown: str, start: int, end: int, marked: range, tag: str) -> ui.element:
    shown = str if tag == "pre" else _spaced
    first, last = max(start, marked.start), min(end, marked.stop)
    if first >= last:
        return text(shown(markdown[start:end]), tag=tag)
    with box(tag=tag) as element:
        text(shown(markdown[start:first]), tag="span")
        text(shown(markdown[first:last]), tag="mark")
        text(shown(markdown[last:end]), tag="span")
    return element


def _spaced(markdown: str) -> str:
    """Plain text that keeps the space at its ends, which parts it from a highlight."""
    return f"{' ' * markdown[:1].isspace()}{plain(markdown)}{' ' * markdown[-1:].isspace()}"
