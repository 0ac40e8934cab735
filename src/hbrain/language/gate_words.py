"""The words that set a gate or join two propositions, in each language."""

from collections.abc import Iterable, Mapping
from functools import cache
from typing import TypeVar

import msgspec

from hbrain.domain.propositions import Connector, Modality, Quantifier
from hbrain.language.lexicon import lexicon
from hbrain.language.script import Language

Value = TypeVar("Value")


class GateWords(msgspec.Struct, frozen=True):
    """The first word of each list is the one that the notation prints."""

    negators: tuple[str, ...]
    passive: tuple[str, ...]
    quantifier: dict[Quantifier, tuple[str, ...]]
    modality: dict[Modality, tuple[str, ...]]
    connector: dict[Connector, tuple[str, ...]]
    backward: dict[str, str] = {}
    """Connectors that put the antecedent after them, each with the word that says the same forwards."""


@cache
def gate_words(language: Language) -> GateWords:
    return msgspec.convert(lexicon(__file__, f"gate_words_{language}"), GateWords)


def by_word(*tables: Mapping[Value, Iterable[str]]) -> dict[str, Value]:
    """What each listed word stands for. A word that is listed twice keeps its first meaning."""
    return dict(reversed([(word, value) for table in tables for value, words in table.items() for word in words]))
