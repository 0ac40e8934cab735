"""The record of use: searches with their results, feedback on them, and the times of each passage's last hits."""

from array import array
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from sqlalchemy import ColumnElement, bindparam, delete, exists, func, insert, select, update
from xxhash import xxh3_64_intdigest

from hbrain.domain.batching import batches
from hbrain.domain.stored import StoredPassage
from hbrain.store.schema import documents, hits, judgements, learning_revisions, passages, search_results, searches
from hbrain.store.space import Transaction

_HITS = select(hits.c.document, hits.c.passage, hits.c.times).where(
    hits.c.space == bindparam("space"), hits.c.passage.in_(bindparam("keys", expanding=True))
)
_JUDGED = exists().where(judgements.c.search == searches.c.serial)


class Ref(NamedTuple):
    """A passage, by its content. It names nothing once that has been edited."""

    document: str
    passage: int

    @classmethod
    def to(cls, passage: StoredPassage) -> "Ref":
        return cls(passage.document, text_key(passage.text))


class Returned(NamedTuple):
    document: str
    passage: int
    ordinal: int
    energy: float
    origin: int | None
    cited: bool

    @property
    def ref(self) -> Ref:
        return Ref(self.document, self.passage)


class Search(NamedTuple):
    id: str
    at: float
    question: str
    terms: bytes
    """The index's key of each."""
    embedder: str
    vector: bytes
    results: list[Returned]


class Judged(NamedTuple):
    """A search, and the last word on each passage: whether it was useful."""

    search: Search
    verdicts: dict[Ref, bool]


def text_key(text: str) -> int:
    return xxh3_64_intdigest(text.encode(errors="replace")) >> 1  # SQL's integers are signed


def held(tx: Transaction, ids: Iterable[str]) -> dict[str, int]:
    """The serial numbers of those of the documents that exist."""
    own = select(documents.c.id, documents.c.serial).where(documents.c.space == tx.space)
    return {id: n for batch in batches(set(ids)) for id, n in tx.sql.execute(own.where(documents.c.id.in_(batch)))}


def addresses(tx: Transaction, serials: Iterable[int]) -> dict[int, dict[int, int]]:
    """For each document, the address of each passage by its key, in order."""
    found: dict[int, dict[int, int]] = defaultdict(dict)
    texts = select(*passages.c["document", "address", "text"]).order_by(passages.c.address)
    for batch in batches(serials):
        for serial, address, text in tx.sql.execute(texts.where(passages.c.document.in_(batch))):
            found[serial].setdefault(text_key(text), address)
    return found


def titles(tx: Transaction, after: int) -> Sequence[tuple[int, str]]:
    """Of the documents with a higher serial number."""
    newer = select(documents.c.serial, documents.c.title).where(documents.c.serial > after)
    return tx.sql.execute(newer.where(documents.c.space == tx.space)).all()


def log(tx: Transaction, made: Sequence[Search]) -> None:
    if not made:
        return
    rows = [search._asdict() | {"space": tx.space, "replayed": False} for search in made]
    numbered = tx.sql.execute(insert(searches).returning(searches.c.id, searches.c.serial), rows)
    serial_of = {row.id: row.serial for row in numbered}
    if results := [
        result._asdict() | {"search": serial_of[search.id], "rank": rank}
        for search in made
        for rank, result in enumerate(search.results)
    ]:
        tx.sql.execute(insert(search_results), results)


def search(tx: Transaction, id: str) -> Search | None:
    return next(iter(_searches(tx, searches.c.id == id)), None)


def unreplayed(tx: Transaction) -> list[Search]:
    return _searches(tx, ~searches.c.replayed)


def judge(tx: Transaction, id: str, verdicts: Mapping[Ref, bool]) -> None:
    serial = tx.sql.scalar(select(searches.c.serial).filter_by(space=tx.space, id=id))
    tx.sql.execute(insert(judgements), [r._asdict() | {"search": serial, "useful": v} for r, v in verdicts.items()])


