"""The rows by which statements that may disagree find each other. They hold hashes and numbers, and no text."""

from collections.abc import Iterator

from hbrain.domain.propositions import Concept
from hbrain.domain.stored import StoredPassage
from hbrain.recall.claims import Statement, statements
from hbrain.recall.claims.clauses import words_in
from hbrain.recall.claims.wording import OPTIONAL
from hbrain.recall.index.layout import Layout, RowSink, layout
from hbrain.recall.index.table import key_of

CLAIMS = layout("claims", number="u2", stance="u4", topic="u4", whole="?")
"""By frame: the statements that have it. `number` is the place among the passage's statements.

Two can only disagree if their stances differ, their topics do not, and the frame is the `whole` gist of at least one.
"""

FRAMES = layout("frames", frame="u8")
"""By passage address: the frames of its statements."""

CLAIM_TABLES: list[Layout] = [CLAIMS, FRAMES]

_HASH_BITS, _LAST_NUMBER = 0xFFFFFFFF, 0xFFFF
_LEAST_WORDS = 2
_LEAST_DENIED, _MOST_DETAIL = 3, 4


def add_claim_rows(sink: RowSink, passage: StoredPassage) -> None:
    for number, statement in zip(range(_LAST_NUMBER), statements(passage), strict=False):
        stance, topic = _stance(statement), _key("", statement.topic) & _HASH_BITS if statement.topic else 0
        for frame, whole in dict(sorted(_frames(statement))).items():
            sink.add(CLAIMS, frame, number, stance, topic, whole)
            sink.add(FRAMES, passage.address, frame)


def _frames(statement: Statement) -> Iterator[tuple[int, bool]]:
    """Its words, and what is left of them without the parts that a statement opposed to it may lack."""
    words = statement.words
    if len(words) + len(statement.values) >= _LEAST_WORDS:
        yield _key("", words), True
    if statement.office:
        yield _key("holder", statement.office), True
    if len(words) + len(statement.values) > _LEAST_WORDS:  # "weighs 4 kg" meets "is 5 kg", but not "holds 5 kg"
        yield from ((_key("", words - {word}), word in OPTIONAL) for word in statement.optional)
    if len(words) >= _LEAST_DENIED and statement.negative:  # "sells no bread" denies "sells rye bread on Sundays"
        yield _key("denial", words), True
    elif len(words) > _LEAST_DENIED:
        yield from ((_key("denial", words - detail), False) for detail in _details(statement))


def _details(statement: Statement) -> list[frozenset[str]]:
    details = []
    for action in statement.clause.actions[:1]:
        details += [words_in(complement.concept) for complement in action.complements]
        if isinstance(action.object, Concept) and action.voice == "active":
            details += map(words_in, action.object.modifiers[:1])
    return [detail for detail in details if 0 < len(detail & statement.words) <= _MOST_DETAIL]


def _stance(statement: Statement) -> int:
    values = [(value.amount.size, value.amount.upto) if value.amount else value.date for value in statement.values]
    signs = sorted(word for word, sign in statement.signs.items() if sign < 0)
    return key_of(f"{statement.denied} {statement.modal} {signs} {values} {statement.holder}") & _HASH_BITS


def _key(kind: str, words: frozenset[str]) -> int:
    return key_of(f"{kind}|{' '.join(sorted(words))}")
