"""The date that a document gives for itself."""

import re
from datetime import date

_TIME = re.compile(r"(?<=[\d日])(?:T|,?\s+)\d{1,2}:.*")
_YEAR_FIRST = re.compile(
    r"(\d{4})(?:\s?[-/.年]\s?(\d{1,2})(?:\s?[-/.月]\s?(\d{1,2}))?)?\s?[年月日]?|(\d{4})(\d\d)(\d\d)"
)
_YEAR_LAST = re.compile(r"(\d{1,2})[-/.](\d{1,2})[-/.](\d{4})")
_MONTHS = "jan feb mar apr may jun jul aug sep oct nov dec".split()  # noqa: SIM905
_MONTH_NAMED = re.compile(
    rf"(?:\w+day,? |\w{{3}}, )?(?:(\d{{1,2}})[- ])?({'|'.join(_MONTHS)})[a-z]*\.?[- ](?:(\d{{1,2}}),? )?(\d{{4}})"
)


def iso_date(written: str) -> str:
    """The date as YYYY-MM-DD, or "" if it is none or, like 01/02/2024, has two readings.

    A year or a month stands for its first day.
    """
    parts = _year_month_day(_TIME.sub("", written.strip()).lower())
    try:
        return date(*parts).isoformat() if parts else ""
    except ValueError:
        return ""


def _year_month_day(written: str) -> tuple[int, int, int] | None:
    if found := _YEAR_FIRST.fullmatch(written):
        year, month, day, *_ = [int(part) for part in found.groups() if part] + [1, 1]
        return year, month, day
    if found := _MONTH_NAMED.fullmatch(written):
        return int(found[4]), _MONTHS.index(found[2]) + 1, int(found[1] or found[3] or 1)
    if found := _YEAR_LAST.fullmatch(written):
        month, day = sorted((int(found[1]), int(found[2])))
        return (int(found[3]), month, day) if day > 12 or day == month else None
    return None
