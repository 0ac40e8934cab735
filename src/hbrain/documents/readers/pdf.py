"""PDF. liteparse gives the reading order, the tables and the headings that it sees; `layout` does the rest."""

import re
from collections.abc import Iterator, Sequence
from typing import Any

import liteparse

from hbrain.documents import markup, ocr
from hbrain.documents.archive import PASSWORD
from hbrain.documents.layout import Line, Page, lines_from, pages_markdown
from hbrain.documents.options import Options
from hbrain.documents.text import assemble_pages
from hbrain.documents.watchdog import made_progress
from hbrain.domain.source import Converted
from hbrain.errors import DocumentError
from hbrain.language.script import HAN

_WRAP_IN_CHINESE = re.compile(f"(?<=[{HAN}]) (?=[{HAN}])")
_PAGES_A_STEP = 200
_STAMP = 100
"""A page that is mostly a picture, with fewer characters than this, is a scan with a stamp or a number on it."""


def read(data: bytes, options: Options) -> Converted:
    if b"%PDF-" not in data[:1024]:  # liteparse would hand anything else to other programs, through a temporary file
        raise DocumentError("it is corrupt, or not a PDF")
    count = _parse(data, 1, 1).total_pages
    options.check_pages(count)
    pages = [Page(1, [])] * count
    scans, damaged = [], []
    for first in range(1, count + 1, _PAGES_A_STEP):
        last = min(count, first + _PAGES_A_STEP - 1)
        result = _parse(data, first, last, extract_blocks=True, include_complexity=True, output_format="markdown")
        damaged += [error.page_num for error in result.page_errors]
        for page in result.pages:
            pages[page.page_num - 1] = Page(page.height, list(_parts(page)))
            scans += [page.page_num] if _is_scan(page) else []
    warnings = [f"{_numbered(damaged)} could not be read: the file is damaged there"] if damaged else []
    if scans and ocr.available():
        for number in scans:
            picture = _parse(data, number, number, extract_screenshots=True, dpi=200).screenshots[0]
            scan = ocr.recognise(ocr.open_picture(picture.image_bytes))
            pages[number - 1] = scan if scan.parts else pages[number - 1]
    elif scans:
        if not any(page.parts for number, page in enumerate(pages, 1) if number not in scans):
            raise DocumentError(f"the PDF has no text, only scanned pages; {ocr.INSTALL}")
        warnings.append(f"scanned {_numbered(scans)} could not be read; {ocr.INSTALL}")
    markdown = pages_markdown(pages)
    if not any(markdown):
        raise DocumentError(f"the PDF has no text: {warnings[0] if warnings else 'its pages are blank or pictures'}")
    return assemble_pages(markdown, warnings)


def _parse(data: bytes, first: int, last: int, **settings: Any) -> liteparse.ParseResult:
    made_progress()
    parser = liteparse.LiteParse(
        target_pages=f"{first}-{last}",
        max_pages=last,
        ocr_enabled=False,
        keep_headers_footers=True,
        continue_on_page_error=True,
        extract_links=False,
        quiet=True,
        **settings,
    )
    try:
        return parser.parse(data)
    except liteparse.ParseError as error:
        raise DocumentError(PASSWORD if "password" in str(error).lower() else f"it is corrupt ({error})") from None


def _is_scan(page: liteparse.ParsedPage) -> bool:
    signs, characters = page.complexity, len("".join(page.text.split()))
    if signs is None:
        return not characters
    if not characters:  # Some printers draw their letters as outlines.
        return bool(signs.full_page_image or signs.image_block_count or signs.uncovered_vector_area)
    return signs.is_garbled or (characters < _STAMP and (signs.full_page_image or signs.image_coverage > 0.5))


def _parts(page: liteparse.ParsedPage) -> Iterator[Line | str]:
    blocks = page.blocks or []
    placed = {index for block in blocks for index in block.text_item_indices}
    for block in blocks:
        if block.kind == "table":
            rows = filter(None, [block.header, *(block.rows or [])])
            yield markup.table([row for cells in rows for row in _rows(page, cells)])
            placed.update(_within(page, block.bbox))
        elif block.kind == "figure":
            yield markup.image("", f"#page={page.page_num}")
        elif block.kind == "code":
            yield markup.fenced("\n".join(block.lines or []))
        else:
            yield from _lines(page, block.text_item_indices, (block.level or 1) if block.kind == "heading" else 0)
    yield from _lines(page, [index for index in range(len(page.text_items)) if index not in placed])


def _rows(page: liteparse.ParsedPage, cells: Sequence[liteparse.LayoutCell]) -> list[list[str]]:
    """A row of a table, or the several rows that it is: with no rule between them, rows come as one."""
    if any(re.fullmatch(r"[-\d.,%]+(?: [-\d.,%]+)+", cell.text) for cell in cells):
        columns = [[line.text for line in _lines(page, _within(page, cell.bbox))] for cell in cells]
        if len(counts := {len(column) for column in columns}) == 1 and counts.pop() > 1:
            return [[markup.inline(text) for text in row] for row in zip(*columns, strict=True)]
    return [[markup.inline(_WRAP_IN_CHINESE.sub("", cell.text)) for cell in cells]]


def _within(page: liteparse.ParsedPage, box: liteparse.AnnotationRect | None) -> list[int]:
    return [
        index
        for index, item in enumerate(page.text_items)
        if box
        and 0 <= item.x + item.width / 2 - box.x <= box.width
        and 0 <= item.y + item.height / 2 - box.y <= box.height
    ]


def _lines(page: liteparse.ParsedPage, indices: Sequence[int], level: int = 0) -> list[Line]:
    items = (page.text_items[index] for index in indices)
    return lines_from(Line(item.text, item.x, item.y, item.x + item.width, item.height, level) for item in items)


def _numbered(pages: Sequence[int]) -> str:
    """For example "page 3" or "pages 1-4, 9"."""
    starts = [page for page in pages if page - 1 not in pages]
    ends = [page for page in pages if page + 1 not in pages]
    runs = (f"{start}-{end}" if start < end else str(start) for start, end in zip(starts, ends, strict=True))
    return f"{'pages' if len(pages) > 1 else 'page'} {', '.join(runs)}"
