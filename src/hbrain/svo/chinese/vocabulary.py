"""The grammar's word lists, and the tags that it adds to the tagger's."""

from collections.abc import Callable, Container
from dataclasses import replace
from functools import cache
from typing import Literal

from hbrain.language.gate_words import by_word, gate_words
from hbrain.language.lexicon import lexicon
from hbrain.language.zh import Word

Phrase = list[Word]
Link = Literal[
    "",
    "cause", "condition", "only_if", "unless", "concession", "aim", "explained",  # grammar.toml's openers
    "so", "then", "otherwise", "but", "so_that", "lest", "is_because",  # and its closers
    "when", "after", "circumstance", "case",  # …时, …后, …的情况下 and …的, until their context decides
    "or",
]  # fmt: skip
"""How a clause is tied to its neighbours."""

PAUSES = frozenset("，：")

_GRAMMAR = lexicon(__file__, "grammar")
_GATES = gate_words("zh")

CANONICAL: dict[str, str] = _GRAMMAR["canonical"]
COMPARATIVES: dict[str, str] = _GRAMMAR["comparatives"]
OPENERS: dict[str, Link]
CLOSERS: dict[str, Link]
OPENERS, CLOSERS = (
    by_word({link: listed.split() for link, listed in _GRAMMAR[table].items()}) for table in ("openers", "closers")
)
NEGATORS = frozenset(_GATES.negators)
QUANTIFIERS = by_word(_GATES.quantifier)
MODALITIES = by_word(_GATES.modality)
CONNECTORS = by_word(_GATES.connector)

MODAL, NEGATOR, YES_NO, WH, QUANTIFIER = "MD", "NEG", "YN", "WH", "QUANT"
GATE_TAGS = frozenset({MODAL, NEGATOR, YES_NO})
ADVERBIAL_TAGS = GATE_TAGS | {"AD", "MSP", "CS"}
PREPOSITION_TAGS = frozenset({"P", "BA", "LB"})
OPERATOR_TAGS = ADVERBIAL_TAGS | PREPOSITION_TAGS
DE_TAGS = frozenset({"DEC", "DEG"})


@cache
def listed(*names: str) -> frozenset[str]:
    """The words of the named lists in grammar.toml."""
    return frozenset(word for name in names for word in _GRAMMAR["words"][name].split())


def of_class(*kinds: str) -> frozenset[str]:
    return frozenset(word for word, kind in CONNECTORS.items() if kind in kinds)


CAUSAL = of_class("cause") - CLOSERS.keys()
CAUSATIVE = of_class("causative")
REPORTING = of_class("speech", "cognition")
COMPARING = of_class("comparison") - {CANONICAL["than"]} | COMPARATIVES.keys()


def first(words: Phrase, test: Callable[[Word], bool], start: int = 0) -> int | None:
    return next((place for place in range(start, len(words)) if test(words[place])), None)


def last(words: Phrase, test: Callable[[Word], bool]) -> int | None:
    return next((place for place in reversed(range(len(words))) if test(words[place])), None)


def last_de(words: Phrase) -> int:
    """Where the last 的 is, or zero."""
    return last(words, lambda word: word.tag in DE_TAGS) or 0


def find(words: Phrase, forms: Container[str], start: int = 0) -> int | None:
    return first(words, lambda word: word.lemma in forms, start)


def tag_at(words: Phrase, place: int) -> str:
    return words[place].tag if 0 <= place < len(words) else ""


def form_at(words: Phrase, place: int) -> str:
    return words[place].lemma if 0 <= place < len(words) else ""


def retagged(word: Word, tag: str, verbal: float = 0.0) -> Word:
    return replace(word, tag=tag, verbal=verbal)


def joined(words: Phrase, tag: str) -> Word:
    text, form = "".join(word.text for word in words), "".join(word.lemma for word in words)
    return Word(words[0].index, text, words[0].start, form, words[0].pos, tag, "", verbal=words[0].verbal)


def implied(name: str, tag: str = "VV") -> Word:
    """A word that a construction stands for, such as the 认为 of 在X看来."""
    return Word(-1, CANONICAL[name], -1, CANONICAL[name], "", tag, "", verbal=float(tag == "VV"))
