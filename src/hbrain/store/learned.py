"""Revisions of what was learned, and the erasing of all that use has left of a document."""

import json
import secrets
from collections.abc import Collection, Iterable, Mapping
from typing import Any, NamedTuple

from sqlalchemy import Column, ColumnElement, bindparam, delete, exists, func, insert, select, union, update

from hbrain.store.schema import associations, documents, hits, judgements, search_results, searches, tuning_sources
from hbrain.store.schema import learning_revisions as revisions
from hbrain.store.space import Transaction
from hbrain.store.usage import Ref

_STAMP = select(revisions.c.stamp).where(revisions.c.space == bindparam("space")).limit(1)


class Revision(NamedTuple):
    serial: int
    number: int
    kind: str
    made_at: float
    undone: bool
    counts: str
    """JSON: what it took in and what it made, by name."""


class Edge(NamedTuple):
    source: Ref
    target: Ref
    weight: float
    shortcut: bool


def stamp(tx: Transaction) -> int | None:
    """It changes whenever what is in force does. None if nothing has been learned."""
    found: int | None = tx.sql.scalar(_STAMP, {"space": tx.space})
    return found


def history(tx: Transaction) -> list[Revision]:
    own = select(*revisions.c[Revision._fields]).filter_by(space=tx.space).order_by(revisions.c.number)
    return [Revision(*row) for row in tx.sql.execute(own)]


def add_revision(
    tx: Transaction, kind: str, at: float, counts: Mapping[str, float], tuning: bytes | None = None
) -> Revision:
    number = 1 + (tx.sql.scalar(select(func.max(revisions.c.number)).where(revisions.c.space == tx.space)) or 0)
    row = {"number": number, "kind": kind, "made_at": at, "undone": False, "counts": json.dumps(counts)}
    added = insert(revisions).values(space=tx.space, stamp=0, tuning=tuning, **row)
    revision = Revision(*tx.sql.execute(added.returning(*revisions.c[Revision._fields])).one())
    touch(tx)
    return revision


def set_undone(tx: Transaction, revision: Revision, *, undone: bool) -> None:
    tx.sql.execute(update(revisions).filter_by(serial=revision.serial).values(undone=undone))
    touch(tx)


def touch(tx: Transaction) -> None:
    tx.sql.execute(update(revisions).filter_by(space=tx.space).values(stamp=secrets.randbits(31)))


def add_edges(tx: Transaction, revision: Revision, edges: Iterable[Edge]) -> None:
    names = [column.name for column in associations.c]
    if rows := [dict(zip(names, (revision.serial, *a, *b, *rest), strict=True)) for a, b, *rest in edges]:
        tx.sql.execute(insert(associations), rows)


def edges(tx: Transaction, revision: Revision | None = None) -> list[tuple[float, Edge]]:
    """What one revision added, or else all that are in force, each with the time of its revision."""
    wanted = revisions.c.serial == revision.serial if revision else ~revisions.c.undone
    rows = select(revisions.c.made_at, *list(associations.c)[1:]).join_from(associations, revisions)
    found = tx.sql.execute(rows.where(revisions.c.space == tx.space, wanted).order_by(*associations.primary_key))
    return [(at, Edge(Ref(a, i), Ref(b, j), weight, shortcut)) for at, a, i, b, j, weight, shortcut in found]


def drop_edges_under(tx: Transaction, revision: Revision, weight: float) -> int:
    faint = (associations.c.revision == revision.serial) & (associations.c.weight < weight)
    return tx.sql.execute(delete(associations).where(faint)).rowcount


def add_tuning_sources(tx: Transaction, revision: Revision, ids: Collection[str]) -> None:
    tx.sql.execute(insert(tuning_sources), [{"revision": revision.serial, "document": id} for id in ids])


def tuning(tx: Transaction, revision: Revision | None = None) -> bytes | None:
    """A revision's, or else the newest that is in force."""
    wanted = revisions.c.serial == revision.serial if revision else ~revisions.c.undone
    standing = select(revisions.c.tuning).filter_by(space=tx.space).where(wanted, revisions.c.tuning.is_not(None))
    found: bytes | None = tx.sql.scalar(standing.order_by(revisions.c.number.desc()).limit(1))
    return found


def clear(tx: Transaction) -> None:
    for table in (searches, revisions):
        tx.sql.execute(delete(table).filter_by(space=tx.space))


def drop_orphans(tx: Transaction) -> None:
    """Delete all that names a document that is gone. A search goes whole, since its question may quote it."""

    def gone(id: Column[Any]) -> ColumnElement[bool]:
        return ~exists().where(documents.c.space == tx.space, documents.c.id == id)

    named = union(*(select(table.c.search).where(gone(table.c.document)) for table in (search_results, judgements)))
    fitted = select(tuning_sources.c.revision).where(gone(tuning_sources.c.document))
    own = associations.c.revision.in_(select(revisions.c.serial).filter_by(space=tx.space))
    deletions = (
        delete(searches).where(searches.c.space == tx.space, searches.c.serial.in_(named)),
        delete(revisions).where(revisions.c.space == tx.space, revisions.c.serial.in_(fitted)),
        delete(associations).where(own, gone(associations.c.source_document) | gone(associations.c.target_document)),
        delete(hits).where(hits.c.space == tx.space, gone(hits.c.document)),
    )
    if sum(tx.sql.execute(deletion).rowcount for deletion in deletions):
        touch(tx)


def rename_document(tx: Transaction, old: str, new: str) -> None:
    searched, revised = (select(table.c.serial).filter_by(space=tx.space) for table in (searches, revisions))
    for id, own in (
        (search_results.c.document, search_results.c.search.in_(searched)),
        (judgements.c.document, judgements.c.search.in_(searched)),
        (associations.c.source_document, associations.c.revision.in_(revised)),
        (associations.c.target_document, associations.c.revision.in_(revised)),
        (tuning_sources.c.document, tuning_sources.c.revision.in_(revised)),
        (hits.c.document, hits.c.space == tx.space),
    ):
        tx.sql.execute(update(id.table).where(own, id == old).values({id: new}))
    touch(tx)
