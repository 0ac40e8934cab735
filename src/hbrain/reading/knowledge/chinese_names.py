"""Chinese names, which have no capitals to show where they begin and end."""

import re
from collections.abc import Iterator, Mapping

from hbrain.language.script import HAN
from hbrain.language.words import words
from hbrain.language.zh.dictionary import WORDS, word_class
from hbrain.reading.knowledge.lines import DESCRIBED, HEAD, PARSED, Line, Spot
from hbrain.reading.knowledge.vocabulary import Kind, head_of, kind_of, vocabulary

_PLAIN = re.compile(f"[{HAN}][{HAN}·]+")
_CLASS_KINDS: dict[str, Kind] = {"ns": "Location", "nt": "group"}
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
            if whole:
                found.append(Spot(start, whole, "name", ((kind_of(text[start:whole]), HEAD),)))
            elif kind:
                found.append(Spot(start, end, "name", ((kind, PARSED + 1),)))
    yield from sorted(found, key=lambda spot: spot.start - spot.end)


def _borne_out(name: str, parsed: Kind | None) -> Kind | None:
    """The kind of a name, if something besides the parser speaks for it."""
    usual, by_head, known = word_class(name), kind_of(name), vocabulary("zh")
    parts = [word.text for word in words(name)]
    if (
        name in known.not_names
        or name in known.kinds
        or not known.breaks.isdisjoint(p for p in parts if len(p) > 1 or p in "的和与及在是")
    ):
        return None
    if usual in _CLASS_KINDS and (parsed != "person" or usual == "nt"):
        return by_head if by_head in ("group", "Location") and parsed != "Location" else _CLASS_KINDS[usual]
    if usual and not usual.startswith(_NAME_CLASSES):
        return None
    if parsed == "person":
        is_native = name[0] in WORDS["surnames"] and len(name) <= 3
        return (
            parsed
            if is_native or _is_foreign(name) or usual.startswith("nr") or (len(name) == 4 and not by_head)
            else None
        )
    has_name = any(word_class(part).startswith(_NAME_CLASSES) or not word_class(part) for part in parts)
    if by_head in ("group", "Location", "Event") and has_name and len(name) > len(head_of(name)) + (parsed is None):
        return by_head
    return parsed if parsed == "Location" and (_is_foreign(name) or usual) else None


def _is_foreign(name: str) -> bool:
    """Whether it is spelled with the characters that transcribe foreign names."""
    return sum(letter in _FOREIGN for letter in name) * 3 >= len(name) * 2


def _completed(line: Line, last: int) -> int | None:
    """Where a name ends if nouns follow it up to one such as 大学 or 车站."""
    end = None
    for before, word in zip(line.cut[last:], line.cut[last + 1 : last + 1 + _LONGEST_ENDING], strict=False):
        if word.start != before.end or word.kind != "han" or word.text in line.known.breaks:
            break
        if kind_of(word.text) in ("group", "Location", "Event") and word.text not in line.known.vague | _CATEGORIES:
            end = word.end if not word_class(word.text).startswith(("v", "ns", "p")) else end
        elif not word_class(word.text).startswith(("n", "vn", "j", "b")) or kind_of(word.text) == "person":
            break
    return end


_CATEGORIES = frozenset(["国家", "城市", "首都", "企业", "单位", "建筑", "河流"])
