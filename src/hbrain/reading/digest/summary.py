"""Choose a summary's points: the weightiest statements, and a gist for each stretch that would go unmentioned."""

import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import groupby
from math import sqrt

from hbrain.domain.batching import batches
from hbrain.domain.digest import NOTE_PREFIX, PointKind
from hbrain.domain.source import Span
from hbrain.domain.stored import StoredPassage
from hbrain.language.script import width
from hbrain.reading.digest.sentences import Sentence
from hbrain.reading.digest.statements import BOXED, Found

_USUAL_LENGTH = 13_000
"""In characters. The room in a digest grows with the square root of the length beyond this."""
_ROOM: dict[PointKind, int] = {"Insight": 8, "Action": 12, "Question": 6, "Gist": 10}
_STRETCH = 110
"""A document of width w has about sqrt(w / this) stretches, up to the room for gists."""
_OPENING_LINES = 8
_CODE = re.compile(r"[\t_={}|]|--|  ")
_READABLE = range(45, 360)


def room(passages: Sequence[StoredPassage], usual: int) -> int:
    return round(usual * sqrt(max(1.0, passages[-1].layout.end / _USUAL_LENGTH)))


def stretches(passages: Sequence[StoredPassage]) -> list[Span]:
    """The runs of sections of which a summary must mention each."""
    prose = [passage for passage in passages if passage.layout.kind == "prose"]
    total = sum(width(passage.text) for passage in prose)
    share = total // max(1, min(room(passages, _ROOM["Gist"]), int(sqrt(total / _STRETCH))))
    runs = list(batches(prose, share, lambda passage: width(passage.text)))
    if len(runs) > 1 and sum(width(passage.text) for passage in runs[-1]) < share / 2:
        runs[-2:] = [runs[-2] + runs[-1]]
    return [Span(run[0].layout.start, run[-1].layout.end) for run in runs]


def uncovered(passages: Sequence[StoredPassage], found: Sequence[Found]) -> list[Span]:
    starts = sorted(point.start for _, point in found)
    return [span for span in stretches(passages) if bisect_left(starts, span.start) == bisect_left(starts, span.end)]


def summary(passages: Sequence[StoredPassage], sentences: Sequence[Sentence], found: Sequence[Found]) -> list[Found]:
    """In the document's order."""
    kept = list(_weightiest(passages, found))
    starts = [sentence.span.start for sentence in sentences]
    shared = Counter(entity.name for passage in passages for entity in passage.reading.entities)
    taken = {sentence.span.start for sentence, _ in kept}
    bylines = [s for s in sentences[:3] if s.opens_paragraph and s.has("byline")][:1]
    # A text says first what it is about. An LLM's gist will have said so already, and a user's note is kept whole.
    told = passages[0].document.startswith(NOTE_PREFIX) or any(point.kind == "Gist" for _, point in kept)
    opening = [] if told else _opening(sentences[:_OPENING_LINES])
    kept += [(s, s.point("Gist", 0)) for s in dict.fromkeys([*bylines, *opening]) if s.span.start not in taken]
    for start, end in uncovered(passages, kept):
        if stretch := sentences[bisect_left(starts, start) : bisect_left(starts, end)]:
            gist = max(stretch, key=lambda sentence: _centrality(sentence, shared))
            if not (kept and _CODE.search(gist.text)):  # code that is not fenced needs no mention
                kept.append((gist, gist.point("Gist", 0)))
    if not kept:  # a table or code is summed up by its first line
        kept = [(first := Sentence(passages[0], 0), first.point("Gist", 0))]
    return sorted(kept, key=lambda pair: pair[1].start)


def _weightiest(passages: Sequence[StoredPassage], found: Sequence[Found]) -> Iterator[Found]:
    """Of each kind, as many as there is room for. What is said twice counts once."""
    distinct = {(point.kind, line.written(Span(point.start, point.end))): (line, point) for line, point in found[::-1]}
    ranked = sorted(distinct.values(), key=lambda pair: (pair[1].kind, -pair[1].weight, pair[1].start))
    for kind, alike in groupby(ranked, lambda pair: pair[1].kind):
        most = room(passages, _ROOM[kind])
        yield from (pair for place, pair in enumerate(alike) if place < most or pair[1].weight >= BOXED)


def _opening(sentences: Sequence[Sentence]) -> list[Sentence]:
    return [s for s in sentences if s.is_closed and width(s.text) >= _READABLE.start / 2][:1]


def _centrality(sentence: Sentence, shared: Counter[str]) -> float:
    """A gist is a whole sentence, early in its section, that names what the rest of the document names."""
    named = [shared[entity.name] for entity in sentence.passage.reading.entities if entity.name in sentence.text]
    readable = sentence.is_closed and width(sentence.text) in _READABLE and sentence.text[-1] not in "?？;；"
    readable = readable and not _CODE.search(sentence.written(sentence.span).replace("\n  ", ""))
    argues = readable and any(map(sentence.has, ("concluding", "explaining", "contrasting")))
    central = min(3.0, sum(count > 1 for count in named) / 2) + 1.5 / (1 + sentence.number)
    return central + 4 * readable + 2 * argues - sentence.is_item
