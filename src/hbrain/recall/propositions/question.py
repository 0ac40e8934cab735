"""A question as propositions, whether it came as prose or as a pattern in the notation."""

from typing import NamedTuple

from hbrain import svo
from hbrain.domain.propositions import Concept, Proposition
from hbrain.errors import InputError
from hbrain.language.parser import Parser
from hbrain.language.words import question_words
from hbrain.recall.propositions.words import Word, bare_words, words_in

LONGEST = 2000


class Question(NamedTuple):
    text: str
    roots: list[Proposition]
    """Empty where it is only a few words, or was not understood."""
    topic: Concept | None = None
    """What it is about, when it has no roots."""

    @property
    def words(self) -> list[Word]:
        return list(dict.fromkeys(word for term in (*self.roots, self.topic) for word in words_in(term)))

    @property
    def unread(self) -> list[Word]:
        """The names that its propositions have lost. No sentence answers it without them."""
        read = " ".join(word.text for word in self.words)
        return [word for word in bare_words(self.text) if word.named and word.text.isascii() and word.text not in read]


def read_question(text: str, parser: Parser, *, named: bool = False) -> Question:
    """Raises `NotationError` for a faulty pattern."""
    if not isinstance(text, str) or not text.strip():
        raise InputError("Give a sentence, a question or a pattern: the text is empty")
    if len(text) > LONGEST:
        raise InputError(f"The text has {len(text):,} characters, and at most {LONGEST:,} can be read at once")
    text = text.encode(errors="replace").decode().strip()
    if svo.is_notation(text):
        term = svo.from_notation(text)
        return Question(text, [], term) if isinstance(term, Concept) else Question(text, [term])
    if roots := svo.read_text(text, parser, named=named):
        return Question(text, roots)
    return Question(text, [], Concept(" ".join(word.text for word in question_words(text))))
