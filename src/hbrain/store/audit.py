"""Who changed what through a server. What was changed is kept as a hash, so a forgotten document leaves no name."""

import hashlib
import time
from collections.abc import Iterable
from typing import NamedTuple

from sqlalchemy import insert, select

from hbrain.store.schema import audit
from hbrain.store.space import Transaction


class Record(NamedTuple):
    at: float
    actor: str
    verb: str
    target: str


def fingerprint(target: str) -> str:
    return hashlib.sha256(target.encode(errors="replace")).hexdigest()[:16] if target else ""


def record(tx: Transaction, actor: str, verb: str, targets: Iterable[str] = ()) -> None:
    row = {"space": tx.space, "at": time.time(), "actor": actor, "verb": verb}
    tx.sql.execute(insert(audit), [row | {"target": fingerprint(target)} for target in list(targets) or [""]])


def latest(tx: Transaction, target: str | None, offset: int, limit: int) -> list[Record]:
    """Newest first."""
    wanted = [audit.c.space == tx.space, *([audit.c.target == fingerprint(target)] if target else [])]
    rows = select(*audit.c[Record._fields]).where(*wanted).order_by(audit.c.serial.desc()).offset(offset).limit(limit)
    return [Record(*row) for row in tx.sql.execute(rows)]
