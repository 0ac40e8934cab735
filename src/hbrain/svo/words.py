"""The one normal form in which the words of concepts and verbs are compared."""

import re
import threading
from functools import lru_cache

import Stemmer

from hbrain.language.lexicon import lexicon
from hbrain.language.script import fold

_IRREGULAR: dict[str, str] = lexicon(__file__, "words")["irregular"]
_LATIN_WORD = re.compile("[a-z]+")
_SPACING = re.compile(r"[\s_]+|(?<=\w)-(?=\w)")
_STEMMER, _stemming = Stemmer.Stemmer("english"), threading.Lock()


@lru_cache(maxsize=1 << 16)
def word_key(word: str) -> str:
    """Equal for the forms of one word, whatever their case, width, script, number or tense."""
    with _stemming:  # a stemmer keeps state between words
        return _LATIN_WORD.sub(_stem, _SPACING.sub(" ", fold(word)).strip())


def _stem(found: re.Match[str]) -> str:
    stem = str(_STEMMER.stemWord(_IRREGULAR.get(found[0], found[0])))
    return stem[:-1] if len(stem) > 3 and stem.endswith("us") else stem  # the stemmer leaves "menus" and "GPUs"
