"""Take all of a space's rows out, and put them into another space, where they get new serial numbers.

How a table belongs to a space is read from its foreign keys, so carrying one more takes only its name in `CARRIED`.
"""

from collections.abc import Iterable, Iterator
from typing import Any

from sqlalchemy import Column, ColumnElement, Table, insert, select

from hbrain.domain.batching import batches
from hbrain.domain.stored import ORDINAL_BITS
from hbrain.store import schema
from hbrain.store.space import Transaction

Row = dict[str, Any]

CARRIED = (
    *("documents", "passages", "vectors", "replies", "jobs", "spending", "decisions", "decision_sources"),
    *("searches", "search_results", "judgements", "hits", "learning_revisions", "associations", "tuning_sources"),
)
LEFT_BEHIND = ("spaces", "changes", "tokens", "grants", "audit")
"""These describe one store's history, and not what the space holds."""

TABLES = [table for table in schema.metadata.sorted_tables if table.name in CARRIED]
"""Each comes after those that it refers to."""

_LOCAL: dict[str, Row] = {"jobs": {"owner": None, "held_until": 0, "attempts": 0}}
"""Columns that mean nothing in another store, with the values that they begin with."""
_BYTES_AT_ONCE = 8 << 20


def columns_of(table: Table) -> list[Column[Any]]:
    return [column for column in table.c if column.name not in ("space", *_LOCAL.get(table.name, ()))]


def rows_of(tx: Transaction, table: Table) -> Iterator[Row]:
    query = select(*columns_of(table)).where(_own(tx, table)).order_by(*table.primary_key)
    return (row._asdict() for row in tx.sql.execute(query.execution_options(yield_per=16)))


def is_empty(tx: Transaction) -> bool:
    """Whether it holds nothing but a scrub that is still to do, and searches that found nothing."""
    held = (table for table in TABLES if table is not schema.searches)
    return not any(tx.sql.execute(select(table).where(_own(tx, table)).limit(1)).first() for table in held)


class Loader:
    """Inserts the rows of `TABLES`, in that order. A row that refers to one that never came raises `KeyError`."""

    def __init__(self, tx: Transaction) -> None:
        self._tx = tx
        self.serials: dict[str, dict[int, int]] = {table.name: {} for table in TABLES}
        """For each table, the new serial number of each old one."""

    def load(self, table: Table, rows: Iterable[Row]) -> int:
        count, serial = 0, table.autoincrement_column
        for batch in batches(rows, _BYTES_AT_ONCE, _weight):
            count += len(batch)
            adopted = [self._adopted(table, row) for row in batch]
            if serial is None:
                self._tx.sql.execute(insert(table), adopted)
            else:
                old = [row.pop(serial.name) for row in adopted]
                new = self._tx.sql.scalars(insert(table).returning(serial, sort_by_parameter_order=True), adopted)
                self.serials[table.name].update(zip(old, new, strict=True))
        return count

    def _adopted(self, table: Table, row: Row) -> Row:
        row = row | _LOCAL.get(table.name, {})
        for key in table.foreign_keys:
            name, parent = key.parent.name, key.column.table.name
            if name == "space":
                row[name] = self._tx.space
            elif row[name] is not None:
                row[name] = self.serials[parent][row[name]]
        if table is schema.passages:
            row["address"] = row["document"] << ORDINAL_BITS | row["address"] % (1 << ORDINAL_BITS)
        return row


def _own(tx: Transaction, table: Table) -> ColumnElement[bool]:
    if table is schema.jobs:
        return (table.c.space == tx.space) & table.c.document.is_not(None)  # a scrub is about one store's bytes
    if "space" in table.c:
        return table.c.space == tx.space
    key = next(key for key in table.foreign_keys if not key.parent.nullable)
    return key.parent.in_(select(key.column).where(_own(tx, key.column.table)))


def _weight(row: Row) -> int:
    return 4096 + sum(len(value) for value in row.values() if isinstance(value, str | bytes))
