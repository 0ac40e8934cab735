"""The summary agent, and its guards: each claim is checked against its source, and each section must be covered.

A summary that fails is asked for once more. What is still missing then comes from the local summary.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Annotated, Any, get_args

from msgspec import Struct
from msgspec.structs import astuple, replace

from hbrain.domain.batching import batches
from hbrain.domain.digest import NOTE_PREFIX, PointKind
from hbrain.domain.knowledge import Rejection
from hbrain.domain.source import Span
from hbrain.domain.stored import ORDINAL_BITS, StoredPassage
from hbrain.language.names import capitalised
from hbrain.language.script import language_of, width
from hbrain.language.words import terms, words
from hbrain.providers.llm import shown_as
from hbrain.reading.digest import digested
from hbrain.reading.digest.cues import Wording
from hbrain.reading.digest.sentences import Sentence, sentences_of
from hbrain.reading.digest.statements import BOXED, Found
from hbrain.reading.digest.summary import uncovered
from hbrain.reading.llm.findings import one_line, rejection
from hbrain.reading.llm.neighbours import Neighbours
from hbrain.reading.llm.parts import Line, Part, Place, bare, parts_of
from hbrain.reading.llm.step import Step, prompt
from hbrain.reading.llm.survey import Survey

Document = Sequence[StoredPassage]

SHORTEST = 1200
"""A narrower document is read as quickly as its summary would be."""
_KINDS: dict[str, PointKind] = {bare(kind): kind for kind in get_args(PointKind)}
_PARTS_AT_ONCE, _MOST_POINTS, _LONGEST_POINT = 4, 12, 300
_GROUNDED = 0.4
"""The share of a claim's terms that must stand in or beside the sentence that it quotes."""
_WEIGHT = 5.0


class _Proposed(Struct):
    kind: Annotated[str, shown_as(enum=[*_KINDS.values()])] = ""
    text: Annotated[str, shown_as(maxLength=_LONGEST_POINT)] = ""
    quote: Annotated[str, shown_as(maxLength=160)] = ""
    contradicts: int = 0


class _Reply(Struct):
    points: Annotated[list[_Proposed], shown_as(maxItems=_MOST_POINTS)]


class _Claim(Struct):
    kind: PointKind
    place: Place
    text: str
    """Empty if its wording failed the checks, so that the summary quotes the sentence."""
    against: Place | None = None


class _Checked(Struct):
    claims: list[_Claim]
    rejections: list[Rejection]


def deepened(survey: Survey, documents: list[list[StoredPassage]]) -> list[list[StoredPassage]]:
    by_serial = {document[0].address >> ORDINAL_BITS: document for document in documents if document}
    first = survey.ask(SUMMARY, (part for document in documents for part in _parts(document)))
    faults = {part: _faults(by_serial[part.serial], part, checked) for part, checked in first.items()}
    again = [part.with_note("refused", own) for part, own in faults.items() if own]
    found: dict[int, list[_Checked]] = defaultdict(list)
    for part, checked in (*survey.ask(SUMMARY, again).items(), *first.items()):
        found[part.serial].append(checked)
    return [_summarised(d, found[d[0].address >> ORDINAL_BITS]) if d else d for d in documents]


def plan(documents: Sequence[Document]) -> list[tuple[Step[Any, Any], list[Part]]]:
    """For the estimate, from passages that have no reading yet."""
    return [(SUMMARY, [part for document in documents for part in _parts(document)])]


def _parts(document: Document) -> Iterator[Part]:
    """Longer than other agents', since a conclusion or a contradiction shows only in the whole."""
    prose = sum(width(passage.text) for passage in document if passage.layout.kind == "prose")
    if prose >= SHORTEST and not document[0].document.startswith(NOTE_PREFIX):
        for run in batches(parts_of(document, ["prose"]), _PARTS_AT_ONCE):
            yield Part(tuple(line for part in run for line in part.lines))


