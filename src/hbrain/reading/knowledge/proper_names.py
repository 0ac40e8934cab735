"""Find the names, works, dates and amounts in a sentence.

The parser's named entities are often cut short or mistyped, so the spelling sets a name's bounds, and the parser's
label is one vote on its type.
"""

import re
from collections.abc import Iterator

from hbrain.language.names import is_value
from hbrain.language.script import HAN, simplified
from hbrain.language.words import PARTICLES, STOP_WORDS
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
    rf"|(?:[ad]l-|d['’])?[{_UPPER}]{_LETTER}*+(?:(?:- ?|&|['’](?!s\b)){_LETTER}++)*+)"
)
_PARTICLE = "|".join(sorted(PARTICLES - {"of", "the"} | {"den", "do", "dos", "ibn", "zu", "&"}))
_RUN = re.compile(rf"(?<!{_LETTER})(?<![-.]){_WORD}(?: (?:(?:{_PARTICLE}) ){{0,2}}{_WORD}){{0,9}}")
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
        from hbrain.reading.knowledge.chinese_names import chinese_names  # it loads jieba

        yield from chinese_names(line, simplified(line.text), LABELS)


def _quoted_titles(line: Line) -> Iterator[Spot]:
    for quoted in _QUOTED.finditer(line.text):
        start, end = quoted.span(1)
        is_nickname = (
            line.text[quoted.end() :][1:2].isupper()
            and line.text[: quoted.start()].rstrip().rpartition(" ")[2].istitle()
        )
        if not (_ASIDE_OF_TITLE.search(quoted[1]) or quoted[1].isupper() or quoted[1].isdigit() or is_nickname):
            yield Spot(start, end, "name", (("Document", PARSED + 1), (_described(line.text, start), DESCRIBED)))


def _capitalised(line: Line) -> Iterator[Spot]:
    text, words = line.text, vocabulary("en")
    for start, end in _runs(line):
        titled = False
        while (space := text.find(" ", start, end)) > 0 and _precedes_name(line, start, space, end):
            titled = text[start:space].lower().rstrip(".") in words.honorifics
            start = space + 1
        name = text[start:end]
        label, exact = _label(line, name)
        if _is_no_name(line, name, start, label):
            continue
        by_head = kind_of(name) if " " in name else None
        serial = _SERIAL.match(text, end)
        if (
            serial
            and line.language == "en"
            and (name.isupper() or not serial[0].strip().isdigit() or _has(line, name + serial[0]))
        ):
            end = serial.end()
        if by_head == "Event" and (year := _YEAR_BEFORE.search(text, max(0, start - 9), start)):
            start = year.start()
        evidence = (
            (by_head, HEAD if by_head in _NAMED_BY_HEAD and label != "PERSON" else PARSED + GUESSED),
            ("person" if titled else _described(text, start), DESCRIBED),
            ("Object" if _CODE.fullmatch(name) else None, PARSED + GUESSED),
            (LABELS.get(label) if line.language == "en" and not name.isupper() else None, PARSED if exact else GUESSED),
            ("Location" if name.isupper() and label == "GPE" else None, PARSED),
        )
        yield Spot(start, end, "name", evidence)


def _runs(line: Line) -> list[tuple[int, int]]:
    """Runs of capitalised words, joined over a small word where their head or the parser says that they are one."""
    text, runs = line.text, list[tuple[int, int]]()
    for run in _RUN.finditer(text):
        start, end = run.span()
        if runs and (link := _LINK.fullmatch(text, runs[-1][1], start)):
            left = text[slice(*runs[-1])]
            last = left.rpartition(" ")[2].lower()
            governs = last in vocabulary("en").styles or kind_of(last) in ("group", "Event")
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
    if lower == "the" or (
        start == 0 and (lower in words.breaks or lower in STOP_WORDS) and not _has(line, f"{word} {rest}")
    ):
        return True
    if lower in words.honorifics:
        return kind_of(rest) in (None, "person")
    if _label(line, word) == ("NORP", True):
        return kind_of(rest) is None
    return start == 0 and lower.endswith(("ly", "ing", "ed")) and not _has(line, word)


def _is_no_name(line: Line, name: str, start: int, label: str) -> bool:
    words, lower = vocabulary("en"), name.lower()
    if len(name) < 2 or lower.rstrip(".") in words.not_names or lower in words.breaks or lower in STOP_WORDS:
        return True
    if name.isupper() and words.not_names.issuperset(lower.split()):
        return True
    if (
        label in ("NORP", "LANGUAGE")
        and (" " not in name or _label(line, name)[1])
        and lower.endswith(("an", "sh", "ese", "ch", "ic", "i", "s", "k", "st"))
    ):
        return True
    if " " in name or name.isupper() or _CODE.fullmatch(name):
        return False
    if is_value(label) or head_of(name) or lower in words.honorifics or lower in words.vague:
        return True
    return start == 0 and line.language == "en" and not _has(line, name) and not _opens_as_name(line, name)


def _opens_as_name(line: Line, word: str) -> bool:
    """The parser often takes an unknown first word for a noun, but a singular noun would have had an article."""
    subjects = (getattr(claim.proposition, "subject", None) for claim in line.claims)
    is_subject = any(
        getattr(subject, "core", "") == word and getattr(subject, "role", "") == "entity" for subject in subjects
    )
    return is_subject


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
        or before[1].endswith(("records", "films"))
    ):
        return None
    kind = kind_of(before[1])
    return kind if kind in ("person", "group", "Document", "Object", "Location") else None
