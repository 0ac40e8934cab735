"""The nouns, verbs and patterns of each language, as tables to look words up in."""

import re
from functools import cache, lru_cache
from typing import Literal

import msgspec

from hbrain.domain.knowledge import EntityType, RelationType
from hbrain.language.gate_words import by_word
from hbrain.language.lexicon import any_of, lexicon
from hbrain.language.script import Language, fold, han_count
from hbrain.language.words import stem
from hbrain.language.zh.dictionary import word_class

Kind = EntityType | Literal["person", "group"]
"""An entity type, with agents told apart: only a person is "she", or goes by a surname."""

AUXILIARIES = frozenset({"is", "was", "are", "were"})
_UNSTRESSED = AUXILIARIES | {"a", "an", "the"}
_LONGEST_CHINESE_HEAD = 4
_NO_NOUNS = ("v", "a", "b", "c", "d", "f", "m", "p", "r")
_PLURAL_ENDINGS = {"ies": "y", "theses": "thesis", "yses": "ysis", "roes": "ro", "sses": "ss", "xes": "x", "shes": "sh"}
_PLURAL_ENDINGS |= {"tches": "tch", "nches": "nch", "rches": "rch", "eaches": "each", "s": ""}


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
        self.headless, self.trades, self.classes = (
            frozenset(nouns.get(name, "").split()) for name in ("headless", "trades", "classes")
        )
        self.inner_break = re.compile(any_of(word for word in self.breaks if len(word) > 1))
        """Chinese words that no term holds, even where the dictionary has joined them to a neighbour."""
        self.owners = tuple(nouns.get("owners", "").split())
        self._irregular: dict[str, str] = verbs["irregular"]
        self._key = lru_cache(maxsize=1 << 12)(self._stemmed)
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

    def _stemmed(self, phrase: str) -> str:
        words = [word for word in fold(phrase).split() if word not in _UNSTRESSED]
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
    endings = ("s",) if noun.endswith(("movies", "cookies")) else _PLURAL_ENDINGS
    return next(noun.removesuffix(ending) + _PLURAL_ENDINGS[ending] for ending in endings if noun.endswith(ending))


@lru_cache(maxsize=1 << 14)
def head_of(phrase: str) -> str:
    """The listed noun that a phrase is a kind of, or "": "university" for "Universities of Kansas"."""
    folded = fold(phrase)
    if han_count(folded[-1:]):
        endings = (folded[-size:] for size in range(_LONGEST_CHINESE_HEAD, 0, -1))
        known = vocabulary("zh")
        head = next((ending for ending in endings if ending in known.kinds), "")
        is_bound = len(head) == 1 and (folded[-2:] in known.headless or word_class(folded[-2:]) in _NO_NOUNS)
        return "" if is_bound else head
    words = re.findall(r"[a-z]+", re.split(r" (?:of|for|on|in|at) ", folded)[0])[-1:]
    return next((form for word in words for form in (word, singular(word)) if form in vocabulary("en").kinds), "")


@lru_cache(maxsize=1 << 14)
def kind_of(phrase: str) -> Kind | None:
    """What a phrase names, by its head."""
    head = head_of(phrase)
    return vocabulary("en" if head.isascii() else "zh").kinds.get(head)
