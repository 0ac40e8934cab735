"""The rows by which statements that may disagree find each other. They hold hashes and numbers, and no text."""

from collections.abc import Iterator

from hbrain.domain.stored import StoredPassage
from hbrain.recall.claims import Statement, statements
from hbrain.recall.claims.leeway import details, gist, spares
from hbrain.recall.index.layout import Layout, RowSink, layout
from hbrain.recall.index.table import key_of

CLAIMS = layout("claims", number="u2", stance="u4", topic="u4", whole="?")
"""By frame: the statements that have it. `number` is the place among the passage's statements.

Two can only disagree if their stances differ, their topics do not, and the frame stands for the `whole` of either.
"""

FRAMES = layout("frames", frame="u8")
"""By passage address: the frames of its statements."""

CLAIM_TABLES: list[Layout] = [CLAIMS, FRAMES]

_HASH_BITS, _LAST_NUMBER = 0xFFFFFFFF, 0xFFFF
_LEAST_WORDS = 2
_LEAST_DENIED = 3


def add_claim_rows(sink: RowSink, passage: StoredPassage) -> None:
    for number, statement in zip(range(_LAST_NUMBER), statements(passage), strict=False):
        stance, topic = _stance(statement), _key("", statement.topic) & _HASH_BITS if statement.topic else 0
        for frame, whole in dict(sorted(_frames(statement))).items():
            sink.add(CLAIMS, frame, number, stance, topic, whole)
            sink.add(FRAMES, passage.address, frame)


def _frames(statement: Statement) -> Iterator[tuple[int, bool]]:
    """Its gist, and what is left of that without each part that a statement opposed to it may lack or reword."""
    if statement.office:
        yield from _frames(statement._replace(office=frozenset()))
    kind, words = "holder" if statement.office else "", gist(statement)
    if statement.office or len(words) + len(statement.values) >= _LEAST_WORDS:
        yield _key(kind, words), True
    yield from ((_key(kind, words - spare.words), spare.verb is not None) for spare in spares(statement))
    if len(statement.words) >= _LEAST_DENIED and statement.negative:
        yield _key("denial", words), True
    elif len(statement.words) > _LEAST_DENIED and not statement.office:
        yield from ((_key("denial", words - detail), False) for detail in details(statement))


def _stance(statement: Statement) -> int:
    values = [(value.amount.size, value.amount.upto) if value.amount else value.date for value in statement.values]
    signs = sorted(word for word, sign in statement.signs.items() if sign < 0)
    return key_of(f"{statement.denied} {statement.modal} {signs} {values} {statement.holder}") & _HASH_BITS


def _key(kind: str, words: frozenset[str]) -> int:
    return key_of(f"{kind}|{' '.join(sorted(words))}")
