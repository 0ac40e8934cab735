"""Queue a job for each submission that is new or has changed, and report afterwards what became of them."""

import hashlib
from collections.abc import Iterable
from typing import Literal

import msgspec

from hbrain.domain.batching import batches
from hbrain.domain.results import AddResult, Failure
from hbrain.ingest.sources import Sources, Submission
from hbrain.store import documents, jobs
from hbrain.store.documents import Entry
from hbrain.store.jobs import Job
from hbrain.store.space import Space, Transaction

Change = Literal["added", "updated", "unchanged"]

STALE_TEXT_SECONDS = 3600
"""The old text of an edited document is scrubbed by the first write that comes this long after the edit."""

_BYTES_AT_ONCE = 32 << 20
_LEAST_WEIGHT = _BYTES_AT_ONCE // 500


class Intake:
    """One `add`."""

    def __init__(self, space: Space, sources: Sources) -> None:
        self._space, self._sources = space, sources
        self._changes: dict[str, Change] = {}
        self._digests: dict[str, str] = {}
        self._removed: list[str] = []

    @property
    def awaited(self) -> list[str]:
        return [id for id, change in self._changes.items() if change != "unchanged"]

    def queue(self, submissions: Iterable[Submission]) -> None:
        for batch in batches(submissions, _BYTES_AT_ONCE, lambda item: max(len(item.original), _LEAST_WEIGHT)):
            with self._space.writing() as tx:
                self._queue(tx, [submission for submission in batch if self._is_first(submission)])
        for source in self._sources.record_files:
            self._remove_departed(source)

    def result(self) -> AddResult:
        with self._space.reading() as tx:
            failed = {id: job for id, job in jobs.by_document(tx, self.awaited).items() if job.state == "failed"}
            stored = documents.entries_by_id(tx, self.awaited)
        ids: dict[Change, list[str]] = {"added": [], "updated": [], "unchanged": []}
        for id, change in self._changes.items():
            if id not in failed:
                ids[change].append(id)
        return AddResult(
            added=ids["added"],
            updated=ids["updated"],
            unchanged=ids["unchanged"],
            removed=self._removed,
            failed=[*self._sources.failed, *(Failure(source=id, reason=job.reason) for id, job in failed.items())],
            warnings=[Failure(source=id, reason=entry.caveat) for id, entry in stored.items() if entry.caveat],
            skipped=self._sources.skipped,
        )

    def _is_first(self, submission: Submission) -> bool:
        digest = submission.digest
        if submission.id not in self._digests:
            self._digests[submission.id] = digest
            return True
        if self._digests[submission.id] != digest:
            reason = "an earlier text in this same add has that id, so this one was left out"
            self._sources.failed.append(Failure(source=submission.id, reason=reason))
        return False

    def _queue(self, tx: Transaction, submissions: list[Submission]) -> None:
        ids = [submission.id for submission in submissions]
        stored, unfinished = documents.entries_by_id(tx, ids), jobs.by_document(tx, ids)
        new, withdrawn = [], []
        for submission in submissions:
            id, digest = submission.id, self._digests[submission.id]
            entry, job = stored.get(id), unfinished.get(id)
            self._changes[id] = change = _change(entry, job, digest)
            if change == "unchanged":
                withdrawn += [id] if job and job.digest != digest else []
            elif not job or job.digest != digest or job.state == "failed":
                new.append(self._job(submission, digest))
        jobs.drop(tx, withdrawn)
        jobs.queue(tx, new)
        if withdrawn or any(job.document in unfinished for job in new):
            jobs.queue_scrub(tx, delay=STALE_TEXT_SECONDS)

    def _job(self, submission: Submission, digest: str) -> Job:
        blob = None
        if submission.original:
            # Written under the space's lock, so that no scrub meets it before its job exists.
            blob = hashlib.sha256(f"{submission.id}\0{digest}".encode()).hexdigest()
            self._space.blobs.put(blob, submission.original)
        payload = msgspec.json.encode(submission.payload).decode()
        return Job(submission.id, "pending", submission.source, digest, blob, payload)

    def _remove_departed(self, source: str) -> None:
        """A record with no id of its own is known by its text, so an edit of it leaves the old one behind."""
        with self._space.writing() as tx:
            stored = documents.entries_from(tx, source)
            known = {entry.id for entry in stored} | set(jobs.documents_from(tx, source))
            departed = {id for id in known if id.startswith(f"{source}#") and id not in self._changes}
            if departed:
                documents.remove(tx, (entry for entry in stored if entry.id in departed))
                jobs.drop(tx, sorted(departed))
                jobs.queue_scrub(tx, delay=STALE_TEXT_SECONDS)
        self._removed += sorted(departed)


def _change(entry: Entry | None, job: Job | None, digest: str) -> Change:
    if entry is None or (entry.digest == digest and entry.reader is None):
        return "added"
    # A document with unread parts is tried again, since the user may have installed what it lacked.
    failed = job is not None and job.state == "failed" and job.digest == digest
    return "updated" if entry.digest != digest or entry.warning or failed else "unchanged"
