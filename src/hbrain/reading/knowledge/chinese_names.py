"""Chinese names, which have no capitals to show where they begin and end."""

import re
from collections.abc import Iterator, Mapping

from hbrain.language.script import HAN
from hbrain.language.words import words
from hbrain.language.zh.dictionary import WORDS, word_class
from hbrain.reading.knowledge.lines import DESCRIBED, HEAD, PARSED, Line, Spot
from hbrain.reading.knowledge.vocabulary import Kind, head_of, kind_of, vocabulary

_PLAIN = re.compile(f"[{HAN}][{HAN}·]+")
_JOINERS = frozenset("的和与及在是让")
_FIRMS = ("有限公司", "集团")
_NAME_CLASSES = ("nr", "ns", "nt", "nz")
_FOREIGN = frozenset(WORDS["foreign"])
_LONGEST_ENDING = 3
"""How many words may stand between a name and the noun that completes it: 香港 + 学术 评审 局."""


def chinese_names(line: Line, text: str, labels: Mapping[str, Kind]) -> Iterator[Spot]:
    """The parser's names that the dictionary or their own form bears out, longest first. `text` is simplified."""
    if len(text) != len(line.text):
        text = line.text
    cut = line.cut
    starts, ends = {word.start for word in cut}, {word.end: place for place, word in enumerate(cut)}
    found = []
    for parsed in line.reading.names:
        start = line.text.find(parsed.text)
        if start < 0 or not _PLAIN.fullmatch(parsed.text) or (parsed.label and parsed.label not in labels):
            continue
        end = start + len(parsed.text)
        if "·" in parsed.text:
            if "·" not in (text[start - 1 : start], text[end : end + 1]):
                found.append(Spot(start, end, "name", (("person", DESCRIBED),)))
        elif start in starts and end in ends:
            kind = _borne_out(text[start:end], labels.get(parsed.label))
            whole = _completed(line, ends[end]) if kind or _is_foreign(text[start:end]) else None
            if text.startswith("-", end) or (text[end - 1 : end + 1] in line.known.kinds and not whole):
                continue  # cut in the middle of a word
            if whole:
                found.append(Spot(start, whole, "name", ((kind_of(text[start:whole]) or "group", HEAD),)))
            elif kind:
                found.append(Spot(start, end, "name", ((kind, PARSED + 1),)))
    found += _listed_names(line)
    yield from sorted(found, key=lambda spot: spot.start - spot.end)


def _listed_names(line: Line) -> Iterator[Spot]:
    """Long names that the dictionary has and the parser may have missed. Its short ones are too often plain words."""
    for word in line.cut:
        usual = word_class(word.text) if len(word.text) > 2 and word.text not in line.known.kinds else ""
        kind = kind_of(word.text) if usual.startswith(_NAME_CLASSES) else None
        if kind in ("group", "Location") and usual != "nr" and _has_name(word.text[: -len(head_of(word.text))]):
            yield Spot(word.start, word.end, "name", ((kind, PARSED + 1),))


def _has_name(text: str) -> bool:
    """Whether any of its words is a name, or in no dictionary."""
    classes = (word_class(word.text) for word in words(text) if len(word.text) > 1)
    return _is_foreign(text) or any(not its or its.startswith(_NAME_CLASSES) for its in classes)


def _borne_out(name: str, parsed: Kind | None) -> Kind | None:
    """The kind of a name, if something besides the parser speaks for it."""
    usual, by_head, known = word_class(name), kind_of(name), vocabulary("zh")
    parts = [word.text for word in words(name)]
    is_broken = known.inner_break.search(name) or not known.breaks.isdisjoint(set(parts) & _JOINERS)
    if name in known.not_names or name in known.kinds or is_broken or (usual and not usual.startswith(_NAME_CLASSES)):
        return None
    if parsed != "person" and any(len(part) > 1 and word_class(part) == "v" for part in parts[1:-1]):
        return None
    if len(parts) > 1 and all(word_class(part) == "ns" for part in parts):
        return "Location"
    if usual == "nt":
        return ("Location" if by_head == "Location" else "group") if parsed or _has_name(name[:-2]) else None
    if parsed == "person":
        return parsed if _is_personal(name, parts) else None
    if usual == "ns":
        return (by_head if by_head == "group" and parsed == "group" else "Location") if parsed else None
    if parsed == "group" and (parts[-1] in known.trades or name.endswith(_FIRMS)) and len(parts) > 1:
        return parsed
    if by_head in ("group", "Location", "Event") and (usual or _has_name(name[: -len(head_of(name))])):
        return by_head if len(name) > len(head_of(name)) + (parsed is None) else None
    return parsed if parsed == "Location" and _is_foreign(name) and len(name) > 2 else None


def _is_personal(name: str, parts: list[str]) -> bool:
    is_native = (name[0] in WORDS["surnames"] and len(name) <= 3) or name[:2] in WORDS["double_surnames"]
    is_unknown = len(name) == 4 and not kind_of(name) and all(len(part) == 1 or _has_name(part) for part in parts)
    return is_native or is_unknown or _is_foreign(name) or (len(name) > 2 and word_class(name).startswith("nr"))


def _is_foreign(name: str) -> bool:
    """Whether it is spelled with the characters that transcribe foreign names."""
    return sum(letter in _FOREIGN for letter in name) * 3 >= len(name) * 2


def _completed(line: Line, last: int) -> int | None:
    """Where a name ends if nouns follow it up to one such as 大学 or 车站."""
    end = None
    for before, word in zip(line.cut[last:], line.cut[last + 1 : last + 1 + _LONGEST_ENDING], strict=False):
        if word.start != before.end or word.kind != "han" or word.text in line.known.breaks:
            break
        if word.text in line.known.trades:
            end = word.end
        elif (
            kind_of(word.text) in ("group", "Location", "Event")
            and word.text not in line.known.vague | line.known.classes
        ):
            end = word.end if not word_class(word.text).startswith(("v", "ns", "p")) else end
        elif not word_class(word.text).startswith(("n", "vn", "j", "b")) or kind_of(word.text) == "person":
            break
    return end
