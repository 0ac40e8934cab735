"""Write the Markdown of things that other formats hold: literal text, tables, code and figures."""

import re
from collections.abc import Iterable, Sequence
from itertools import zip_longest
from urllib.parse import quote

from hbrain.documents.outline import CAPTION

Row = Sequence[str | None]
"""None stands for a cell that is merged with the one to its left."""

_INLINE_SIGNS = re.compile(r"\\(?=[!-/:-@\[-`{-~])|`|\*(?<![\d\s]\*(?=[\d\s]))|<(?=[A-Za-z/!?])")
_BLOCK_SIGNS = re.compile(r"^(?=#{1,6}(?:\s|$)|>|~~~|[-+=_]+\s*$|[-+]\s+\d)", re.MULTILINE)
_NUMBER = re.compile(r"[-+(]?[$¥€£]?\d[\d,. :/-]*[%)]?")
_IMAGE = re.compile(r"!\[(?P<alt>(?:\\.|[^\]\\])*)\]\((?P<target>\S*)\)")


def inline(text: str) -> str:
    """Text with those signs escaped that would be read as markup, and no others, since people see it in quotes."""
    return _INLINE_SIGNS.sub(r"\\\g<0>", text)


def paragraph(markdown: str) -> str:
    """Inline Markdown whose lines cannot open a heading, a quotation or a fence."""
    lines = (line.strip() for line in markdown.split("\n"))
    return _BLOCK_SIGNS.sub(r"\\", "\n".join(filter(None, lines)))


def heading(markdown: str, level: int) -> str:
    return f"{'#' * min(level, 6)} {' '.join(markdown.split())}" if markdown.strip() else ""


def fenced(code: str, info: str = "") -> str:
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", code))])
    return f"{fence}{info}\n{code.strip(chr(10))}\n{fence}" if code.strip() else ""


def link(words: str, target: str) -> str:
    label = re.sub(r"(?<!\\)[\[\]]", r"\\\g<0>", words)
    address = re.sub(r"[\s()]", lambda sign: quote(sign[0]), target)
    return f"[{label}]({address})"


def image(alt: str, target: str) -> str:
    return "!" + link(" ".join(alt.split()), "" if target.startswith("data:") else target)


def joined(blocks: Iterable[str]) -> str:
    """Blocks as one text. A caption becomes the words of the image above it, and an image with no words goes."""
    kept: list[str] = []
    for block in filter(None, blocks):
        above = _IMAGE.fullmatch(kept[-1]) if kept else None
        if above and CAPTION.match(block) and not CAPTION.match(above["alt"]):
            kept[-1] = image(f"{block} ({above['alt']})" if above["alt"] else block, above["target"])
        else:
            kept.append(block)
    return "\n\n".join(block for block in kept if not (block.startswith("![](") and _IMAGE.fullmatch(block)))


def table(rows: Sequence[Row]) -> str:
    """A table whose first row is its header, or whose first two are, where the first groups the second."""
    if not any(any(row) for row in rows):
        return ""
    header, *body = [_joined_header(*rows[:2]), *rows[2:]] if header_depth(rows) == 2 else rows
    columns = max(map(len, rows))
    lines = [_row([*header, *[""] * (columns - len(header))]), _row(["---"] * columns), *map(_row, body)]
    return "\n".join(lines)


def titled(rows: Sequence[Row]) -> str:
    """A table from a page, where a title may span its first row, and a form may be ruled with merged cells."""
    start = next((index for index, row in enumerate(rows[:-2]) if set(row[1:]) != {None}), max(0, len(rows) - 2))
    titles, rows = [paragraph(row[0] or "") for row in rows[:start]], rows[start:]
    if rows and rows[0] and (rows[0][0] or "").endswith((":", "：")):  # Names and values, with no header.
        rows = [[], *rows]
    if sum(row.count(None) for row in rows) * 2 > sum(map(len, rows)):
        rows = [[cell for cell in row if cell is not None] for row in rows]
    return joined([*titles, table(rows)])


def header_depth(rows: Sequence[Row]) -> int:
    if len(rows) < 3:
        return 1
    grouped = any(above is None and below for above, below in zip(rows[0], rows[1], strict=False))
    return 2 if grouped and not any(is_number(cell) and len(cell or "") != len("2024") for cell in rows[1]) else 1


def is_number(cell: str | None) -> bool:
    return bool(cell and _NUMBER.fullmatch(cell))


def _joined_header(groups: Row, names: Row) -> list[str]:
    header, group, name = [], "", ""
    for above, below in zip_longest(groups, names, fillvalue=""):
        group, name = group if above is None else above, name if below is None else below
        header.append(" ".join(dict.fromkeys(filter(None, [group, name]))))
    return header


def _row(cells: Row) -> str:
    return "| " + " | ".join(" ".join((cell or "").split()).replace("|", "\\|") for cell in cells) + " |"
