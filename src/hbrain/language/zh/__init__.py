"""Chinese sentences as tagged words.

The dependency parser is not run: a clause grammar over these words (`svo.chinese`) finds far more of a sentence's
subjects, verbs and objects. So the tokens are `Word`s with no heads.
"""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from hbrain.language.tree import Named, Tree
from hbrain.language.zh.cutting import cut, spelling
from hbrain.language.zh.tagging import Word, document, tagged

if TYPE_CHECKING:
    from spacy.language import Language

__all__ = ["Word", "parse"]

_BATCH = 128


def parse(pipeline: "Language", sentences: Sequence[str], *, named: bool) -> list[Tree]:
    batches = (sentences[start : start + _BATCH] for start in range(0, len(sentences), _BATCH))
    return [tree for batch in batches for tree in _parse(pipeline, batch, named=named)]


def _parse(pipeline: "Language", sentences: Sequence[str], *, named: bool) -> list[Tree]:
    cuts = [cut(spelling(sentence)) for sentence in sentences]
    words = tagged(pipeline, sentences, cuts)
    names = _names(pipeline, words) if named else [[] for _ in sentences]
    return [Tree(text, "zh", list(own), found) for text, own, found in zip(sentences, words, names, strict=True)]


def _names(pipeline: "Language", sentences: list[list[Word]]) -> list[list[Named]]:
    docs = (document(pipeline, [word.lemma for word in words]) for words in sentences)
    recognised = pipeline.get_pipe("ner").pipe(docs)  # type: ignore[attr-defined]
    return [
        [Named(words[name.start].start, words[name.end - 1].end, name.label_) for name in doc.ents]
        for words, doc in zip(sentences, recognised, strict=True)
    ]
