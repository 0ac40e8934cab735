"""The nouns, verbs and patterns of each language, as tables to look words up in."""

import re
from functools import cache, lru_cache
from typing import Literal

import msgspec

from hbrain.domain.knowledge import EntityType, RelationType
from hbrain.language.gate_words import by_word
from hbrain.language.lexicon import lexicon
from hbrain.language.script import Language, fold, han_count
from hbrain.language.words import stem

Kind = EntityType | Literal["person", "group"]
"""An entity type, with agents told apart: only a person is "she", or goes by a surname."""

AUXILIARIES = frozenset({"is", "was", "are", "were"})
_UNSTRESSED = AUXILIARIES | {"a", "an", "the"}
_LONGEST_CHINESE_HEAD = 4


class Verb(msgspec.Struct, frozen=True):
    """A phrase that states a relation. verbs_en.toml explains the fields."""

    relation: RelationType
    phrases: str
    subject: EntityType | None = None
    object: EntityType | None = None
    only: tuple[EntityType, ...] = ()
    turned: str = ""
    telling: bool = False


class Vocabulary:
    def __init__(self, language: Language) -> None:
        nouns, verbs, patterns = (lexicon(__file__, f"{name}_{language}") for name in ("nouns", "verbs", "patterns"))
        self.kinds: dict[str, Kind] = by_word({kind: words.split() for kind, words in nouns["kinds"].items()})
        self.vague, self.breaks, self.not_names, self.honorifics, self.styles, self.selves = (
            frozenset(nouns[name].split())
            for name in ("vague", "breaks", "not_names", "honorifics", "styles", "selves")
        )
        self._irregular: dict[str, str] = verbs["irregular"]
        self.verbs = {
            self._key(phrase): msgspec.structs.replace(verb, phrases=phrase)
            for verb in msgspec.convert(verbs["verbs"], list[Verb])
            for phrase in re.split(r",\s+", verb.phrases)
        }
        self.wordings: dict[str, str] = patterns.pop("wordings")
        self.definitions = [re.compile(pattern) for pattern in patterns.pop("definitions")]
        self.patterns = {name: re.compile(its.replace("{month}", patterns["month"])) for name, its in patterns.items()}

    def verb(self, phrase: str) -> Verb | None:
        """The entry for a phrase in any tense. Its `phrases` is the one phrase that matched."""
        return self.verbs.get(self._key(phrase))

    def _key(self, phrase: str) -> str:
        words = [word for word in phrase.lower().split() if word not in _UNSTRESSED]
        return " ".join(stem(self._irregular.get(word, word)) for word in words)


@cache
def vocabulary(language: Language) -> Vocabulary:
    return Vocabulary(language)


def type_of(kind: Kind) -> EntityType:
    return "Agent" if kind == "person" or kind == "group" else kind


def singular(noun: str) -> str:
    """An English noun, or a phrase that ends with one, without its regular plural ending."""
    if not noun.endswith("s") or noun.endswith(("ss", "us", "is", "ics", "series", "species", "news")) or len(noun) < 4:
        return noun
    if noun.endswith("ies") and not noun.endswith(("movies", "cookies")):
        return noun[:-3] + "y"
    return noun[:-2] if noun.endswith(("sses", "xes", "shes", "tches", "nches", "rches", "eaches")) else noun[:-1]


@lru_cache(maxsize=1 << 14)
def head_of(phrase: str) -> str:
    """The listed noun that a phrase is a kind of, or "": "university" for "Universities of Kansas"."""
    folded = fold(phrase)
    if han_count(folded[-1:]):
        endings = (folded[-size:] for size in range(_LONGEST_CHINESE_HEAD, 0, -1))
        return next((ending for ending in endings if ending in vocabulary("zh").kinds), "")
    words = re.findall(r"[a-z]+", re.split(r" (?:of|for|on|in|at) ", folded)[0])[-1:]
    return next((form for word in words for form in (word, singular(word)) if form in vocabulary("en").kinds), "")


def kind_of(phrase: str) -> Kind | None:
    """What a phrase names, by its head."""
    head = head_of(phrase)
    return vocabulary("en" if head.isascii() else "zh").kinds.get(head)
