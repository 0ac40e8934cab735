"""The English reader's word lists, as sets and tables to look words up in."""

from typing import Literal

from hbrain.domain.propositions import Connector, Modality, Quantifier
from hbrain.language.gate_words import by_word, gate_words
from hbrain.language.lexicon import lexicon

Effect = Modality | Literal["not", "plain"]
"""What a word does to the gates of the verb that it governs."""

Amount = Quantifier | Literal["any"]

_LISTS = lexicon(__file__, "words")

WORDS: dict[str, frozenset[str]] = {name: frozenset(words) for name, words in _LISTS["sets"].items()}
QUANTIFIERS: dict[str, Amount] = by_word(_LISTS["quantifiers"], {"any": ["any"]})
PROPORTIONS: dict[str, str] = by_word(_LISTS["proportions"])
INDEFINITES: dict[str, tuple[Amount, str]] = _LISTS["indefinites"]
PRONOUNS: dict[str, str] = by_word(_LISTS["pronouns"])
GOVERNORS: dict[str, dict[str, Effect]] = {name: by_word(table) for name, table in _LISTS["governors"].items()}
CAUSATIVES: dict[str, Effect] = by_word(_LISTS["causatives"])
CAUSAL: dict[str, str] = by_word(_LISTS["causal"])
SUBORDINATORS: dict[str, str] = by_word(_LISTS["subordinators"])
SEQUELS: dict[str, str] = by_word(_LISTS["sequels"])
COMPARISONS: dict[str, str] = by_word(_LISTS["comparisons"])
ATTITUDES: dict[str, str] = by_word(_LISTS["attitudes"])
ADVERBS: dict[str, str] = by_word(_LISTS["adverbs"])
CONNECTORS: dict[str, Connector] = by_word(gate_words("en").connector)


def is_reporting(verb: str) -> bool:
    return CONNECTORS.get(verb) in ("speech", "cognition")
