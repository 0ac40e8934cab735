"""Notice when a reply about one document uses words of the others that shared its request.

Whatever is kept under a document must come from it alone, or forgetting its neighbour would leave a trace.
"""

from collections.abc import Iterable

from hbrain.language.lexicon import lexicon
from hbrain.language.script import fold
from hbrain.language.words import STOP_WORDS, stem, words
from hbrain.reading.llm.parts import Part

_PLAIN = frozenset(stem(word) for word in lexicon(__file__, "plain_words")["plain"].split())


class Neighbours:
    def __init__(self, part: Part, batch: Iterable[Part]) -> None:
        others = "\n".join(other.shown for other in batch if other.document != part.document)
        own_text = fold(part.shown)
        foreign = telling(others) - telling(part.shown) if others else set()
        self._words = {word for word, kind in foreign if kind != "han"}
        # Where a Chinese word is cut depends on its context, so it is sought as a string.
        self._strings = {word for word, kind in foreign if kind == "han" and word not in own_text}

    def lent(self, text: str) -> bool:
        """Whether the text holds a word that only a neighbour has, other than the plain words of any explanation."""
        if not (self._words or self._strings):
            return False
        folded = fold(text)
        return any(word in folded for word in self._strings) or any(word in self._words for word, _ in telling(text))


def telling(text: str) -> set[tuple[str, str]]:
    """The root and the kind of each word that says what a text is about."""
    found = set()
    for word in words(text):
        root = stem(word.text) if word.kind == "latin" else word.text
        if word.text not in STOP_WORDS and root not in _PLAIN and (len(root) > 1 or word.kind == "digits"):
            found.add((root, word.kind))
    return found
