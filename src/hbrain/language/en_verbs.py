"""Find the verb that the tagger took for a noun, from the dictionary and the tagger's own second thoughts."""

from collections.abc import Iterator, Sequence
from functools import cache, cached_property
from typing import TYPE_CHECKING, Any, NamedTuple

from hbrain.language.lexicon import lexicon
from hbrain.language.tree import Token

if TYPE_CHECKING:
    from spacy.language import Language as Pipeline
    from spacy.tokens import Doc

WORDS = {name: frozenset(words) for name, words in lexicon(__file__, "en")["words"].items()}

FINITE = frozenset({"VBZ", "VBD", "VBP", "MD"})
OPENS_NOUN_PHRASE = frozenset({"DT", "PDT", "PRP", "PRP$", "CD", "JJ", "JJR", "JJS", "NN", "NNS", "NNP", "NNPS", "$"})

_OPENS_OBJECT = OPENS_NOUN_PHRASE | {"VB", "VBP"}
_FUNCTION_WORDS = frozenset({"IN", "DT", "PRP", "RB", "CC", "MD", "TO"})
_CLOSES_SUBJECT = frozenset(
    {"VBZ", "NN", "NNS", "NNP", "NNPS", "PRP", "CD", "WP", "VBG", "JJ", "VB", "VBP", "FW", "-RRB-"}
)
_ALIKE = {"VB": "VBP", "VBP": "VB", "VBD": "VBN", "VBN": "VBD"}
"""Tags that a regular verb spells the same."""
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
    adjectives: frozenset[str]
    irregular: Any


class VerbFinder:
    """The verbs that the words of one parsed sentence could be."""

    def __init__(self, pipeline: "Pipeline", doc: "Doc") -> None:
        self._pipeline, self._doc = pipeline, doc

    def spelling(self, token: Token) -> str:
        """The word in full, where the text has a contraction's part."""
        parsed = self._doc[token.index]
        return token.text if parsed.norm_ == parsed.lower_ or token.tag == "POS" else parsed.norm_

    def can_be_noun(self, token: Token) -> bool:
        return token.text.lower() in _dictionary(self._pipeline).nouns

    def can_only_be_verb(self, token: Token) -> bool:
        known = _dictionary(self._pipeline)
        word, stem = token.text, token.text.removesuffix("s")
        return stem in known.verbs and known.nouns.isdisjoint((word, stem)) and word not in known.adjectives

    def mend_lemmas(self, tokens: Sequence[Token]) -> None:
        """The lemmatizer leaves as they are the verbs that it does not know."""
        for token in tokens:
            if token.tag in ("VBZ", "VBD", "VBN") and token.lemma == token.text:
                token.lemma = self._lemma(token.text, token.tag) or token.text

    def forms(self, token: Token, tags: Sequence[str]) -> Iterator[Verb]:
        """The token as a verb, under each of these tags that its spelling allows."""
        if token.text.islower() and (token.tag not in _FUNCTION_WORDS or token.dep == "ROOT"):
            for tag in tags:
                is_tagged_so = token.tag in (tag, _ALIKE.get(tag))
                if lemma := self._lemma(token.text, tag) or (is_tagged_so and token.lemma):
                    yield Verb(token, tag, lemma)

    def likeliest(self, clause: Sequence[Token], tags: Sequence[str], *, gapped: bool = False) -> Verb | None:
        """The word of the clause that best serves as its verb. A `gapped` clause has had its object moved out."""
        scored = []
        for place, token in enumerate(clause):
            before = [word for word in clause[:place] if word.tag != "RB"]
            if before and before[-1].tag in _CLOSES_SUBJECT and (before[-1].tag != "JJ" or len(before) > 1):
                fits = gapped != any(word.tag in _OPENS_OBJECT for word in clause[place + 1 : place + 2])
                scored += [
                    (self._belief(verb) + _OBJECT_BONUS * fits - _DISAGREEMENT_COST * _clashes(tag, before), verb)
                    for verb in self.forms(token, tags)
                    if (tag := verb.tag) != "VBP" or any(map(_is_plural, before))
                ]
        return max(scored, key=lambda pair: pair[0])[1] if scored else None

    def _belief(self, verb: Verb) -> float:
        labels, logits = self._logits
        own = logits[verb.token.index]
        alike = _ALIKE.get(verb.tag, verb.tag)
        return float(max(own[labels.index(verb.tag)], own[labels.index(alike)]) - own.max())

    @cached_property
    def _logits(self) -> tuple[tuple[str, ...], Any]:
        tagger: Any = self._pipeline.get_pipe("tagger")
        return tagger.labels, tagger.model.predict([self._doc])[0]

    def _lemma(self, word: str, tag: str) -> str | None:
        verbs, *_, irregular = _dictionary(self._pipeline)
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
def _dictionary(pipeline: "Pipeline") -> _Dictionary:
    lemmatizer: Any = pipeline.get_pipe("lemmatizer")
    index, exceptions = (lemmatizer.lookups.get_table(name) for name in ("lemma_index", "lemma_exc"))
    nouns = frozenset(index["noun"]) | WORDS["verbs_and_nouns"]
    verbs = frozenset(index["verb"]) | WORDS["verbs_and_nouns"] | WORDS["verbs"]
    return _Dictionary(verbs, nouns, frozenset(index["adj"]), exceptions["verb"])
