"""Changes to documents that are already stored or queued: forget, retry, cancel, embed again and read again."""

from collections.abc import Sequence

from hbrain.domain.batching import batches
from hbrain.domain.library_results import CancelResult
from hbrain.errors import NotFoundError
from hbrain.ingest.stages import embed_documents
from hbrain.providers.embedder import Embedder
from hbrain.store import catalogue, documents, jobs, learned, usage
from hbrain.store.jobs import Job
from hbrain.store.space import Space, Transaction


def hide(space: Space, names: Sequence[str]) -> tuple[list[str], int]:
    """Delete documents and queue the scrub. All go, or none if one is unknown. Returns their ids and passage count."""
    with space.writing() as tx:
        ids = catalogue.named(tx, names)
        stored = catalogue.remove(tx, ids)
        learned.drop_orphans(tx)
        jobs.queue_scrub(tx)
    return ids, sum(entry.passages for entry in stored)


def retry(space: Space, names: Sequence[str]) -> list[str]:
    """Queue these documents' failed jobs again, or with no name all. Returns the ids of those that have work to do."""
    with space.writing() as tx:
        unfinished = _jobs_of(tx, names) if names else jobs.by_document(tx)
        jobs.retry(tx, (job for job in unfinished.values() if job.state == "failed"))
    return sorted(unfinished)


def cancel(space: Space, names: Sequence[str]) -> CancelResult:
    """Take jobs off the queue. A worker that is busy with one cannot commit it."""
    with space.writing() as tx:
        ids = sorted(_jobs_of(tx, names))
        jobs.drop(tx, ids)
        unread = {id: entry for id, entry in documents.entries_by_id(tx, ids).items() if entry.reader is None}
        reason = "it was cancelled before it was understood"
        jobs.queue(tx, [Job(id, "failed", entry.source, entry.digest, reason=reason) for id, entry in unread.items()])
        jobs.queue_scrub(tx)
    return CancelResult(dropped=[id for id in ids if id not in unread], stopped=sorted(unread))


def embed_again(space: Space, embedder: Embedder) -> int:
    """Change the embedder. The old vectors serve until every document has new ones, and a killed run resumes."""
    _embed_questions(space, embedder)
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


def _embed_questions(space: Space, embedder: Embedder) -> None:
    with space.reading() as tx:
        questions = usage.questions_not_embedded_by(tx, embedder.name)
    for batch in batches(questions):
        vectors = embedder.embed([questions[serial] for serial in batch], query=True)
        with space.writing() as tx:
            usage.put_vectors(tx, embedder.name, {s: v.tobytes() for s, v in zip(batch, vectors, strict=True)})
            learned.touch(tx)


def _jobs_of(tx: Transaction, names: Sequence[str]) -> dict[str, Job]:
    if unfinished := jobs.by_document(tx, catalogue.named(tx, names)):
        return unfinished
    raise NotFoundError(f"There is no unfinished job for {', '.join(map(repr, names))}")
