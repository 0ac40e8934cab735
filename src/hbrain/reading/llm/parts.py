"""A part: as much of one document as an LLM is asked about at a time."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import groupby
from typing import NamedTuple

from hbrain.domain.stored import ORDINAL_BITS, StoredPassage
from hbrain.language import names
from hbrain.language.script import Language, fold, language_of, width
from hbrain.language.sentences import plain
from hbrain.language.words import words
from hbrain.providers.llm import count_tokens, inert

PART_WIDTH = 2400
"""It depends on no setting, so cached replies outlast a change of cap or context."""

_SHORTEST_QUOTE = 3


class Place(NamedTuple):
    """A sentence of a document."""

    passage: int
    sentence: int


class Line(NamedTuple):
    passage: StoredPassage
    number: int
    text: str

    @property
    def place(self) -> Place:
        return Place(self.passage.ordinal, self.number)


@dataclass(frozen=True, eq=False)
class Part:
    lines: tuple[Line, ...]
    note: str = ""
    """What follows the text in the prompt, such as items to score. It too must come from this document alone."""

    @property
    def serial(self) -> int:
        return self.lines[0].passage.address >> ORDINAL_BITS

    @property
    def document(self) -> str:
        return self.lines[0].passage.document

    @cached_property
    def text(self) -> str:
        """The sentences, under the headings and the table header or list lead-in that they need."""
        shown: list[str] = []
        heading = lead = ""
        for _, group in groupby(self.lines, key=lambda line: line.passage.address):
            lines = list(group)
            passage = lines[0].passage
            if passage.heading != heading:
                shown.append(f"# {(heading := passage.heading)}")
            if passage.lead not in ("", lead):
                shown.append(plain(lead := passage.lead))
            shown.append((" " if passage.layout.kind == "prose" else "\n").join(line.text for line in lines))
        return "\n".join(shown)

    @cached_property
    def shown(self) -> str:
        return "\n".join(filter(None, (inert(self.text), self.note)))

    @cached_property
    def tokens(self) -> int:
        return count_tokens(self.text)

    @cached_property
    def language(self) -> Language:
        return language_of(self.text)

    @cached_property
    def names(self) -> frozenset[str]:
        """The people, places and things that it names, as far as the local reader can tell."""
        found = {names.name_of(self.lines[0].passage.title)}
        for passage, number, text in self.lines:
            found.update(names.capitalised(text, words(text)))
            found.update(names.name_of(n.text) for n in passage.reading.of(number).names if not names.is_value(n.label))
        return frozenset(found - {""})

    def holds(self, phrase: str) -> bool:
        return bool(letters := bare(phrase)) and letters in self._bare_text

    def locate(self, quote: str) -> Line | None:
        """The sentence in which a quote begins. Case, width, script, spacing and punctuation may differ."""
        letters = bare(quote)
        if width(letters) < _SHORTEST_QUOTE:
            return None
        for line, own in zip(self.lines, self._bare_lines, strict=True):
            if letters in own:
                return line
        offset = "".join(self._bare_lines).find(letters)
        for line, own in zip(self.lines, self._bare_lines, strict=True):
            if 0 <= offset < len(own):
                return line
            offset -= len(own)
        return self.lines[0] if letters in self._bare_text else None  # it quotes the heading or the lead-in

    def halves(self) -> "tuple[Part, ...]":
        """None, if it is one sentence."""
        middle = len(self.lines) // 2
        return (replace(self, lines=self.lines[:middle]), replace(self, lines=self.lines[middle:])) if middle else ()

    def with_note(self, tag: str, lines: Sequence[str]) -> "Part":
        return replace(self, note="\n".join((f"<{tag}>", *map(inert, lines), f"</{tag}>")))

    @cached_property
    def _bare_lines(self) -> list[str]:
        return [bare(line.text) for line in self.lines]

    @cached_property
    def _bare_text(self) -> str:
        return bare(self.text)


def parts_of(document: Sequence[StoredPassage], kinds: Sequence[str] = ("prose", "table")) -> Iterator[Part]:
    """Runs of whole passages."""
    run: list[Line] = []
    filled = 0
    for passage in document:
        if passage.layout.kind not in kinds:
            continue
        lines = [Line(passage, number, text) for number, text in enumerate(map(plain, passage.sentences())) if text]
        size = sum(width(line.text) for line in lines)
        if run and filled + size > PART_WIDTH:
            yield Part(tuple(run))
            run, filled = [], 0
        run += lines
        filled += size
    if run:
        yield Part(tuple(run))


def bare(text: str) -> str:
    """Only the folded letters and digits."""
    return "".join(filter(str.isalnum, fold(text)))
