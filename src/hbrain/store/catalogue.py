"""What a space holds, as a user sees it: its live documents together with those that are still jobs."""

from hbrain.domain.results import Document
from hbrain.store import documents, jobs
from hbrain.store.documents import Entry
from hbrain.store.jobs import Job
from hbrain.store.space import Transaction


def catalogue(tx: Transaction) -> list[Document]:
    """Every document, in the order of the ids."""
    stored, unfinished = {entry.id: entry for entry in documents.entries(tx)}, jobs.by_document(tx)
    return [_document(id, stored.get(id), unfinished.get(id)) for id in sorted({*stored, *unfinished})]


def _document(id: str, entry: Entry | None, job: Job | None) -> Document:
    fields: dict[str, object] = {"id": id, "title": "", "status": "understood"}
    if entry:
        fields |= {"title": entry.title, "source": entry.source, "date": entry.date}
        fields |= {"passages": entry.passages, "reason": entry.caveat, "reader": entry.reader or ""}
    if job:
        fields |= {"source": job.source, "status": job.state, "reason": job.reason}
    return Document.model_validate(fields)
