"""Put the loose boxes that OCR finds into reading order: columns, lines and tables."""

from bisect import bisect
from collections.abc import Iterator, Sequence
from itertools import groupby
from statistics import mode

from hbrain.documents import markup
from hbrain.documents.layout import Line, lines_from

_TABLE_COLUMNS, _TABLE_ROWS = 3, 3
"""With fewer than these, boxes side by side are only a line with gaps in it."""
_COLUMN_LINES = 5
"""With fewer than these on either side, a page is not set in two columns."""


def arranged(boxes: Sequence[Line], page_width: float) -> Iterator[Line | str]:
    for column in _columns(sorted(boxes, key=lambda box: box.middle), page_width):
        rows = _rows(column)
        wide = [len(row) >= _TABLE_COLUMNS for row in rows]
        # A row with few cells belongs to the table around it.
        tabular = [wide[i] or (any(wide[max(0, i - 2) : i]) and any(wide[i + 1 : i + 3])) for i in range(len(rows))]
        for is_table, group in groupby(zip(tabular, rows, strict=True), lambda pair: pair[0]):
            run = [row for _, row in group]
            if is_table and len(run) >= _TABLE_ROWS:
                yield _table(run)
            else:
                yield from (line for row in run for line in lines_from(row))


def _columns(boxes: list[Line], page_width: float) -> Iterator[list[Line]]:
    """Between the lines that cross the page's centre, the left column and then the right, if it has two."""
    centre = page_width / 2
    pending: list[Line] = []
    for crosses, group in groupby(boxes, lambda box: box.left < centre < box.right):
        band = list(group)
        sides = [[box for box in band if box.right <= centre], [box for box in band if box.left >= centre]]
        full_lines = [sum(box.right - box.left > 0.3 * page_width for box in side) for side in sides]
        if not crosses and min(full_lines) >= _COLUMN_LINES:
            yield from (pending, *sides)
            pending = []
        else:
            pending += band
    yield pending


def _rows(boxes: list[Line]) -> list[list[Line]]:
    rows: list[list[Line]] = []
    for box in boxes:
        if rows and box.middle - rows[-1][-1].middle < 0.4 * min(box.height, rows[-1][-1].height):
            rows[-1].append(box)
        else:
            rows.append([box])
    return [sorted(row, key=lambda box: box.left) for row in rows]


def _table(rows: list[list[Line]]) -> str:
    """The rows of the commonest length show where the columns lie."""
    count = mode(len(row) for row in rows if len(row) >= _TABLE_COLUMNS)
    regular = [row for row in rows if len(row) == count]
    edges = [sum(row[i].right + row[i + 1].left for row in regular) / (2 * len(regular)) for i in range(count - 1)]
    grid = [[""] * count for _ in rows]
    for cells, row in zip(grid, rows, strict=True):
        for box in row:
            cells[bisect(edges, (box.left + box.right) / 2)] += " " + markup.inline(box.text)
    return markup.table(grid)
