"""Read and write documents, with their passages, readings and vectors."""

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

import msgspec
import numpy as np
from numpy.typing import NDArray
from sqlalchemy import ColumnElement, bindparam, delete, exists, func, insert, select, update

from hbrain.domain.batching import batches
from hbrain.domain.reading import DocumentReading, Reading
from hbrain.domain.source import Passage
from hbrain.domain.stored import ORDINAL_BITS, StoredPassage
from hbrain.store.schema import documents, passages, vectors
from hbrain.store.space import Transaction


class Entry(NamedTuple):
    """A document without its text."""

    serial: int
    id: str
    title: str
    source: str
    date: str
    digest: str
    blob: str | None
    reader: str | None
    """None until it is understood."""
    passages: int
    warning: str
    """Which parts of the file could not be converted."""
    remark: str
    """The reader's remark."""

    @property
    def caveat(self) -> str:
        return "; ".join(filter(None, (self.warning, self.remark)))


class Draft(NamedTuple):
    """A version of a document that is ready to be stored."""

    id: str
    title: str
    source: str
    date: str
    digest: str
    blob: str | None
    warning: str
    markdown: str
    passages: list[StoredPassage]
    """With addresses that count from zero, as the document has no serial number yet."""


_PASSAGES = (
    select(passages.c.address, documents.c.id, documents.c.title, *passages.c["layout", "text", "lead", "reading"])
    .join_from(passages, documents)
    .where(documents.c.space + 0 == bindparam("space"))  # +0 keeps the planner from scanning the space's documents
    .order_by(passages.c.address)
)
_AT = _PASSAGES.where(passages.c.address.in_(bindparam("keys", expanding=True)))
_OF = _PASSAGES.where(passages.c.document.in_(bindparam("keys", expanding=True)))
_layout, _reading = msgspec.json.Decoder(Passage), msgspec.json.Decoder(Reading)


def entries(tx: Transaction) -> list[Entry]:
    return _entries(tx)


def entries_by_id(tx: Transaction, ids: Sequence[str]) -> dict[str, Entry]:
    return {entry.id: entry for batch in batches(ids) for entry in _entries(tx, documents.c.id.in_(batch))}


def entries_not_read_by(tx: Transaction, reader: str) -> list[Entry]:
    return _entries(tx, documents.c.reader.is_distinct_from(reader))


def entries_not_embedded_by(tx: Transaction, embedder: str) -> list[Entry]:
    return _entries(tx, ~exists().where(vectors.c.document == documents.c.serial, vectors.c.embedder == embedder))


def totals(tx: Transaction) -> dict[str | None, tuple[int, int]]:
    """The number of documents and of passages, by the reader that read them."""
    counts = select(documents.c.reader, func.count(), func.sum(documents.c.passages)).group_by(documents.c.reader)
    return {
        reader: (held, parts) for reader, held, parts in tx.sql.execute(counts.where(documents.c.space == tx.space))
    }


def markdown(tx: Transaction, serial: int) -> str:
    return str(tx.sql.scalar(select(documents.c.markdown).where(documents.c.serial == serial)))


def passages_at(tx: Transaction, addresses: Iterable[int]) -> dict[int, StoredPassage]:
    found = _decoded(tx.sql.execute(_AT, {"space": tx.space, "keys": list(set(addresses))}))
    return {passage.address: passage for passage in found}


def passages_of(tx: Transaction, serials: Sequence[int]) -> dict[int, list[StoredPassage]]:
    """Each document's passages in order, by its serial number. Documents that are gone are left out."""
    found: dict[int, list[StoredPassage]] = {}
    for passage in _decoded(tx.sql.execute(_OF, {"space": tx.space, "keys": list(serials)})):
        found.setdefault(passage.address >> ORDINAL_BITS, []).append(passage)
    return found