def _check(part: Part, reply: _Reply, neighbours: Neighbours) -> _Checked:
    checked = _Checked([], [])
    lines = [part.locate(point.quote) for point in reply.points[:_MOST_POINTS]]
    for point, line in zip(reply.points, lines, strict=False):
        text, kind = one_line(point.text), _KINDS.get(bare(point.kind))
        if line and kind:
            fault = "it has words of another text" if neighbours.lent(text) else _unsupported(text, line, part)
            other = lines[point.contradicts - 1] if 0 < point.contradicts <= len(lines) else None
            against = other.place if other and other is not line else None
            checked.claims.append(_Claim(kind, line.place, "" if fault else text, against))
        else:
            fault = "its kind is not a kind of point" if line else "its quote is not in the text"
        if fault:
            checked.rejections.append(rejection(f"summary: {text}", fault, neighbours))
    return checked


def _unsupported(claim: str, line: Line, part: Part) -> str:
    """Why the source does not bear a claim out, or ""."""
    at, cut = part.lines.index(line), words(claim)
    source = words(" ".join((line.passage.heading, *(near.text for near in part.lines[max(0, at - 2) : at + 3]))))
    own = set(terms(cut))
    if not own or len(claim) > _LONGEST_POINT:
        return "it is blank or too long"
    if not {word.text for word in cut if word.kind == "digits"} <= {word.text for word in source}:
        return "it has a number that its source lacks"
    if not all(map(part.holds, capitalised(claim, cut))):
        return "it has a name that the text lacks"
    if len(own.intersection(terms(source))) < _GROUNDED * len(own):
        return "it says little that its source says"
    denials = [Wording(text, language_of(text)).has("denying") for text in (claim, line.text)]
    restates = len(own.intersection(sentence := set(terms(words(line.text))))) >= 0.7 * len(sentence)
    return "it affirms what its source denies, or the reverse" if restates and denials[0] != denials[1] else ""


def _faults(document: Document, part: Part, checked: _Checked) -> list[str]:
    """What to tell the LLM, if its summary of a part is not good enough to stand."""
    faults = [f"- {refused.item}: {refused.reason}" for refused in checked.rejections]
    starts = {line.passage.layout.start: line for line in part.lines[::-1]}
    last = part.lines[-1].passage.layout.end
    gaps = [
        gap for gap in uncovered(document, _found(document, checked.claims)) if gap.start in starts and gap.end <= last
    ]
    missed = [f"- no point covers the part that begins: {starts[gap.start].text[:60]}" for gap in gaps]
    return [*faults, *missed] if missed or 2 * len(faults) > len(checked.claims) else []


def _found(document: Document, claims: Sequence[_Claim]) -> list[Found]:
    found = []
    for kind, place, text, against in map(astuple, claims):
        sentence = Sentence(document[place.passage], place.sentence)
        other = Sentence(document[against.passage], against.sentence).span.start if against else None
        disputed = against is not None or any(claim.against == place for claim in claims)
        point = sentence.point("Insight" if disputed else kind, _WEIGHT + bool(text) + disputed)
        found.append((sentence, replace(point, text=text, against=other)))
    return found


def _summarised(document: list[StoredPassage], replies: Sequence[_Checked]) -> list[StoredPassage]:
    """The LLM's points, with the local ones that have a box to tick or stand where the LLM said nothing."""
    if not replies:
        return document
    own = _found(document, [claim for reply in replies for claim in reply.claims])
    gaps = uncovered(document, own) if own else [Span(0, document[-1].layout.end)]
    local = [
        (Sentence(passage, point.sentence), point)
        for passage in document
        for point in (passage.reading.digest.points if passage.reading.digest else ())
        if point.kind != "Gist" and (point.weight >= BOXED or any(start <= point.start < end for start, end in gaps))
    ]
    readings = digested(document, list(sentences_of(document)), [*local, *sorted(own, key=lambda f: -f[1].weight)])
    refused = dict.fromkeys(refused for reply in replies for refused in reply.rejections)
    readings[0] = replace(readings[0], rejections=(*readings[0].rejections, *refused))
    return [replace(passage, reading=reading) for passage, reading in zip(document, readings, strict=True)]


SUMMARY = Step(prompt("digest"), _Reply, _Checked, _check, reply_tokens=lambda part: 300 + min(700, part.tokens // 2))
