"""Find the names, works, dates and amounts in a sentence.

The parser's named entities are often cut short or mistyped, so the spelling sets a name's bounds, and the parser's
label is one vote on its type.
"""

import re
from collections.abc import Iterator

from hbrain.domain.propositions import Concept, slots
from hbrain.language.names import is_value
from hbrain.language.script import HAN, simplified
from hbrain.language.words import PARTICLES, STOP_WORDS
from hbrain.reading.knowledge.chinese_names import chinese_names
from hbrain.reading.knowledge.lines import DESCRIBED, GUESSED, HEAD, PARSED, STATED, Line, Spot
from hbrain.reading.knowledge.vocabulary import Kind, head_of, kind_of, vocabulary

LABELS: dict[str, Kind] = {
    "PERSON": "person", "ORG": "group", "GPE": "Location", "LOC": "Location", "FAC": "Location", "PRODUCT": "Object",
    "EVENT": "Event", "WORK_OF_ART": "Document", "LAW": "Document",
}  # fmt: skip

_UPPER = "".join(
    letter for letter in map(chr, [*range(0x250), *range(0x1E00, 0x1F00), *range(0xFF21, 0xFF3B)]) if letter.isupper()
)
_LETTER = rf"[^\W_{HAN}]"
_WORD = (
    rf"(?:(?:[{_UPPER}]\.){{1,4}}(?!{_LETTER})|(?:St|Dr|Mrs?|Ms|Jr|Sr|Prof|Mt)\."
    rf"|(?:[ad]l- ?|d['’])?[{_UPPER}]{_LETTER}*+(?:(?:- ?|[&–](?=[{_UPPER}])|['’](?!s\b)){_LETTER}++)*+)"
)
_PARTICLE = "|".join(sorted(PARTICLES - {"of", "the"} | {"den", "des", "das", "do", "dos", "ibn", "zu", "&"}))
_SHOUTED = r"(?:MUST|SHALL|SHOULD|MAY|NOT)\b"
_RUN = re.compile(rf"(?<!{_LETTER})(?<![-.]){_WORD}(?: (?:(?:{_PARTICLE}) ){{0,2}}(?!{_SHOUTED}){_WORD}){{0,9}}")
_CAMEL_CASE = re.compile(r"(?!Ma?c|D[eiu][A-Z]|L[ae][A-Z][a-z]{2})[A-Z][a-z]+(?:[A-Z][a-z]*)+")
_REGNAL = re.compile(r" [IVX]+\b")
_ORDINAL_BEFORE = re.compile(r"\b\d+(?:st|nd|rd|th) $")
_DEMONYM = re.compile(r"(?:Ancient )?\w+(?:an|sh|ese|ch|ic|i|ite|ine|id)")
_NOUN_AFTER = re.compile(r" (?:and [A-Z]\w+ )?([a-z]+)")
_LINK = re.compile(r" (?:of|for|and|the|on|in|upon)(?: the)? |['’]s? ")
_SERIAL = re.compile(r" \d{1,5}(?:ers)?\b(?![.,]\d|%| ?[-–])")
_YEAR_BEFORE = re.compile(r"\b\d{4}(?:[–-]\d\d)? $")
_WORD_BEFORE = re.compile(r"\b([a-z]+),? ?[\"“]? ?$")
_WORK = re.compile(r"《([^《》]{1,60})》")
_QUOTED = re.compile(rf"[\"“] ?([{_UPPER}\d][^\"“”]{{0,70}}?)[,.]? ?[\"”](?!\w)")
_ASIDE_OF_TITLE = re.compile(r"\b[a-z]{5,}")
_CODE = re.compile(r"[A-Z]{1,5}-?\d+\w*")
_VALUES: dict[str, Kind] = {"date": "Time", "amount": "Metric", "duration": "Time"}
_NAMED_BY_HEAD = ("group", "Location", "Event", "Document", "Concept")


