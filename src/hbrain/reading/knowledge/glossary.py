"""The things of one document, under every name that it gives them."""

from collections.abc import Iterator

from hbrain.language.names import name_of
from hbrain.reading.knowledge.lines import HEAD, Form, Line, Mention, Thing
from hbrain.reading.knowledge.vocabulary import kind_of, singular


class Glossary:
    def __init__(self) -> None:
        self._things: dict[str, Thing] = {}
        self._prefixes: set[str] = set()

    def get(self, name: str) -> Thing | None:
        return self._by_key(name_of(name))

    def enter(self, name: str, form: Form) -> Thing | None:
        """The thing of this name, new if need be. None if these words cannot be a name."""
        key = name.replace(" ", "") if form == "value" else name_of(name)  # 1.5% is not 15%
        if not key:
            return None
        if form == "value":
            return self._things.setdefault(f"={key}", Thing(name, form))
        thing = self._by_key(key)
        if thing is None:
            thing = Thing(name, form)
            if form == "term":
                thing.name, key = singular(name), singular(key)
                thing.suggest(kind_of(thing.name), HEAD)
            self._file(key, thing)
        return thing

    def equate(self, name: str, thing: Thing) -> None:
        """From now on `name` means `thing` in this document."""
        if key := name_of(name):
            self._file(key, thing)

    def matches(self, line: Line) -> Iterator[Mention]:
        """The longest known name at each word of a sentence."""
        cut, text = line.cut, line.text
        for first, opening in enumerate(cut):
            key, longest = "", None
            for last in range(first, len(cut)):
                word = cut[last]
                if last > first and text[cut[last - 1].end : word.start].strip(" -.'’·&:!") not in ("", ","):
                    break
                key += word.text
                thing = self._by_key(key)
                if thing and _is_written_as(thing, text, opening.start, word.end):
                    longest = Mention(opening.start, word.end, thing)
                if key not in self._prefixes:
                    break
            if longest:
                yield longest

    def _by_key(self, key: str) -> Thing | None:
        if thing := self._things.get(key):
            return thing
        thing = self._things.get(singular(key)) if key[-1:] == "s" else None
        return thing if thing and thing.form == "term" else None

    def _file(self, key: str, thing: Thing) -> None:
        self._things[key] = thing
        self._prefixes.update(key[:size] for size in range(1, len(key) + 1))


def _is_written_as(thing: Thing, text: str, start: int, end: int) -> bool:
    """A name of one word needs its capital, or the band June would be every june. A term is not half a word."""
    if thing.form == "name":
        return not text[start:end].islower() or not text[start:end].isalpha()
    return "-" not in (text[start - 1 : start], text[end : end + 1]) and "," not in text[start:end]
