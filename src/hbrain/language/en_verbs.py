"""Find the verb that the tagger took for a noun, from the dictionary and the tagger's own second thoughts."""

from collections.abc import Iterator, Sequence
from functools import cache, cached_property
from typing import TYPE_CHECKING, Any, NamedTuple

from hbrain.language.lexicon import lexicon
from hbrain.language.tree import Token

if TYPE_CHECKING:
    import spacy
    from spacy.tokens import Doc

WORDS = {name: frozenset(words) for name, words in lexicon(__file__, "en")["words"].items()}

FINITE = frozenset({"VBZ", "VBD", "VBP", "MD"})
OPENS_NOUN_PHRASE = frozenset({"DT", "PDT", "PRP", "PRP$", "CD", "JJ", "JJR", "JJS", "NN", "NNS", "NNP", "NNPS", "$"})

_CLOSES_SUBJECT = frozenset({"NN", "NNS", "NNP", "NNPS", "PRP", "CD", "WP", "VBG", "JJ", "VB", "VBP", "FW", "-RRB-"})
_ENDINGS = {
    "VBZ": (("ies", "y"), ("s", ""), ("es", "")),
    "VBD": (("ied", "y"), ("ed", "e"), ("ed", "")),
    "VBG": (("ing", "e"), ("ing", "")),
}
_OBJECT_BONUS, _DISAGREEMENT_COST = 4.0, 5.0  # in the tagger's logits


class Verb(NamedTuple):
    token: Token
    tag: str
    lemma: str


class _Dictionary(NamedTuple):
    verbs: frozenset[str]
    nouns: frozenset[str]
    irregular: Any


class VerbFinder:
    """The verbs that the words of one parsed sentence could be."""

    def __init__(self, pipeline: "spacy.Language", doc: "Doc") -> None:
        self._pipeline, self._doc = pipeline, doc

    def spelling(self, token: Token) -> str:
        """The word in full, where the text has a contraction's part."""
        parsed = self._doc[token.index]
        return token.text if parsed.norm_ == parsed.lower_ or token.tag == "POS" else parsed.norm_

    def can_be_noun(self, token: Token) -> bool:
        return token.text.lower() in _dictionary(self._pipeline).nouns

    def forms(self, token: Token, tags: Sequence[str]) -> Iterator[Verb]:
        """The token as a verb, under each of these tags that its spelling allows."""
        if token.text.islower() and token.tag not in ("IN", "DT", "PRP", "RB", "CC", "MD", "TO"):
            for tag in tags:
                if lemma := self._lemma(token.text, tag):
                    yield Verb(token, tag, lemma)

    def likeliest(self, clause: Sequence[Token], tags: Sequence[str]) -> Verb | None:
        """The word of the clause that best serves as its verb, with a subject before it."""
        scored = []
        for place, token in enumerate(clause):
            before = [word for word in clause[:place] if word.tag != "RB"]
            if before and before[-1].tag in _CLOSES_SUBJECT and (before[-1].tag != "JJ" or len(before) > 1):
                has_object = place + 1 < len(clause) and clause[place + 1].tag in OPENS_NOUN_PHRASE
                scored += [
                    (self._belief(verb) + _OBJECT_BONUS * has_object - _DISAGREEMENT_COST * _clashes(tag, before), verb)
                    for verb in self.forms(token, tags)
                    if (tag := verb.tag) != "VBP" or any(map(_is_plural, before))
                ]
        return max(scored, key=lambda pair: pair[0])[1] if scored else None

    def _belief(self, verb: Verb) -> float:
        labels, logits = self._logits
        own = logits[verb.token.index]
        alike = {"VB": "VBP", "VBP": "VB", "VBD": "VBN", "VBN": "VBD"}.get(verb.tag, verb.tag)
        return float(max(own[labels.index(verb.tag)], own[labels.index(alike)]) - own.max())

    @cached_property
    def _logits(self) -> tuple[tuple[str, ...], Any]:
        tagger: Any = self._pipeline.get_pipe("tagger")
        return tagger.labels, tagger.model.predict([self._doc])[0]

    def _lemma(self, word: str, tag: str) -> str | None:
        verbs, _, irregular = _dictionary(self._pipeline)
        if tag in ("VB", "VBP"):
            return word if word in verbs else None
        ending = "VBZ" if word.endswith("s") else "VBG" if word.endswith("ing") else "VBD"
        if ending != ("VBD" if tag == "VBN" else tag):
            return None
        if word in WORDS["unchanging"]:
            return word
        stems = (word.removesuffix(old) + new for old, new in _ENDINGS[ending] if word.endswith(old))
        return next(iter(irregular.get(word, ())), None) or next((stem for stem in stems if stem in verbs), None)


def _is_plural(token: Token) -> bool:
    return token.tag in ("NNS", "NNPS", "PRP", "CC") or (token.tag == "NNP" and token.text.endswith("s"))


def _clashes(tag: str, before: Sequence[Token]) -> bool:
    """Whether a verb of this tag is unlikely straight after these words."""
    last = before[-1]
    return (tag == "VBZ" and last.tag == "NNS") or (tag == "VBP" and not _is_plural(last))


@cache
def _dictionary(pipeline: "spacy.Language") -> _Dictionary:
    lemmatizer: Any = pipeline.get_pipe("lemmatizer")
    index, exceptions = (lemmatizer.lookups.get_table(name) for name in ("lemma_index", "lemma_exc"))
    return _Dictionary(frozenset(index["verb"]) | WORDS["verbs"], frozenset(index["noun"]), exceptions["verb"])
