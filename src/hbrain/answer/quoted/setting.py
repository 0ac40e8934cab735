"""Set chosen sentences out as an answer: in the order of their chain, each readable alone, with its number."""

import re
from collections.abc import Iterator, Sequence
from itertools import takewhile
from typing import NamedTuple

from hbrain.answer.quoted.choice import QUESTION_MARKS, header_of
from hbrain.answer.quoted.demand import WORDS
from hbrain.domain.results import Citation, Conflict
from hbrain.domain.stored import StoredPassage
from hbrain.language.script import fold, language_of
from hbrain.language.sentences import plain
from hbrain.language.wording import NUMBERING, cells
from hbrain.recall.hits import Hit, Said

_LEANS_BACK = re.compile(WORDS["leans_back"])
_MOST_ITEMS = 12
_COLONS = (":", "：")
_BULLETS = ("- ", "* ", "+ ")
_LATER_BULLET = re.compile(r"\n[ \t]*[-*+] ")
_SIGN = re.compile(r"\\.|`[^`]*`|(?P<meant>~~|(?<=[A-Za-z\d])\*(?=[A-Za-z\d]))")


class _Run(NamedTuple):
    """Neighbouring sentences, which are one citation."""

    passage: StoredPassage
    first: int
    last: int


def set_out(said: Sequence[Said], hits: Sequence[Hit], conflicts: Sequence[Conflict]) -> tuple[str, list[Citation]]:
    """`said` is best first, and so are the citations. Where a quote is disputed, both sides are given with dates."""
    runs = _runs(said)
    citations = [run.passage.cite(run.first, run.last) for run in runs]
    lines = [_worded(run) for run in runs]
    place = {hit.passage.address: (len(hit.bridges), rank) for rank, hit in enumerate(hits)}
    order = sorted(range(len(runs)), key=lambda n: (place.get(runs[n].passage.address, (9, n)), runs[n].first))
    dates: dict[int, str] = {}
    for conflict in conflicts:
        sides = ((conflict.a, conflict.a_date), (conflict.b, conflict.b_date))
        if any(_covers(quote, side) for quote in citations[: len(runs)] for side, _ in sides):
            for side, date in sides:
                if not any(_covers(quote, side) for quote in citations):
                    order.append(len(citations))
                    citations.append(side)
                    lines.append(plain(with_signs(side.quote)))
                dates[next(n for n, quote in enumerate(citations) if _covers(quote, side))] = date
    return "\n".join(f"{lines[n]}{f' ({dates[n]})' if dates.get(n) else ''} [{n + 1}]" for n in order), citations


def _runs(said: Sequence[Said]) -> list[_Run]:
    """In the order of each run's best sentence."""
    wanted = {(one.passage.address, number) for one in said for number in _with_company(one)}
    runs: dict[tuple[int, int], _Run] = {}
    for passage, first in said:
        last = first
        while (passage.address, first - 1) in wanted:
            first -= 1
        while (passage.address, last + 1) in wanted:
            last += 1
        runs.setdefault((passage.address, first), _Run(passage, first, last))
    distinct: dict[str, _Run] = {}
    for run in runs.values():
        distinct.setdefault(_worded(run), run)
    return list(distinct.values())


def _with_company(said: Said) -> Iterator[int]:
    """A lead-in brings its list, a question its reply, and a pronoun with no heading the sentence before it."""
    passage, number = said
    yield number
    text = plain(passage.sentence(number))
    if number and not passage.heading and _LEANS_BACK.match(fold(text)):
        yield number - 1
    if text.endswith(QUESTION_MARKS) and number + 1 < len(passage.layout.sentences):
        yield number + 1
    if text.endswith(_COLONS):
        following = range(number + 1, min(number + 1 + _MOST_ITEMS, len(passage.layout.sentences)))
        is_list = any(_is_listed(passage, first) for first in following[:1])
        yield from takewhile(lambda later: not is_list or _is_listed(passage, later), following)


def _is_listed(passage: StoredPassage, number: int) -> bool:
    """Whether the paragraph of a sentence holds, up to there, an item or the indented rest of one."""
    paragraph = passage.text[: passage.layout.sentences[number].end - passage.layout.start].rpartition("\n\n")[2]
    return any(line.startswith((*_BULLETS, " ", "\t")) or NUMBERING.match(line) for line in paragraph.splitlines())


def with_signs(markdown: str) -> str:
    """Escape the markup without which the words would say something else: what is struck out, and `a*b`."""
    return _SIGN.sub(lambda sign: re.escape(sign["meant"]) if sign["meant"] else sign[0], markdown)


def _worded(run: _Run) -> str:
    passage = run.passage
    quote = passage.cite(run.first, run.last).quote
    if header := header_of(passage):
        rows = (with_signs(row) for row in passage.sentences()[run.first : run.last + 1] if row != header)
        return "\n".join(_row(cells(header), cells(row)) for row in rows) or _row([], cells(with_signs(header)))
    if passage.layout.kind != "prose":
        return quote
    text = plain(with_signs(_LATER_BULLET.sub("\n• ", quote)))
    colon = "：" if language_of(text) == "zh" else ": "
    if lead_in := _lead_in(run):
        return f"{lead_in[:-1]}{colon}{text}"
    if passage.heading and _LEANS_BACK.match(fold(text)):
        return f"{passage.label}{colon}{text}"
    return text


def _lead_in(run: _Run) -> str:
    """An item of a list may mean nothing, or the opposite, without the words that open the list."""
    passage = run.passage
    opening = passage.sentence(run.first).lstrip()
    numbered = NUMBERING.match(opening)
    if not (opening.startswith(_BULLETS) or (numbered and numbered["item"]) or _after_bullet(run)):
        return ""
    earlier = [passage.lead, *(passage.sentence(number) for number in range(run.first))]
    return next((text for text in map(plain, reversed(earlier)) if text.endswith(_COLONS)), "")


def _after_bullet(run: _Run) -> bool:
    passage = run.passage
    line = passage.text[: passage.layout.sentences[run.first].start - passage.layout.start].rpartition("\n")[2]
    return line.lstrip().startswith(_BULLETS) or bool(passage.lead and not run.first)


def _row(names: list[str], values: list[str]) -> str:
    pairs = zip([*names, *[""] * len(values)], values, strict=False)
    return "; ".join(f"{name}: {value}" if name else value for name, value in pairs if value)


def _covers(quote: Citation, side: Citation) -> bool:
    return quote.document == side.document and quote.start < side.end and side.start < quote.end
