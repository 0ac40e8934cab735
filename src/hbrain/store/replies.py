"""An LLM's checked replies, which live and die with their documents, and the tokens that it has been paid."""

from collections.abc import Iterable, Mapping

from sqlalchemy import Select, delete, func, insert, select, update

from hbrain.domain.batching import batches
from hbrain.store.schema import documents, replies, spending
from hbrain.store.space import Space, Transaction

Address = tuple[int, str]
"""A document's serial number, and the key of a request about it."""

_COUNTS = ("calls", "prompt_tokens", "completion_tokens")


def living(tx: Transaction, serials: Iterable[int]) -> set[int]:
    """Those of the documents that have been neither forgotten nor replaced."""
    return {serial for batch in batches(set(serials)) for serial in tx.sql.scalars(_own(tx, batch))}


def cached(tx: Transaction, serials: Iterable[int]) -> dict[Address, str]:
    return {
        (serial, key): reply
        for batch in batches(set(serials))
        for serial, key, reply in tx.sql.execute(select(replies).where(replies.c.document.in_(_own(tx, batch))))
    }


def put(tx: Transaction, checked: Mapping[Address, str]) -> None:
    """Keep replies, except about documents that went while the LLM was reading them."""
    alive = living(tx, (serial for serial, _ in checked))
    for (serial, key), reply in checked.items():
        if serial in alive:
            tx.sql.execute(delete(replies).where(replies.c.document == serial, replies.c.key == key))
            tx.sql.execute(insert(replies).values(document=serial, key=key, reply=reply))


def drop(tx: Transaction, serials: Iterable[int]) -> None:
    for batch in batches(serials):
        tx.sql.execute(delete(replies).where(replies.c.document.in_(_own(tx, batch))))


def record_spending(space: Space, model: str, prompt_tokens: int, completion_tokens: int) -> None:
    """Count one call."""
    counts = dict(zip(_COUNTS, (1, prompt_tokens, completion_tokens), strict=True))
    with space.writing() as tx:
        row = update(spending).where(spending.c.space == tx.space, spending.c.model == model)
        if not tx.sql.execute(row.values({name: spending.c[name] + more for name, more in counts.items()})).rowcount:
            tx.sql.execute(insert(spending).values(space=tx.space, model=model, **counts))


def spent(tx: Transaction) -> dict[str, int]:
    """The space's `calls`, `prompt_tokens` and `completion_tokens`, over all models and all time."""
    totals = select(*(func.sum(spending.c[name]) for name in _COUNTS)).where(spending.c.space == tx.space)
    return {name: int(total or 0) for name, total in zip(_COUNTS, tx.sql.execute(totals).one(), strict=True)}


def _own(tx: Transaction, serials: list[int]) -> Select[int]:
    return select(documents.c.serial).where(documents.c.space == tx.space, documents.c.serial.in_(serials))
