"""The jobs table. A worker holds a job under a lease, and can commit it only while it is still the owner."""

from collections.abc import Iterable, Sequence
from typing import Any, Literal, NamedTuple

from sqlalchemy import ColumnElement, delete, exists, func, insert, select, update

from hbrain.domain.batching import batches
from hbrain.store.database import Database
from hbrain.store.schema import documents, jobs, spaces
from hbrain.store.space import Transaction

State = Literal["pending", "searchable", "scrub", "failed"]
"""What is still to do: a pending document is to be stored, and a searchable one understood."""

LEASE_SECONDS = 60.0
MAX_ATTEMPTS = 5
_ALONE_AFTER = 2
_FREE = {"owner": None, "held_until": 0, "attempts": 0}


class Job(NamedTuple):
    document: str | None
    state: State
    source: str = ""
    digest: str = ""
    blob: str | None = None
    payload: str = ""
    reason: str = ""
    attempts: int = 0
    serial: int = 0


def queue(tx: Transaction, new: Sequence[Job], *, start: float = 0) -> None:
    """Add jobs. Each replaces its document's earlier job, whose worker then cannot commit."""
    drop(tx, [job.document for job in new if job.document is not None])
    rows = [job._asdict() | {"space": tx.space, "held_until": start} for job in new]
    for row in rows:
        del row["serial"]
    if rows:
        tx.sql.execute(insert(jobs), rows)


def queue_scrub(tx: Transaction, *, delay: float = 0) -> None:
    """See that the store is scrubbed after this transaction. A scrub that is running now does not count."""
    waiting = (jobs.c.space == tx.space) & (jobs.c.state == "scrub")
    earliest = tx.sql.scalar(select(func.min(jobs.c.held_until)).where(waiting))
    tx.sql.execute(delete(jobs).where(waiting))
    start = tx.now() + delay
    queue(tx, [Job(None, "scrub")], start=start if earliest is None else min(start, earliest))


def scrubs(tx: Transaction) -> list[Job]:
    return _jobs(tx, jobs.c.state == "scrub")


def drop(tx: Transaction, ids: Sequence[str]) -> None:
    for batch in batches(ids):
        tx.sql.execute(delete(jobs).where(jobs.c.space == tx.space, jobs.c.document.in_(batch)))


def by_document(tx: Transaction, ids: Sequence[str] | None = None) -> dict[str, Job]:
    """The jobs of these documents, or of all."""
    conditions = [jobs.c.document.is_not(None)] if ids is None else [jobs.c.document.in_(b) for b in batches(ids)]
    return {str(job.document): job for condition in conditions for job in _jobs(tx, condition)}


def running(tx: Transaction) -> set[int]:
    """The serial numbers of the jobs that are under a lease."""
    held = select(jobs.c.serial).where(jobs.c.owner.is_not(None), jobs.c.held_until > tx.now())
    return set(tx.sql.scalars(held.where(jobs.c.space == tx.space)))


def counts(tx: Transaction, *, due: bool = False) -> dict[str, int]:
    """How many jobs are in each state. `due` leaves out those that wait for a later time."""
    query = select(jobs.c.state, func.count()).where(jobs.c.space == tx.space).group_by(jobs.c.state)
    if due:
        query = query.where(_due(tx))
    return {row[0]: row[1] for row in tx.sql.execute(query)}


def spaces_with_work(database: Database) -> dict[str, bool]:
    """Every space's name, and whether it has a job that is running or ready to."""
    with database.reading() as connection:
        work = exists().where(jobs.c.space == spaces.c.id, jobs.c.state != "failed", _due(Transaction(connection, 0)))
        return {name: bool(busy) for name, busy in connection.execute(select(spaces.c.name, work).order_by("id"))}


def blobs_in_use(tx: Transaction) -> set[str]:
    queries = (select(table.c.blob).where(table.c.space == tx.space) for table in (documents, jobs))
    return {blob for query in queries for blob in tx.sql.scalars(query) if blob}


def claim(tx: Transaction, state: State, owner: str, limit: int) -> list[Job]:
    """Lease the oldest free jobs in a state. The space's writers take turns, so no two get the same."""
    now = tx.now()
    free = select(*jobs.c[Job._fields]).where(jobs.c.space == tx.space, jobs.c.state == state, jobs.c.held_until <= now)
    found = [Job(*row) for row in tx.sql.execute(free.order_by("serial").limit(limit))]
    # A job whose workers keep dying runs alone, so that the blame falls on the right document.
    taken = [job for job in found if job.attempts >= _ALONE_AFTER][:1] or found
    _set(tx, taken, owner=owner, held_until=now + LEASE_SECONDS, attempts=jobs.c.attempts + 1)
    return taken


def still_held(tx: Transaction, claimed: Iterable[Job], owner: str) -> set[int]:
    """The serial numbers of those jobs that nobody has replaced, cancelled or taken over."""
    held = select(jobs.c.serial).where(jobs.c.serial.in_([job.serial for job in claimed]), jobs.c.owner == owner)
    return set(tx.sql.scalars(held))


def advance(tx: Transaction, stored: Iterable[Job]) -> None:
    _set(tx, stored, state="searchable", payload="", **_FREE)


def fail(tx: Transaction, job: Job, reason: str) -> None:
    """The job keeps its payload, for `retry`."""
    _set(tx, [job], state="failed", reason=reason, **_FREE)


def retry(tx: Transaction, failed: Iterable[Job]) -> None:
    """Put each job back in the state in which it failed."""
    for job in failed:
        _set(tx, [job], state="pending" if job.payload else "searchable", reason="", **_FREE)


def finish(tx: Transaction, done: Iterable[Job]) -> None:
    tx.sql.execute(delete(jobs).where(jobs.c.serial.in_([job.serial for job in done])))


def owners(tx: Transaction) -> set[str]:
    return set(tx.sql.scalars(select(jobs.c.owner).where(jobs.c.space == tx.space, jobs.c.owner.is_not(None))))


def renew(tx: Transaction, owner: str) -> None:
    tx.sql.execute(update(jobs).where(jobs.c.owner == owner).values(held_until=tx.now() + LEASE_SECONDS))


def release(tx: Transaction, owner: str, *, died: bool) -> None:
    """Free an owner's jobs at once. Only a death counts against them."""
    values = {"owner": None, "held_until": 0, "attempts": jobs.c.attempts - (0 if died else 1)}
    tx.sql.execute(update(jobs).where(jobs.c.owner == owner).values(values))


def _due(tx: Transaction) -> ColumnElement[bool]:
    return jobs.c.owner.is_not(None) | (jobs.c.held_until <= tx.now())


def _jobs(tx: Transaction, *conditions: ColumnElement[bool]) -> list[Job]:
    rows = tx.sql.execute(select(*jobs.c[Job._fields]).where(jobs.c.space == tx.space, *conditions))
    return sorted((Job(*row) for row in rows), key=lambda job: job.document or "")


def _set(tx: Transaction, some: Iterable[Job], **values: Any) -> None:
    if serials := [job.serial for job in some]:
        tx.sql.execute(update(jobs).where(jobs.c.serial.in_(serials)).values(values))
