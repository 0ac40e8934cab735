"""Run the parser."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from hbrain.language.tree import Tree

if TYPE_CHECKING:
    import spacy


def parse(pipeline: "spacy.Language", sentences: Sequence[str], *, named: bool) -> list[Tree]:
    return [Tree.of(doc, "en") for doc in pipeline.pipe(sentences, disable=[] if named else ["ner"], batch_size=128)]
