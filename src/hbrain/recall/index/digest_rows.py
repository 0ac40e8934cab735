"""The nodes of a passage's digest, with the keys that people's decisions name them by, and their rows."""

import re
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple, get_args

from hbrain.domain.digest import Named, NodeType, Point
from hbrain.domain.stored import StoredPassage
from hbrain.language.lexicon import lexicon
from hbrain.language.sentences import plain
from hbrain.language.words import STOP_WORDS, stem, words
from hbrain.recall.index.knowledge_rows import entity_key
from hbrain.recall.index.layout import Layout, RowSink, layout
from hbrain.recall.index.table import key_of

NODES = layout("digest_nodes", key="u8", name="u8", sentence="u2", weight="f4", done="?")
"""By the place of the type in `NODE_TYPES`. `name` is the key of the entity of the same name, or 0 for a statement."""

WORDS = layout("digest_words", key="u8")
"""By word: the statements that hold it."""

DIGEST_TABLES: list[Layout] = [NODES, WORDS]
NODE_TYPES: tuple[NodeType, ...] = get_args(NodeType)

_FILLERS = STOP_WORDS.union(lexicon(__file__, "digest_rows")["fillers"].split())
_NOT_WORDS = re.compile(r"^\[[xX]\]|\W+")


class Node(NamedTuple):
    key: int
    type: NodeType
    point: Point
    named: Named | None = None


def statement_key(passage: StoredPassage, sentence: int, kind: str, place: int) -> int:
    """From the words of the whole sentence, so that it outlasts edits elsewhere and another reader's wording."""
    return key_of(f"{passage.document}\n{kind}\n{place}\n{_NOT_WORDS.sub('', passage.sentence(sentence)).lower()}")


def content_words(text: str) -> list[str]:
    """Those that say what a statement is about, in order and once each."""
    cut = (word.text for word in words(text) if word.kind != "digits")
    return list(dict.fromkeys(stem(word) for word in cut if len(word) > 1 and word not in _FILLERS))


def quote_of(passage: StoredPassage, point: Point) -> str:
    return passage.text[point.start - passage.layout.start : point.end - passage.layout.start]


def nodes_of(passage: StoredPassage) -> Iterator[Node]:
    before: Counter[tuple[int, str]] = Counter()
    for point in passage.reading.digest.points if passage.reading.digest else ():
        if point.kind != "Gist":
            place = point.sentence, point.kind
            yield Node(statement_key(passage, *place, before[place]), point.kind, point)
            before[place] += 1
        for named in point.names:
            yield Node(key_of(f"{passage.document}\n{named.name.lower()}"), named.type, point, named)


def add_digest_rows(sink: RowSink, passage: StoredPassage) -> None:
    for key, kind, point, named in nodes_of(passage):
        name = entity_key(named.name) if named else 0
        sink.add(NODES, NODE_TYPES.index(kind), key, name, point.sentence, point.weight, point.done and not named)
        for word in () if named else content_words(point.text or plain(quote_of(passage, point))):
            sink.add(WORDS, key_of(word), key)