def judged(tx: Transaction, *, waiting: bool = False, in_force: bool = False, under: int | None = None) -> list[Judged]:
    """The feedback that waits to be consolidated, that which is in force, or one revision's. Oldest search first."""
    standing = select(learning_revisions.c.serial).filter_by(space=tx.space, undone=False)
    wanted: ColumnElement[bool]
    wanted = (judgements.c.revision.is_(None) & waiting) | (judgements.c.revision.in_(standing) & in_force)
    if under is not None:
        wanted = judgements.c.revision == under
    words = select(searches.c.id, *judgements.c["document", "passage", "useful"]).join_from(judgements, searches)
    verdicts: dict[str, dict[Ref, bool]] = defaultdict(dict)
    for id, *ref, useful in tx.sql.execute(
        words.where(searches.c.space == tx.space, wanted).order_by(judgements.c.serial)
    ):
        verdicts[id][Ref(*ref)] = useful
    return [Judged(one, verdicts[one.id]) for one in _searches(tx, _JUDGED.where(wanted))]


def settle(tx: Transaction, revision: int) -> None:
    """Mark every search as replayed, and put the waiting feedback under a revision's serial number."""
    own = select(searches.c.serial).filter_by(space=tx.space)
    waiting = update(judgements).where(judgements.c.revision.is_(None), judgements.c.search.in_(own))
    tx.sql.execute(waiting.values(revision=revision))
    tx.sql.execute(update(searches).filter_by(space=tx.space, replayed=False).values(replayed=True))


def drop_unjudged(tx: Transaction, before: float | None = None) -> int:
    """Delete the searches that got no feedback, and return how many."""
    old = [] if before is None else [searches.c.at < before]
    return tx.sql.execute(delete(searches).where(searches.c.space == tx.space, ~_JUDGED, *old)).rowcount


def drop_hits(tx: Transaction) -> None:
    tx.sql.execute(delete(hits).filter_by(space=tx.space))


def counts(tx: Transaction) -> tuple[int, int]:
    """Of logged searches, and of passages that have been hit."""
    logged, hit = (select(func.count()).select_from(t).where(t.c.space == tx.space) for t in (searches, hits))
    return tx.sql.scalar(logged) or 0, tx.sql.scalar(hit) or 0


def questions_not_embedded_by(tx: Transaction, embedder: str) -> dict[int, str]:
    stale = select(searches.c.serial, searches.c.question).where(searches.c.embedder != embedder)
    return dict(tx.sql.execute(stale.where(searches.c.space == tx.space)).all())


def put_vectors(tx: Transaction, embedder: str, by_serial: Mapping[int, bytes]) -> None:
    rows = [{"which": serial, "embedder": embedder, "vector": vector} for serial, vector in by_serial.items()]
    tx.sql.execute(update(searches).where(searches.c.serial == bindparam("which")), rows)


def hit_times(tx: Transaction, refs: Iterable[Ref]) -> dict[Ref, list[float]]:
    return {
        Ref(document, passage): array("d", times[: len(times) // 8 * 8]).tolist()
        for batch in batches({ref.passage for ref in refs})
        for document, passage, times in tx.sql.execute(_HITS, {"space": tx.space, "keys": batch})
    }


def add_hits(tx: Transaction, new: Mapping[Ref, list[float]], kept: int) -> None:
    """Each passage's ring keeps its last `kept` times."""
    if not new:
        return
    old = hit_times(tx, new)
    rings = {ref: array("d", sorted(old.get(ref, []) + times)[-kept:]).tobytes() for ref, times in new.items()}
    one = delete(hits).filter_by(space=tx.space, document=bindparam("document"), passage=bindparam("passage"))
    tx.sql.execute(one, [ref._asdict() for ref in new])
    tx.sql.execute(insert(hits), [ref._asdict() | {"space": tx.space, "times": ring} for ref, ring in rings.items()])


def _searches(tx: Transaction, condition: ColumnElement[bool]) -> list[Search]:
    wanted = searches.c.space == tx.space, condition
    returned = defaultdict(list)
    rows = select(searches.c.id, *search_results.c[Returned._fields]).join_from(search_results, searches)
    for id, *fields in tx.sql.execute(rows.where(*wanted).order_by(*search_results.primary_key)):
        returned[id].append(Returned(*fields))
    found = select(*searches.c[Search._fields[:-1]]).where(*wanted).order_by(searches.c.serial)
    return [Search._make((*row, returned[row.id])) for row in tx.sql.execute(found)]
