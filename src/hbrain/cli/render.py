"""The pieces that commands lay their results out with. Any of them, like a plain string, is safe for any text."""

import re
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path, PurePath
from typing import TYPE_CHECKING

from rich.console import Group, RenderableType
from rich.table import Column, Table
from rich.text import Text

from hbrain.cli.prose import Prose

if TYPE_CHECKING:
    from hbrain.domain.results import Citation, Conflict

Cell = RenderableType | int | float | None

_BROKEN_WORD = re.compile(r" [!-~]{0,20}$")


def styled(*parts: str | Text | tuple[str, str]) -> Text:
    """One run of text, from plain strings and `(text, style)` pairs."""
    return Prose.assemble(*parts)


def dim(text: str) -> Text:
    return Prose(text, "dim")


def heading(text: str) -> Text:
    """A title with a blank line above it."""
    return Prose(f"\n{text}", "bold")


def count(number: int, noun: str, plural: str = "") -> str:
    return f"{number:,} {noun if number == 1 else plural or f'{noun}s'}"


def excerpt(text: str, limit: int | None = None) -> str:
    """Text on one line, cut to about `limit` characters."""
    line = " ".join(text.split())
    if limit is None or len(line) <= limit:
        return line
    return f"{_BROKEN_WORD.sub('', line[: limit + 1])[:limit]}…"


def short(id: str) -> str:
    """A file's id as a path from the current folder, if it lies there. Commands take either."""
    try:
        return str(PurePath(id).relative_to(Path.cwd()))
    except (ValueError, OSError):
        return id


def table(headers: Sequence[str], rows: Iterable[Sequence[Cell]], *, decimals: int = 2) -> Table:
    """Columns under their headers. Numbers align right."""
    body = list(rows)
    numeric = [any(isinstance(row[at], int | float) for row in body) for at in range(len(headers))]
    columns = [
        Column(header, justify="right" if is_number else "left", no_wrap=is_number, overflow="fold")
        for header, is_number in zip(headers, numeric, strict=True)
    ]
    laid = Table(*columns, box=None, pad_edge=False, header_style="bold", show_header=any(headers))
    for row in body:
        laid.add_row(*(_cell(value, decimals) for value in row))
    return laid


def fields(values: Mapping[str, Cell]) -> Table:
    """Names beside their values. Empty values are left out."""
    return table(("", ""), [(dim(name), _cell(value)) for name, value in values.items() if value not in (None, "")])


def item(label: str, *pieces: RenderableType) -> Table:
    """Pieces that hang beside a label, such as `[1]` or `-`. A label of spaces indents them."""
    grid = Table.grid(Column(width=Text(label).cell_len + 1, style="cyan"), Column(overflow="fold"))
    grid.add_row(label, Group(*pieces))
    return grid


def source(citation: "Citation", date: str = "") -> Text:
    """Where a quote stands: `Title › Section · page 2 · file`."""
    name = PurePath(citation.document).name if PurePath(citation.document).is_absolute() else citation.document
    title = excerpt(citation.title or name)
    details = [citation.place, date, name if name != title else ""]
    return styled(
        (title, "bold"),
        f" › {excerpt(citation.section)}" if citation.section else "",
        ("".join(f" · {detail}" for detail in details if detail), "dim"),
    )


def cited(citation: "Citation", label: str = "-", *notes: RenderableType, limit: int | None = None) -> Table:
    """A quote above its source and any notes."""
    return item(label, excerpt(citation.quote, limit), source(citation), *notes)


def conflict(found: "Conflict") -> Table:
    """Both sides of a disagreement, each with its date."""
    sides = ((found.a, found.a_date), (found.b, found.b_date))
    return item(
        "!",
        styled((found.reason, "yellow"), (f" · {found.key}", "dim")),
        *(item("-", excerpt(side.quote), source(side, date)) for side, date in sides),
    )


def _cell(value: Cell, decimals: int = 2) -> RenderableType:
    if isinstance(value, int | float):
        return f"{value:,}" if isinstance(value, int) else f"{value:,.{decimals}f}"
    return "" if value is None else value
