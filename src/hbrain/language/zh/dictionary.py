"""What is known about a Chinese word out of context: jieba's dictionary, corrected by words.toml."""

from functools import lru_cache

from hbrain.language.gate_words import by_word, gate_words
from hbrain.language.lexicon import lexicon
from hbrain.language.script import jieba

WORDS = lexicon(__file__, "words")

FIXED_TAGS: dict[str, str] = by_word({tag: words.split() for tag, words in WORDS["tags"].items()})
"""Words that have one part of speech wherever they stand."""

NAME_CLASSES = ("nr", "nrt", "nrfg", "ns", "nt", "nz", "j", "")
"""The classes that a name may have. Most names are in no dictionary."""

_GATES = gate_words("zh")
GATE_WORDS = frozenset(_GATES.negators).union(
    _GATES.backward, *_GATES.quantifier.values(), *_GATES.modality.values(), *_GATES.connector.values()
)
_CLASSES: dict[str, str] = by_word({name: words.split() for name, words in WORDS["classes"].items()})
WHOLE = GATE_WORDS.union(FIXED_TAGS, _CLASSES, WORDS["whole"].split())
"""Words that are never cut apart."""


@lru_cache(maxsize=1 << 16)
def word_class(word: str) -> str:
    """The word's usual class in jieba's tags (v, vn, n, nr, a…), or "" if it is in no dictionary."""
    if word in _CLASSES:
        return _CLASSES[word]
    return tags[0][1] if jieba().has_word(word) and len(tags := jieba().tag(word, False)) == 1 else ""


def is_verb(word: str) -> bool:
    return word_class(word).startswith("v")
