"""Texts that come as records: lines of JSON, or mappings from Python."""

import json
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from datetime import date

from hbrain.documents.dates import iso_date
from hbrain.documents.text import clean, decode
from hbrain.errors import DocumentError


@dataclass(frozen=True)
class Record:
    text: str
    """Markdown, for `convert_text`."""
    id: str | None = None
    title: str = ""
    date: str = ""
    """YYYY-MM-DD, or empty."""


@dataclass(frozen=True)
class BadRecord:
    line: int
    reason: str


def records(data: bytes, encoding: str | None = None) -> Iterator[Record | BadRecord]:
    """Each line of a JSONL file. A bad line does not cost the others."""
    text = decode(data, encoding)
    if not text.strip():
        raise DocumentError("it holds no records: it is empty or only spaces")
    if re.match(r"\s*\[\s*\{", text):
        raise DocumentError("it is one JSON array, and JSONL has one object a line; `jq -c '.[]'` converts it")
    # Not splitlines(), which also cuts at characters that a JSON string may hold.
    for number, line in enumerate(text.replace("\r\n", "\n").replace("\r", "\n").split("\n"), 1):
        if line := line.strip().lstrip("\ufeff"):
            try:
                yield record_from(_parsed(line))
            except DocumentError as error:
                yield BadRecord(number, str(error))


def record_from(mapping: object) -> Record:
    """The record with the fields `text`, and optionally `id` (or `_id`), `title` and `date`. Null means absent."""
    if not isinstance(mapping, Mapping):
        raise DocumentError(f'a record must be an object with a "text" field, not {type(mapping).__name__}')
    text, title, written = mapping.get("text"), _field(mapping, "title"), _field(mapping, "date")
    if text is None:
        raise DocumentError(f'the record has no "text"; its fields are {list(mapping)!r:.100}')
    if not isinstance(text, str):
        raise DocumentError(f'"text" must be a string, not {type(text).__name__}')
    if not text.strip() and not title:
        raise DocumentError('"text" is empty or only spaces')
    if written and not iso_date(written):
        raise DocumentError(f'"date" must be written year first, such as 2024-06-30, not {written!r:.40}')
    identifier = _field(mapping, "id") or _field(mapping, "_id") or None
    return Record(text if text.strip() else title, identifier, " ".join(title.split()), iso_date(written))


def _parsed(line: str) -> object:
    try:
        return json.loads(line, strict=False)
    except json.JSONDecodeError as error:
        raise DocumentError(f"not valid JSON at column {error.colno}: {error.msg}") from None
    except (ValueError, RecursionError):
        raise DocumentError("its JSON is nested too deeply or holds too long a number") from None


def _field(mapping: Mapping[str, object], name: str) -> str:
    value = mapping.get(name)
    if value is None:
        return ""
    if isinstance(value, bool) or not isinstance(value, str | int | float | date):
        raise DocumentError(f'"{name}" must be a string or a number, not {type(value).__name__}')
    # Data frames write the id 7 as 7.0, and a missing value as NaN.
    written = str(value)
    return written.removesuffix(".0").replace("nan", "") if isinstance(value, float) else clean(written).strip()