def vectors_of(tx: Transaction, serials: Sequence[int], embedder: str) -> dict[int, NDArray[np.int8]]:
    query = select(*vectors.c["document", "dimensions", "data"]).where(
        vectors.c.document.in_(serials), vectors.c.embedder == embedder
    )
    return {serial: np.frombuffer(data, np.int8).reshape(-1, size) for serial, size, data in tx.sql.execute(query)}


def put(tx: Transaction, drafts: Sequence[Draft]) -> list[int]:
    """Store new documents, and return their serial numbers."""
    if not drafts:
        return []
    rows = [draft._asdict() | {"space": tx.space, "passages": len(draft.passages), "remark": ""} for draft in drafts]
    numbered = tx.sql.execute(insert(documents).returning(documents.c.id, documents.c.serial), rows)
    serial_of = {id: serial for id, serial in numbered}  # noqa: C416 (a Result has keys, so dict() misreads it)
    parts = [
        {
            "address": serial_of[draft.id] << ORDINAL_BITS | passage.ordinal,
            "document": serial_of[draft.id],
            "layout": _json(passage.layout),
            "text": passage.text,
            "lead": passage.lead,
            "reading": _json(passage.reading),
        }
        for draft in drafts
        for passage in draft.passages
    ]
    tx.sql.execute(insert(passages), parts)
    tx.log(serial_of.values())
    return [serial_of[draft.id] for draft in drafts]


def put_vectors(tx: Transaction, embedder: str, by_serial: Mapping[int, NDArray[np.int8]]) -> None:
    """Store vectors for those of the documents that still exist."""
    tx.sql.execute(delete(vectors).where(vectors.c.document.in_(by_serial), vectors.c.embedder == embedder))
    rows = [
        {"document": entry.serial, "embedder": embedder, "dimensions": matrix.shape[1], "data": matrix.tobytes()}
        for entry in _entries(tx, documents.c.serial.in_(by_serial))
        for matrix in [by_serial[entry.serial]]
    ]
    if rows:
        tx.sql.execute(insert(vectors), rows)


def drop_other_vectors(tx: Transaction, embedder: str) -> None:
    own = select(documents.c.serial).where(documents.c.space == tx.space)
    tx.sql.execute(delete(vectors).where(vectors.c.document.in_(own), vectors.c.embedder != embedder))


def put_readings(tx: Transaction, by_serial: Mapping[int, DocumentReading]) -> None:
    if not by_serial:
        return
    rows = [
        {"at": serial << ORDINAL_BITS | ordinal, "reading": _json(reading)}
        for serial, read in by_serial.items()
        for ordinal, reading in enumerate(read.passages)
    ]
    tx.sql.execute(update(passages).where(passages.c.address == bindparam("at")), rows)
    marks = [{"at": serial, "reader": read.reader, "remark": read.remark} for serial, read in by_serial.items()]
    tx.sql.execute(update(documents).where(documents.c.serial == bindparam("at")), marks)
    tx.log(by_serial)


def remove(tx: Transaction, gone: Iterable[Entry]) -> None:
    serials = [entry.serial for entry in gone]
    for batch in batches(serials):
        tx.sql.execute(delete(documents).where(documents.c.serial.in_(batch)))
    tx.log(serials)


def _entries(tx: Transaction, *conditions: ColumnElement[bool]) -> list[Entry]:
    query = select(*documents.c[Entry._fields]).where(documents.c.space == tx.space, *conditions)
    # Sorted here, since each database has a collation of its own.
    return sorted((Entry(*row) for row in tx.sql.execute(query)), key=lambda entry: entry.id)


def _decoded(rows: Iterable[Sequence[str]]) -> list[StoredPassage]:
    return [
        StoredPassage(int(address), id, title, _layout.decode(layout), text, lead, _reading.decode(reading))
        for address, id, title, layout, text, lead, reading in rows
    ]


def _json(value: msgspec.Struct) -> str:
    return msgspec.json.encode(value).decode()
