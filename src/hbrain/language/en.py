"""Parse English. The parser is shown plain stand-ins for what it misreads, and the tree keeps the text's words."""

import re
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from hbrain.language.en_repair import Shown, second_reading
from hbrain.language.en_verbs import VerbFinder
from hbrain.language.gate_words import by_word
from hbrain.language.lexicon import any_of, lexicon
from hbrain.language.tree import Named, Token, Tree

if TYPE_CHECKING:
    from spacy.language import Language as Pipeline
    from spacy.tokens import Doc

_LEXICON = lexicon(__file__, "en")
_STAND_INS: dict[str, str] = by_word(_LEXICON["stand_ins"])
_LEMMAS: dict[str, str] = _LEXICON["lemmas"]
_MISREAD = re.compile(
    rf"(?<![^\s(\"“])(?:(?i:{any_of(_STAND_INS)})|{any_of(_LEXICON['words']['shouted'])}"
    r"|(?:^|(?<=, ))(?P<proviso>(?i:provided|assuming))(?= (?:the|an?|it|they|you|we|no|all|s?he) )"
    rf"|{any_of(_LEXICON['words']['prefixes'])}-(?P<stem>[a-z]{{3,}}))(?=[,.;:?!)]*(?:\s|$))",
    re.ASCII,
)

Swaps = dict[int, re.Match[str]]
"""What each stand-in replaced, by its offset in the text that the parser is shown."""


def parse(pipeline: "Pipeline", sentences: Sequence[str], *, named: bool) -> list[Tree]:
    texts = [_with_stand_ins(sentence) for sentence in sentences]
    unparsed = (_one_sentence(pipeline.make_doc(text)) for text, _ in texts)
    docs = pipeline.pipe(unparsed, disable=[] if named else ["ner"], batch_size=128)
    trees, doubtful = [], []
    for sentence, (_, swaps), doc in zip(sentences, texts, docs, strict=True):
        tree = Tree.of(doc, "en")
        finder = VerbFinder(pipeline, doc)
        finder.mend_lemmas(tree.tokens)
        if shown := second_reading(tree.tokens, finder):
            doubtful.append((tree, shown))
        trees.append((tree, sentence, swaps))
    again = pipeline.pipe((_doc_of(pipeline, shown) for _, shown in doubtful), disable=["ner"], batch_size=128)
    for (tree, shown), doc in zip(doubtful, again, strict=True):
        _adopt(tree.tokens, shown, doc)
        _free_auxiliaries(tree.tokens)
    return [_restored(*parsed) for parsed in trees]


def _with_stand_ins(sentence: str) -> tuple[str, Swaps]:
    text, end, swaps = "", 0, {}
    for found in _MISREAD.finditer(sentence):
        text += sentence[end : found.start()]
        written = found[0].lower()
        word = "if" if found["proviso"] else _STAND_INS.get(written) or found["stem"] or written
        swaps[len(text)], end = found, found.end()
        text += word if text else word.capitalize()
    return text + sentence[end:], swaps


def _one_sentence(doc: "Doc") -> "Doc":
    for token in doc[1:]:
        token.is_sent_start = False
    return doc


def _doc_of(pipeline: "Pipeline", shown: list[Shown]) -> "Doc":
    from spacy.tokens import Doc

    words = [one.word for one in shown]
    spaces = [word not in ",.;:?!" and word != "'s" for word in words[1:]]
    return _one_sentence(Doc(pipeline.vocab, words, [*spaces, False]))


def _adopt(tokens: list[Token], shown: list[Shown], doc: "Doc") -> None:
    """Give the tokens the arcs and tags of the words that stood for them."""
    for one, parsed in zip(shown, doc, strict=True):
        token = one.token
        token.head = None if parsed.head.i == parsed.i else shown[parsed.head.i].token
        token.dep, token.children = parsed.dep_, []
        if one.tag:
            token.tag, token.pos, token.lemma = one.tag, one.pos, one.lemma
        else:
            token.tag, token.pos, token.lemma = parsed.tag_, parsed.pos_, parsed.lemma_ or token.text
    for token in tokens:
        if token.head:
            token.head.children.append(token)


def _free_auxiliaries(tokens: list[Token]) -> None:
    """The parser sometimes hangs a verb's subject on its "did"."""
    for token in tokens:
        if token.dep == "aux" and token.head and any(child.dep == "nsubj" for child in token.children):
            verb = token.head
            for child in token.children:
                child.head = verb
            verb.children, token.children = sorted(verb.children + token.children, key=lambda one: one.index), []


def _restored(tree: Tree, sentence: str, swaps: Swaps) -> Tree:
    """The tree over the sentence's own words. Every lemma but a name's is in lower case."""
    if swaps:
        starts, ends = {}, {}
        for token, start, end in _moved_back(tree.tokens, swaps):
            starts[start], ends[end] = token.start, token.end
        tree.named = [Named(starts[one.start], ends[one.end], one.label) for one in tree.named]
        tree.text = sentence
    for token in tree.tokens:
        if token.pos != "PROPN":
            token.lemma = token.lemma.lower()
        if token.pos == "VERB":
            token.lemma = _LEMMAS.get(token.lemma, token.lemma)
    return tree


def _moved_back(tokens: list[Token], swaps: Swaps) -> Iterator[tuple[Token, int, int]]:
    """Put each token back in the sentence, and give it with the span that it had before."""
    shift = 0
    for token in tokens:
        start, end = token.start, token.end
        token.start += shift
        if found := swaps.get(start):
            token.lemma = found[0].removesuffix(found["stem"]) + token.lemma if found["stem"] else found[0]
            token.text, shift = found[0], found.end() - end
        yield token, start, end
