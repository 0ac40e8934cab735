"""Changes to documents that are already stored: forgetting them, and embedding or reading them again."""

from collections.abc import Sequence

from hbrain.domain.batching import batches
from hbrain.errors import NotFoundError
from hbrain.ingest.stages import embed_documents
from hbrain.providers.embedder import Embedder
from hbrain.store import decisions, documents, jobs
from hbrain.store.ids import path_id
from hbrain.store.jobs import Job
from hbrain.store.space import Space, Transaction


def hide(space: Space, names: Sequence[str]) -> tuple[list[str], int]:
    """Delete documents and queue the scrub. All go, or none if one is unknown. Returns their ids and passage count."""
    with space.writing() as tx:
        known = {*documents.entries_by_id(tx, names), *jobs.by_document(tx, names)}
        ids = list(dict.fromkeys(id for name in names for id in ([name] if name in known else _from_file(tx, name))))
        stored = documents.entries_by_id(tx, ids).values()
        documents.remove(tx, stored)
        jobs.drop(tx, ids)
        decisions.drop_drawn_from(tx, ids)
        jobs.queue_scrub(tx)
    return ids, sum(entry.passages for entry in stored)


def embed_again(space: Space, embedder: Embedder) -> int:
    """Change the embedder. The old vectors serve until every document has new ones, and a killed run resumes."""
    count = 0
    while True:
        with space.writing() as tx:
            if not (lacking := documents.entries_not_embedded_by(tx, embedder.name)):
                tx.adopt(embedder.name)
                documents.drop_other_vectors(tx, embedder.name)
                return count
        for batch in batches(lacking, 256, lambda entry: entry.passages):
            with space.reading() as tx:
                passages = documents.passages_of(tx, [entry.serial for entry in batch])
            if passages:
                vectors = embed_documents(embedder, list(passages.values()))
                with space.writing() as tx:
                    documents.put_vectors(tx, embedder.name, dict(zip(passages, vectors, strict=True)))
            count += len(passages)


def queue_rereading(space: Space, reader: str) -> list[str]:
    """Queue the documents that this reader has not read. Their old readings serve until each is replaced."""
    with space.writing() as tx:
        unfinished = jobs.by_document(tx)
        # A job for other content is an edit of the document, and must not be lost.
        outdated = [
            entry
            for entry in documents.entries_not_read_by(tx, reader)
            if entry.id not in unfinished or unfinished[entry.id].digest == entry.digest
        ]
        jobs.queue(tx, [Job(entry.id, "searchable", entry.source, entry.digest) for entry in outdated])
    return [entry.id for entry in outdated]


def _from_file(tx: Transaction, name: str) -> list[str]:
    source = path_id(name)
    if found := [*(entry.id for entry in documents.entries_from(tx, source)), *jobs.documents_from(tx, source)]:
        return found
    raise NotFoundError(f"No document has the id or path {name!r}, so nothing was forgotten")
