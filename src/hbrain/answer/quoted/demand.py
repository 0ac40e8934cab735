"""What a question demands of a sentence: its names, the rest of its words, and a kind of thing."""

import re
from collections.abc import Mapping, Set
from typing import NamedTuple

from hbrain.language import names
from hbrain.language.lexicon import lexicon
from hbrain.language.script import fold
from hbrain.language.words import STOP_WORDS, Word, stem, terms, words
from hbrain.providers.embedder import Embedder
from hbrain.recall.entry import Entry
from hbrain.recall.index.vectors import VectorSet


class Kind(NamedTuple):
    asks: re.Pattern[str]
    holds: re.Pattern[str] | None
    """None for a name."""
    beside: re.Pattern[str]


WORDS = lexicon(__file__, "words")
_KINDS = [
    Kind(re.compile(k["asks"]), re.compile(k["holds"]) if "holds" in k else None, re.compile(k.get("beside", "")))
    for k in WORDS["kinds"].values()
]
_ASKS_MEANING = [re.compile(pattern) for pattern in WORDS["asks_meaning"]]
_LIGHT = STOP_WORDS.union(WORDS["light"].split())
_NUMBER = re.compile(r"\d+")
_CODE = re.compile(r"[A-Z]{1,6}-?\d+")
_ROOT = 5
_TOPIC_WEIGHT = 0.6


def forms(text: str) -> set[str]:
    """A text's terms, and the roots by which `director` meets `directed`."""
    found = set(terms(words(text)))
    return found | {term[:_ROOT] for term in found}


class Demand:
    def __init__(self, entry: Entry, embedder: Embedder) -> None:
        self._entry, self._folded = entry, fold(entry.question)
        content = [word for word in entry.words if word.text not in STOP_WORDS]
        content = [word for word in content if word.text not in _LIGHT] or content
        spans = [(name.start, name.end) for name in entry.names if name.sure]
        spans += [found.span() for found in _CODE.finditer(entry.question)]
        spans = [spans[place] for place in names.longest(spans)]
        self.names = [own for start, end in spans if (own := [w for w in content if start <= w.start < end])]
        """The words of each name."""
        self.likely_names = [[word] for word in content if names.is_chinese_name(word) and _LIGHT.isdisjoint(word.text)]
        topics = spans + [(name.start, name.end) for name in entry.names if name.weight > _TOPIC_WEIGHT]
        self.words = content
        self.rest = [word for word in content if not any(start <= word.start < end for start, end in topics)] or content
        """What is asked about the names."""
        self.kind = next((kind for kind in _KINDS if kind.asks.search(self._folded)), None)
        term = next((found["term"] for asks in _ASKS_MEANING if (found := asks.match(self._folded.strip()))), None)
        self._meaning = re.compile(re.escape(term) + WORDS["gives_meaning"]) if term else None
        bare = "".join(c for at, c in enumerate(entry.question) if not any(start <= at < end for start, end in topics))
        self.rest_vector = (
            VectorSet.of(embedder.embed([bare], query=True)) if topics and self.rest is not content else entry.vector
        )

    def share(self, wanted: list[Word], held: Set[str], alike: Mapping[str, float] = {}) -> float:
        """How much of some of the question's words a text holds, by their rarity.

        `held` is the text's `forms`, and `alike` says how near it comes to a word in other words.
        """
        weights = [self._entry.rarity(word) for word in wanted]
        shares = [max(_held(word, held), alike.get(word.text, 0)) for word in wanted]
        return sum(weight * share for weight, share in zip(weights, shares, strict=True)) / (sum(weights) or 1)

    @property
    def wants_value(self) -> bool:
        """Whether only a date or an amount can answer."""
        return bool(self.kind and self.kind.holds)

    def is_defined_by(self, sentence: str) -> bool:
        return bool(self._meaning and self._meaning.search(fold(sentence)))

    def is_met_by(self, sentence: str) -> bool:
        """Whether it holds a thing of the kind asked for, other than those of the question itself."""
        if self.kind is None:
            return False
        if self.kind.holds:
            given = set(_NUMBER.findall(self._folded))
            return bool(self.kind.holds.search(_NUMBER.sub(lambda n: "" if n[0] in given else n[0], fold(sentence))))
        cut, asked = words(sentence), "".join(word.text for word in self._entry.words)
        found = [*names.capitalised(sentence, cut), *(w.text for w in cut if names.is_chinese_name(w))]
        return any(name not in asked for name in found) and bool(self.kind.beside.search(sentence))


def _held(word: Word, held: Set[str]) -> float:
    if word.kind == "digits":
        return word.text in held
    if word.kind != "han":
        return stem(word.text)[:_ROOT] in held
    text = word.text
    pairs = [text[at : at + 2] for at in range(len(text) - 1)] or [text]
    if len(text) > 3 and text[:2] in held and text[-2:] in held:  # a compound, whose parts may stand apart
        return 1
    return 0.7 * sum(pair in held for pair in pairs) / len(pairs) + 0.3 * sum(c in held for c in text) / len(text)
