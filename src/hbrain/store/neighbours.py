"""Passage vectors in pgvector's HNSW index.

They are added in the order of their addresses, which only rise, and are deleted with their passages. So the index
holds every living passage up to its highest address, and needs no other record of how far it has come.
"""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from sqlalchemy import delete, func, insert, select, text

from hbrain.store.schema import documents, passages
from hbrain.store.space import Transaction
from hbrain.store.team_schema import neighbours

MOST_DIMENSIONS = 4000
"""pgvector indexes no longer vectors."""


def reach(tx: Transaction, epoch: str) -> int:
    """The highest address that has been added."""
    return tx.sql.scalar(select(func.max(neighbours.c.address)).where(neighbours.c.epoch == epoch)) or 0


def prepare(tx: Transaction, dimensions: int) -> None:
    """Before a space's first vectors: make the index for their size, and drop those of its earlier embedder."""
    if tx.sql.scalar(select(func.to_regclass(f"neighbours_{dimensions}"))) is None:
        column, rows = _indexed(dimensions)
        index = f"neighbours_{dimensions} ON neighbours USING hnsw ({column} halfvec_cosine_ops) WHERE {rows}"
        tx.sql.exec_driver_sql("LOCK TABLE neighbours IN SHARE ROW EXCLUSIVE MODE")  # another space may be at it too
        tx.sql.exec_driver_sql(f"CREATE INDEX IF NOT EXISTS {index}")
    own = select(passages.c.address).join(documents).where(documents.c.space == tx.space)
    tx.sql.execute(delete(neighbours).where(neighbours.c.address.in_(own)))


def extend(tx: Transaction, epoch: str, addresses: Sequence[int], vectors: NDArray[np.int8]) -> int:
    """Add the next passages, but for those that have gone. Returns how many were added."""
    living = set(tx.sql.scalars(select(passages.c.address).where(passages.c.address.in_(addresses))))
    rows = [
        {"address": address, "epoch": epoch, "vector": str(vector.tolist())}
        for address, vector in zip(addresses, vectors, strict=True)
        if address in living
    ]
    if rows:
        tx.sql.execute(insert(neighbours), rows)
    return len(rows)


def nearest(tx: Transaction, epoch: str, vector: NDArray[np.int8], count: int) -> list[int]:
    """The addresses of about the nearest passages."""
    # Without an iterative scan, other spaces' rows would use up the candidates.
    options = f"hnsw.ef_search = {count}", "hnsw.iterative_scan = relaxed_order", "enable_sort = off"
    tx.sql.exec_driver_sql("; ".join(f"SET LOCAL {option}" for option in options))
    column, rows = _indexed(len(vector))
    query = f"SELECT address FROM neighbours WHERE {rows} AND epoch = :epoch ORDER BY {column} <=> :to LIMIT {count}"
    return list(tx.sql.scalars(text(query), {"epoch": epoch, "to": str(vector.tolist())}))


def _indexed(dimensions: int) -> tuple[str, str]:
    """A query uses the index only if it repeats these two to the letter."""
    return f"(vector::halfvec({dimensions}))", f"vector_dims(vector) = {dimensions}"
