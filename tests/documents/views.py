"""What a user would see of a document."""

from hbrain.documents import split_passages
from hbrain.domain.source import Converted


def quotes(document: Converted) -> list[str]:
    return [document.markdown[start:end] for passage in split_passages(document) for start, end in passage.sentences]


def passage_with(document: Converted, words: str):
    (found,) = (one for one in split_passages(document) if words in document.markdown[one.start : one.end])
    return found
