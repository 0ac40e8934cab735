"""The reader that needs no LLM: a dependency parser and lexicons."""

from collections.abc import Iterator, Sequence
from itertools import islice

from hbrain import svo
from hbrain.domain.batching import batches
from hbrain.domain.propositions import Concept
from hbrain.domain.reading import LOCAL_READER, DocumentReading, Name, Reading, SentenceReading
from hbrain.domain.stored import StoredPassage
from hbrain.language.names import parsed_names
from hbrain.language.parser import Parser
from hbrain.language.sentences import plain
from hbrain.language.tree import Tree
from hbrain.reading.digest import with_digest
from hbrain.reading.knowledge import with_knowledge
from hbrain.reading.rules import with_rules

_SENTENCES_AT_ONCE = 1000


class LocalReader:
    name = LOCAL_READER

    def __init__(self, parser: Parser) -> None:
        self._parser = parser

    def read(self, documents: Sequence[Sequence[StoredPassage]]) -> list[DocumentReading]:
        """A reading of each passage of each document."""
        readings = self._read([passage for document in documents for passage in document])
        return [
            DocumentReading(_whole(document, list(islice(readings, len(document)))), self.name)
            for document in documents
        ]

    def _read(self, passages: Sequence[StoredPassage]) -> Iterator[Reading]:
        for batch in batches(passages, _SENTENCES_AT_ONCE, lambda passage: len(passage.layout.sentences)):
            prose = [plain(s) for passage in batch if passage.layout.kind == "prose" for s in passage.sentences()]
            trees = iter(self._parser.parse(prose))
            for passage in batch:
                if passage.layout.kind == "prose":
                    yield _prose(passage, list(islice(trees, len(passage.layout.sentences))))
                elif passage.layout.kind == "svo":
                    yield Reading(tuple(map(_notation, passage.sentences())))
                else:
                    yield Reading()


def _whole(document: Sequence[StoredPassage], readings: list[Reading]) -> list[Reading]:
    """Add the layers that are read from a document as a whole. Each may use those before it."""
    for layer in (with_knowledge, with_rules, with_digest):
        readings = layer(document, readings)
    return readings


def _prose(passage: StoredPassage, trees: Sequence[Tree]) -> Reading:
    return Reading(
        tuple(
            SentenceReading(tuple(Name(*found) for found in parsed_names(tree).items()), propositions)
            for tree, propositions in zip(trees, svo.read(trees, passage.title), strict=True)
        )
    )


def _notation(line: str) -> SentenceReading:
    term = svo.from_notation(line)
    return SentenceReading(propositions=() if isinstance(term, Concept) else (term,))
