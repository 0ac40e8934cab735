"""The date that a document gives for itself."""

import re
from calendar import monthrange
from datetime import date

from hbrain.language.lexicon import lexicon

_TIME = re.compile(r"(?<=[\d日])(?:T|,?\s+)\d{1,2}:.*")
_YEAR_FIRST = re.compile(
    r"(\d{4})(?:\s?[-/.年]\s?(\d{1,2})(?:\s?[-/.月]\s?(\d{1,2}))?)?\s?[年月日]?|(\d{4})(\d\d)(\d\d)"
)
_YEAR_LAST = re.compile(r"(\d{1,2})[-/.](\d{1,2})[-/.](\d{4})")
_MONTHS = "jan feb mar apr may jun jul aug sep oct nov dec".split()  # noqa: SIM905
_MONTH_NAMED = re.compile(
    rf"(?:\w+day,? |\w{{3}}, )?(?:(\d{{1,2}})[- ])?({'|'.join(_MONTHS)})[a-z]*\.?[- ](?:(\d{{1,2}}),? )?(\d{{4}})"
)

_DAY = re.compile(
    r"(?<!\d)(?:\d{4}\s?[-/.年]\s?\d{1,2}\s?[-/.月]\s?\d{1,2}(?!\d)日?|20\d{6}(?!\d)|\d{1,2}[-/.]\d{1,2}[-/.]\d{4})"
    rf"|\b(?:\d{{1,2}}(?:st|nd|rd|th)? (?:{'|'.join(_MONTHS)})[a-z]*\.?"
    r"|[a-z]{3,9}\.? \d{1,2}(?:st|nd|rd|th)?,?) \d{4}",
    re.IGNORECASE,
)
_ORDINAL = re.compile(r"(?<=\d)(?:st|nd|rd|th)")
_DATELINE = lexicon(__file__, "dates")
_LABEL, _RUNS_ON = re.compile(_DATELINE["label"], re.IGNORECASE), re.compile(_DATELINE["runs_on"])
_DECORATION = " \t#*_->:：,，【】|"
_HEAD, _HEAD_LINES = 800, 6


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


def last_day(written: str) -> str:
    """Like `iso_date`, but a year or a month stands for its last day, and "today" is known."""
    if written.strip().lower() == "today":
        return date.today().isoformat()
    if not (day := iso_date(written)):
        return ""
    numbers = re.findall(r"\d+", written)
    given = len(numbers) + bool(_MONTH_NAMED.match(written.strip().lower()))
    if given > 2 or len(numbers[0]) > 4:
        return day
    year, month = int(day[:4]), int(day[5:7]) if given == 2 else 12
    return date(year, month, monthrange(year, month)[1]).isoformat()


def date_in(title: str, markdown: str) -> str:
    """The day in a document's title or dateline, or "". A date in a sentence is of an event, and does not count."""
    lines = [line for line in markdown[:_HEAD].splitlines() if line.strip()][:_HEAD_LINES]
    for line in [title, *lines]:
        if found := _DAY.search(line):
            before, after = line[: found.start()].strip(_DECORATION), line[found.end() :]
            is_title = line is title or (line is lines[0] and line.startswith(("#", "**")))
            is_dateline = _LABEL.search(before) or not (before or _RUNS_ON.match(after))
            if (is_title or is_dateline) and (day := iso_date(_ORDINAL.sub("", found[0]))):
                return day
    return ""
