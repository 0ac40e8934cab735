"""The date that a document gives for itself."""

import re
from datetime import date

_YEAR_FIRST = re.compile(
    r"(\d{4})(?:\s*[-/.年]\s*(\d{1,2})(?:\s*[-/.月]\s*(\d{1,2}))?)?[年月日]?(?:[T ]\s*\d{1,2}:.*)?|(\d{4})(\d\d)(\d\d)"
)


def iso_date(written: str) -> str:
    """The date as YYYY-MM-DD, or "" if it is none. The year must come first, since 01/02/2024 has two readings.

    A year or a month stands for its first day.
    """
    found = _YEAR_FIRST.fullmatch(written.strip())
    if not found:
        return ""
    year, month, day, *_ = [int(part) for part in found.groups() if part] + [1, 1]
    try:
        return date(year, month, day).isoformat()
    except ValueError:
        return ""