def spots(line: Line) -> Iterator[Spot]:
    """Where two overlap, the earlier is the surer."""
    for work in _WORK.finditer(line.text):
        yield Spot(*work.span(1), "name", (("Document", STATED),))
    if line.language == "en":
        yield from _quoted_titles(line)
    capitalised = list(_capitalised(line))
    yield from (spot for spot in capitalised if any(map(str.isdigit, line.text[spot.start : spot.end])))
    if line.language == "zh" or any(map(str.isdigit, line.text)) or line.reading.names:
        for name, kind in _VALUES.items():
            for value in line.known.patterns[name].finditer(line.text):
                yield Spot(*value.span(), "value", ((kind, STATED),))
    yield from capitalised
    if line.language == "zh":
        yield from chinese_names(line, simplified(line.text), LABELS)


def _quoted_titles(line: Line) -> Iterator[Spot]:
    for quoted in _QUOTED.finditer(line.text):
        start, end = quoted.span(1)
        is_nickname = (
            line.text[quoted.end() :][1:2].isupper()
            and line.text[: quoted.start()].rstrip().rpartition(" ")[2].istitle()
        )
        if not (
            _ASIDE_OF_TITLE.search(quoted[1])
            or quoted[1].isupper()
            or not quoted[1].strip("0123456789.")
            or is_nickname
        ):
            yield Spot(start, end, "name", (("Document", PARSED + 1), (_described(line.text, start), DESCRIBED)))


def _capitalised(line: Line) -> Iterator[Spot]:
    text = line.text
    for start, end in _runs(line):
        titled = False
        while (space := text.find(" ", start, end)) > 0 and _precedes_name(line, start, space, end):
            word = text[start:space].lower().rstrip(".")
            titled = word in vocabulary("en").honorifics or word in vocabulary("en").styles
            start = space + 1
        name = text[start:end]
        if not _is_no_name(line, name, start, _label(line, name)[0]):
            bounds = _with_numbers(line, start, end)
            described = "person" if titled else _described(text, bounds[0])
            yield Spot(*bounds, "name", (*_evidence(line, start, name, bounds[1] > end), (described, DESCRIBED)))


def _with_numbers(line: Line, start: int, end: int) -> tuple[int, int]:
    """The bounds of "RFC 2119", "2005 World Cup" or "20th Century Fox", from those of its words."""
    name = line.text[start:end]
    serial = _SERIAL.match(line.text, end) if line.language == "en" else None
    if serial and (name.isupper() or not serial[0].strip().isdigit() or _has(line, name + serial[0])):
        end = serial.end()
    number = _YEAR_BEFORE if kind_of(name) == "Event" else _ORDINAL_BEFORE
    before = number.search(line.text, max(0, start - 9), start) if " " in name else None
    return before.start() if before else start, end


def _evidence(line: Line, start: int, name: str, is_numbered: bool) -> Iterator[tuple[Kind | None, float]]:
    """What a name's form, its place and the parser show of its type."""
    label, exact = _label(line, name)
    first, _, last = name.rpartition(" ")
    if _CODE.fullmatch(last) or (is_numbered and name.isupper()):
        yield kind_of(first or name) or "Object", HEAD
    elif first:
        by_head = kind_of(name)
        yield by_head, HEAD if by_head in _NAMED_BY_HEAD and label != "PERSON" else PARSED + GUESSED
    elif _CAMEL_CASE.fullmatch(name):
        yield "Object", PARSED + GUESSED
    elif label == "PERSON" and line.text.endswith(" in ", 0, start) and line.text[start + len(name) :][:1] in ",. ":
        yield "Location", PARSED + GUESSED
    if line.language == "en" and not name.isupper():
        yield LABELS.get(label), PARSED if exact else GUESSED
    elif name in ("U.S.", "U.K.", "US", "USA", "UK", "UAE", "USSR"):
        yield "Location", HEAD


def _runs(line: Line) -> list[tuple[int, int]]:
    """Runs of capitalised words, joined over a small word where their head or the parser says that they are one."""
    text, runs = line.text, list[tuple[int, int]]()
    for run in _RUN.finditer(text):
        start, end = run.span()
        if runs and (link := _LINK.fullmatch(text, runs[-1][1], start)):
            left = text[slice(*runs[-1])]
            last = left.rpartition(" ")[2].lower()
            is_ruler = left.partition(" ")[0].lower() in vocabulary("en").styles or last in ("i", "ii", "iii", "iv")
            governs = is_ruler or last in vocabulary("en").styles or kind_of(last) in ("group", "Event")
            is_parsed = _has(line, last + link[0] + run[0].partition(" ")[0]) and last not in STOP_WORDS
            if link[0] == " and ":
                is_parsed = is_parsed and " of " in left
            if is_parsed or (governs and link[0] == " of " and " of " not in left):
                start = runs.pop()[0]
        runs.append((start, end))
    return runs


