"""A sheet's cells as Markdown: its titles as text, and its tables with their headers and row numbers."""

from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise

from hbrain.documents import markup
from hbrain.documents.blocks import row_marker
from hbrain.documents.markup import Row

_WIDEST_GAP = 20
"""More empty rows than this always end a table."""
_LONGEST_NOTE = 5
"""Up to this many rows of one cell each, beside a table, are a title or a note."""
_SAMPLE = 30
"""How many rows are looked at to find a header."""


def sheet_markdown(rows: dict[int, Row]) -> str:
    """`rows` holds the literal text of each row, under its number and in order."""
    filled = {number: row for number, row in rows.items() if any(row)}
    tables = [table for numbers in _tables(filled) for table in _side_by_side({n: filled[n] for n in numbers})]
    return markup.joined(block for table in tables for block in _blocks(table, alone=len(tables) == 1))


def _tables(rows: dict[int, Row]) -> list[list[int]]:
    """The row numbers of each table. People leave empty rows both within a table and between two."""
    tables: list[list[int]] = []
    for _, run in groupby(enumerate(rows), lambda pair: pair[1] - pair[0]):
        numbers = [number for _, number in run]
        above = tables[-1] if tables else []
        if above and numbers[0] - above[-1] <= _WIDEST_GAP and not _opens_table(rows, numbers, above):
            above.extend(numbers)
        else:
            tables.append(numbers)
    return tables


def _opens_table(rows: dict[int, Row], numbers: list[int], above: list[int]) -> bool:
    """Whether rows after a gap begin with a header: words only, and unlike the rows before the gap."""
    sample = [rows[number] for number in numbers[:_SAMPLE]]
    first = _header_index(sample)
    header, last = sample[first], rows[above[-1]]
    if len(sample) - first < 2 or len(_filled(header)) < 2 or any(map(markup.is_number, header)):
        return False
    used = {column for number in above[:_SAMPLE] for column in _filled(rows[number])}
    words_under_numbers = any(cell and markup.is_number(over) for cell, over in zip(header, last, strict=False))
    return first > 0 or words_under_numbers or not used.issuperset(_filled(header))


def _side_by_side(rows: dict[int, Row]) -> Iterator[dict[int, Row]]:
    """Past an empty column, several columns that begin on another row are a table of their own."""
    tops: dict[int, int] = {}
    for number, row in rows.items():
        for column in _filled(row):
            tops.setdefault(column, number)
    columns = sorted(tops)
    edges = [0]
    for before, column in pairwise(columns):
        pairs = before - 1 in tops and column + 1 in tops
        if column > before + 1 and pairs and not {tops[before - 1], tops[before]} & {tops[column], tops[column + 1]}:
            edges.append(column)
    for left, right in pairwise([*edges, columns[-1] + 1]):
        yield {number: row[left:right] for number, row in rows.items() if any(row[left:right])}


def _blocks(rows: dict[int, Row], alone: bool) -> Iterator[str]:
    numbers = list(rows)
    first = _header_index([rows[number] for number in numbers[:_SAMPLE]])
    if not alone and len(rows) <= _LONGEST_NOTE and all(len(_filled(row)) == 1 for row in rows.values()):
        first = len(rows)
    for number in numbers[:first]:
        yield markup.paragraph(markup.inline(" ".join(filter(None, rows[number]))))
    if first == len(rows):
        return
    grid = [rows.get(number, ()) for number in range(numbers[first], numbers[-1] + 1)]
    columns = sorted({column for row in grid for column in _filled(row)})
    grid = [[_cell(row[column]) for column in columns if column < len(row)] for row in grid]
    yield row_marker(numbers[first] + markup.header_depth(grid) - 1)
    yield markup.table(grid)


def _header_index(sample: Sequence[Row]) -> int:
    """The first row that spans most of the table. Those above it are titles and notes."""
    columns = sorted({column for row in sample for column in _filled(row)})
    widest = max(len(_filled(row)) for row in sample)
    for index, row in enumerate(sample):
        filled = _filled(row)
        spanned = len(filled) + (row.count(None) if len(filled) > 1 else 0)
        if spanned > widest / 2 or filled == columns[1:]:  # A header's corner may be empty.
            return index
    return 0


def _filled(row: Row) -> list[int]:
    return [column for column, cell in enumerate(row) if cell]


def _cell(text: str | None) -> str | None:
    return text and markup.inline(text)
