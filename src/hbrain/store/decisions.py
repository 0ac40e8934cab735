"""People's decisions. Each is a record of its own, which readers apply over the graph, so deleting it undoes it."""

import json
import re
import time
from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from sqlalchemy import bindparam, delete, func, insert, select

from hbrain.domain.batching import batches
from hbrain.store.schema import decision_sources, decisions
from hbrain.store.space import Transaction

_VERSION = select(func.count(), func.max(decisions.c.serial)).where(decisions.c.space == bindparam("space"))


class Decision(NamedTuple):
    kind: str
    key: str
    """What it is about. A later decision of the same kind and key takes its place."""
    payload: str
    """JSON, in a form that belongs to the kind."""
    documents: tuple[str, ...] = ()
    """The ids of the documents that it draws on. Forgetting any of them erases it."""
    made_at: float = 0


def put(tx: Transaction, decision: Decision) -> None:
    withdraw(tx, decision.kind, decision.key)
    row = {"kind": decision.kind, "key": decision.key, "payload": decision.payload}
    added = insert(decisions).values(space=tx.space, made_at=decision.made_at or time.time(), **row)
    serial = tx.sql.execute(added.returning(decisions.c.serial)).scalar_one()
    if sources := [{"decision": serial, "document": id} for id in set(decision.documents)]:
        tx.sql.execute(insert(decision_sources), sources)


def withdraw(tx: Transaction, kind: str, key: str) -> bool:
    """Returns whether there was such a decision."""
    one = (decisions.c.space == tx.space) & (decisions.c.kind == kind) & (decisions.c.key == key)
    return bool(tx.sql.execute(delete(decisions).where(one)).rowcount)


def of_kind(tx: Transaction, *kinds: str) -> list[Decision]:
    """Oldest first. With no kind, all."""
    wanted = [decisions.c.space == tx.space, *([decisions.c.kind.in_(kinds)] if kinds else [])]
    sources = defaultdict(list)
    for serial, id in tx.sql.execute(select(decision_sources).join(decisions).where(*wanted)):
        sources[serial].append(id)
    rows = tx.sql.execute(select(decisions).where(*wanted).order_by(decisions.c.serial))
    return [Decision(row.kind, row.key, row.payload, tuple(sorted(sources[row.serial])), row.made_at) for row in rows]


def version(tx: Transaction) -> tuple[int, int]:
    """It changes whenever the decisions do, and so can key what is worked out from them. (0, 0) if there are none."""
    count, newest = tx.sql.execute(_VERSION, {"space": tx.space}).one()
    return count, newest or 0


def drop_drawn_from(tx: Transaction, ids: Sequence[str]) -> None:
    for batch in batches(ids):
        drawn = select(decision_sources.c.decision).where(decision_sources.c.document.in_(batch))
        tx.sql.execute(delete(decisions).where(decisions.c.space == tx.space, decisions.c.serial.in_(drawn)))


def rename_document(tx: Transaction, old: str, new: str) -> None:
    """Follow a document to its new id, in the decisions that draw on it: their sources, keys and payloads."""
    whole = re.compile(rf"(?<![\w./]){re.escape(old)}(?![\w./])")  # and not as a part of a longer path

    def renamed(value: object) -> object:
        if isinstance(value, dict):
            return {renamed(key): renamed(item) for key, item in value.items()}
        if isinstance(value, list):
            return list(map(renamed, value))
        return whole.sub(lambda _: new, value) if isinstance(value, str) else value

    drawn = select(decisions.c.serial).join(decision_sources).where(decision_sources.c.document == old)
    if tx.sql.scalar(drawn.where(decisions.c.space == tx.space).limit(1)) is None:
        return
    # All are put again, in their order, which also gives them a new `version`.
    standing = of_kind(tx)
    tx.sql.execute(delete(decisions).where(decisions.c.space == tx.space))
    for decision in standing:
        if old in decision.documents:
            payload = json.dumps(renamed(json.loads(decision.payload)), ensure_ascii=False)
            sources = tuple(new if id == old else id for id in decision.documents)
            decision = decision._replace(key=str(renamed(decision.key)), payload=payload, documents=sources)
        put(tx, decision)