def _precedes_name(line: Line, start: int, space: int, end: int) -> bool:
    """Whether a run's first word is an article, a title, a nationality or only the first word of the sentence."""
    word, rest, words = line.text[start:space], line.text[space + 1 : end], vocabulary("en")
    lower = word.lower().rstrip(".")
    if not rest[0].isupper():
        return lower in STOP_WORDS
    if lower in ("the", "this") or (
        start == 0 and (lower in words.breaks or lower in STOP_WORDS) and not _has(line, f"{word} {rest}")
    ):
        return True
    if lower in words.honorifics:
        return kind_of(rest) in (None, "person")
    if lower in words.styles and kind_of(lower) == "person":
        return bool(_REGNAL.search(rest))
    if _label(line, word) == ("NORP", True):
        return kind_of(rest) is None
    return start == 0 and lower.endswith(("ly", "ing", "ed")) and not _has(line, word)


def _is_no_name(line: Line, name: str, start: int, label: str) -> bool:
    words, lower = vocabulary("en"), name.lower()
    if name.endswith(".") and name.isupper() and not name.startswith("U."):
        return True  # initials
    if (
        _is_adjective(line, name, start + len(name), label)
        or len(name) < 2
        or lower.rstrip(".") in words.not_names
        or lower in words.breaks
        or lower in STOP_WORDS
    ):
        return True
    if name.isupper() and words.not_names.issuperset(lower.split()):
        return True
    if " " in name or name.isupper() or _CODE.fullmatch(name):
        return False
    if is_value(label) or head_of(name) or lower in words.honorifics or lower in words.vague:
        return True
    if not label and line.text.startswith(" of ", start + len(name)) and line.text[:start][-2:] in ("", ": "):
        return True
    return start == 0 and line.language == "en" and not _has(line, name) and not _opens_as_name(line, name)


def _is_adjective(line: Line, name: str, end: int, label: str) -> bool:
    """Whether it is a nationality or the like, as in "a Welsh golfer"."""
    if label in ("NORP", "LANGUAGE") and (" " not in name or _label(line, name)[1]):
        return name.endswith(("an", "sh", "ese", "ch", "ic", "i", "s", "k", "st"))
    noun = _NOUN_AFTER.match(line.text, end) if label != "GPE" and _DEMONYM.fullmatch(name) else None
    return noun is not None and (kind_of(noun[1]) == "person" or noun[1] in ("professional", "origin", "descent"))


def _opens_as_name(line: Line, word: str) -> bool:
    """The parser often takes an unknown first word for a noun, but a singular noun would have had an article."""
    subjects = (slots(claim.proposition)[0] for claim in line.claims)
    return any(isinstance(its, Concept) and its.core == word and its.role == "entity" for its in subjects)


def _has(line: Line, words: str) -> bool:
    """Whether the parser found these words within one name."""
    return any(words.lower() in name.text.lower() for name in line.reading.names)


def _label(line: Line, name: str) -> tuple[str, bool]:
    """The parser's label for a name, and whether it gave the name the same bounds."""
    overlapping = ""
    for parsed in line.reading.names:
        if parsed.label and (name in parsed.text or parsed.text in name):
            if parsed.text.removeprefix("the ").removeprefix("The ").removesuffix("'s") == name:
                return parsed.label, True
            overlapping = overlapping or parsed.label
    return overlapping, False


def _described(text: str, start: int) -> Kind | None:
    """The kind that the noun before a name gives it: "the architect Ada Voss"."""
    before = _WORD_BEFORE.search(text, max(0, start - 24), start)
    if (
        not before
        or before[1] not in vocabulary("en").kinds
        or "," in before[0]
        or before[1].endswith(("records", "films", "pictures"))
    ):
        return None
    kind = kind_of(before[1])
    return kind if kind in ("person", "group", "Document", "Object", "Location") else None
