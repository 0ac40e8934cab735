"""XLSX, with each value much as the sheet shows it."""

import io
import re
import zipfile
from datetime import datetime, time
from decimal import Decimal
from typing import Any

import openpyxl
from openpyxl.utils.cell import coordinate_to_tuple

from hbrain.documents import markup
from hbrain.documents.archive import open_archive
from hbrain.documents.options import Options
from hbrain.documents.sheets import sheet_markdown
from hbrain.documents.text import assemble
from hbrain.documents.watchdog import made_progress
from hbrain.domain.source import Converted

_MERGED = re.compile(rb"mergeCell ref=[\"']([A-Z]+\d+):([A-Z]+\d+)")
_CURRENCY = re.compile(r"\[\$(?P<named>[^-\]]*)[^\]]*\]|(?P<sign>[$¥￥€£])")
_UNIT = re.compile(r'[0#]\\? ?"([^"]+)"$')
_ROWS_A_STEP = 10_000


def read(data: bytes, options: Options) -> Converted:
    archive = open_archive(data, options)
    book = openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True, keep_links=False)
    blocks, warnings = [], []
    for sheet in book.worksheets:
        if sheet.sheet_state != "visible":
            warnings.append(f"the hidden sheet {sheet.title!r} was left out")
        elif markdown := sheet_markdown(dict(_rows(sheet, archive))):
            blocks += [markup.heading(markup.inline(sheet.title), 2), markdown]
    return assemble(markup.joined(blocks), warnings=warnings)


def _rows(sheet: Any, archive: zipfile.ZipFile) -> dict[int, list[str | None]]:
    sheet.reset_dimensions()  # Programs that write XLSX often state a wrong size.
    rows: dict[int, list[str | None]] = {}
    for number, cells in enumerate(sheet.iter_rows(), 1):
        if cells:
            rows[number] = [_shown(cell) for cell in cells]
        if number % _ROWS_A_STEP == 0:
            made_progress()
    # The streaming reader does not tell which cells are merged.
    for corners in _MERGED.findall(archive.read(sheet._worksheet_path)):
        (top, left), (bottom, right) = (coordinate_to_tuple(corner.decode()) for corner in corners)
        value = "".join(filter(None, rows.get(top, [])[left - 1 : left]))
        for number in range(top, bottom + 1):
            row = rows.get(number, [])
            if value and any(row):  # Each row repeats what it shares with those above, so that it stands alone.
                row += [""] * (right - len(row))
                row[left - 1 : right] = [value, *[None] * (right - left)]
    return rows


def _shown(cell: Any) -> str:
    match value := cell.value:
        case None:
            return ""
        case bool():
            return str(value).upper()
        case int() | float():
            return _number(value, cell.number_format.split(";")[0])
        case datetime():
            return value.isoformat(" ", "seconds").removesuffix(" 00:00:00")
        case time():
            return value.isoformat("seconds").removesuffix(":00")
        case _:
            return str(value).strip()


def _number(value: float, style: str) -> str:
    """A number with the percent sign, currency, unit or leading zeros of its format. It is never rounded for show."""
    exact = Decimal(value if isinstance(value, int) else f"{value:.15g}")
    if style == "General":
        return f"{exact:f}"
    if re.search(r"[0#] ?%", style):
        return f"{(exact * 100).normalize():f}%"
    if not style.strip("0") and value == int(value):
        return f"{int(value):0{len(style)}}"
    # Commas and "!" after the digits scale the number, which the unit would then misname.
    unit = None if re.search(r'[0#],+(?![0#])|!|"\."|\\\.', style) else _UNIT.search(style)
    currency = None if unit else _CURRENCY.search(style)
    return f"{(currency['named'] or currency['sign'] or '') if currency else ''}{exact:f}{unit[1] if unit else ''}"
