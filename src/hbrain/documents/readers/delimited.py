"""CSV and TSV."""

import csv
import io
import re
from collections import Counter
from itertools import islice

from hbrain.documents.options import Options
from hbrain.documents.sheets import sheet_markdown
from hbrain.documents.text import assemble, clean, decode
from hbrain.domain.source import Converted

_DELIMITERS = "\t;,|"
_EXCEL_HINT = re.compile(r'"?sep=(.)"?\n')
_SAMPLE_ROWS, _SAMPLE_CHARACTERS = 100, 100_000


def read(data: bytes, options: Options) -> Converted:
    text = clean(decode(data, options.encoding))
    csv.field_size_limit(max(csv.field_size_limit(), len(text)))
    hint = _EXCEL_HINT.match(text)
    text = text[hint.end() if hint else 0 :]
    delimiter = hint[1] if hint else max(_DELIMITERS, key=lambda candidate: _fit(text, candidate))
    if not hint and not _fit(text, delimiter)[0]:
        delimiter = "\t"  # One column, whose commas are text.
    rows = ([cell.strip() for cell in row] for row in _rows(text, delimiter))
    return assemble(sheet_markdown(dict(enumerate(rows, 1))))


def _fit(text: str, delimiter: str) -> tuple[int, int]:
    """How many rows the delimiter cuts into the same number of columns, and that number.

    csv.Sniffer gives up on the title rows and ragged rows that exports often have.
    """
    rows = islice(filter(None, _rows(text[:_SAMPLE_CHARACTERS], delimiter)), _SAMPLE_ROWS)
    counts = Counter(len(row) for row in rows)
    agreeing, columns = max(((rows, columns) for columns, rows in counts.items() if columns > 1), default=(0, 1))
    return (agreeing if agreeing * 4 >= counts[1] else 0), columns


def _rows(text: str, delimiter: str) -> list[list[str]]:
    try:
        return list(csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True, strict=True))
    except csv.Error:  # A stray quotation mark must not swallow the lines after it.
        lines = (csv.reader([line], delimiter=delimiter, skipinitialspace=True) for line in text.split("\n"))
        return [next(line, []) for line in lines]
