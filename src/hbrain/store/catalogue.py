"""What a space holds, as a user sees it: its live documents together with those that are still jobs."""

import os
from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

from sqlalchemy import ColumnElement, bindparam, func, select, update

from hbrain.domain.results import Document
from hbrain.errors import NotFoundError
from hbrain.store import decisions, documents, jobs, learned, schema
from hbrain.store.documents import Entry
from hbrain.store.ids import path_id
from hbrain.store.jobs import Job
from hbrain.store.space import Transaction

_TABLES = (schema.documents, schema.documents.c.id), (schema.jobs, schema.jobs.c.document)


class Origin(NamedTuple):
    """Where a document, stored or queued, came from."""

    id: str
    source: str
    digest: str


def catalogue(tx: Transaction) -> list[Document]:
    """Every document, in the order of the ids."""
    stored, unfinished = {entry.id: entry for entry in documents.entries(tx)}, jobs.by_document(tx)
    return [described(id, stored.get(id), unfinished.get(id)) for id in sorted({*stored, *unfinished})]


def named(tx: Transaction, names: Sequence[str]) -> list[str]:
    """The ids that a user means by some ids, paths of files, and paths of folders that end in a slash."""
    known = {*documents.entries_by_id(tx, names), *jobs.by_document(tx, names)}
    ids = (id for name in names for id in ([name] if name in known else _at_path(tx, name)))
    return list(dict.fromkeys(ids))


def from_file(tx: Transaction, source: str) -> list[Origin]:
    return _origins(tx, lambda column: column == source)


def under(tx: Transaction, folder: str) -> list[Origin]:
    prefix = folder.rstrip(os.sep) + os.sep
    return _origins(tx, lambda column: func.substr(column, 1, len(prefix)) == prefix)  # LIKE would ignore case


def set_sources(tx: Transaction, sources: Mapping[str, str]) -> None:
    """Note the file that each of these documents now comes from."""
    if rows := [{"which": id, "file": source} for id, source in sources.items()]:
        for table, id in _TABLES:
            own = update(table).where(table.c.space == tx.space, id == bindparam("which"))
            tx.sql.execute(own.values(source=bindparam("file")), rows)


def rename(tx: Transaction, old: str, new: str) -> None:
    """Give a document an unused id. Its reading, its job, its cached replies and people's decisions go with it."""
    tx.sql.execute(update(schema.documents).filter_by(space=tx.space, id=old).values(id=new))
    # Queued afresh, so that a worker that holds the job under the old id cannot commit.
    jobs.queue(tx, [job._replace(document=new) for job in jobs.by_document(tx, [old]).values()])
    jobs.drop(tx, [old])
    decisions.rename_document(tx, old, new)
    learned.rename_document(tx, old, new)
    tx.log(entry.serial for entry in documents.entries_by_id(tx, [new]).values())


def remove(tx: Transaction, ids: list[str]) -> list[Entry]:
    """Delete documents, with their jobs and the decisions that draw on them. The caller queues the scrub."""
    stored = list(documents.entries_by_id(tx, ids).values())
    documents.remove(tx, stored)
    jobs.drop(tx, ids)
    decisions.drop_drawn_from(tx, ids)
    return stored


def _at_path(tx: Transaction, name: str) -> list[str]:
    path = path_id(name)
    if found := under(tx, path) if name.endswith(("/", os.sep)) else from_file(tx, path):
        return [origin.id for origin in found]
    hint = f". For all that is in that folder, write {name + os.sep!r}" if name and under(tx, path) else ""
    raise NotFoundError(f"No document has the id or path {name!r}, so nothing was changed{hint}")


def _origins(tx: Transaction, wanted: Callable[[ColumnElement[str]], ColumnElement[bool]]) -> list[Origin]:
    """In the order of the ids. A queued edit is the newer, so it speaks for its document."""
    queries = (select(id, t.c.source, t.c.digest).where(t.c.space == tx.space, wanted(t.c.source)) for t, id in _TABLES)
    return sorted({row[0]: Origin(*row) for query in queries for row in tx.sql.execute(query)}.values())


def described(id: str, entry: Entry | None, job: Job | None) -> Document:
    fields: dict[str, object] = {"id": id, "title": "", "status": "understood"}
    if entry:
        fields |= {"title": entry.title, "source": entry.source, "date": entry.date}
        fields |= {"passages": entry.passages, "reason": entry.caveat, "reader": entry.reader or ""}
    if job:
        fields |= {"source": job.source, "status": job.state, "reason": job.reason}
    return Document.model_validate(fields)
