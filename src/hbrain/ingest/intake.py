"""Queue a job for each submission that is new or has changed, and report afterwards what became of them."""

import hashlib
from collections.abc import Iterable, Iterator, Sequence
from typing import Literal

import msgspec

from hbrain.documents import can_read_more
from hbrain.domain.batching import batches
from hbrain.domain.results import AddResult, Failure
from hbrain.ingest.sources import Sources, Submission, Text, content_of
from hbrain.ingest.sync import Missing
from hbrain.store import catalogue, documents, jobs
from hbrain.store.documents import Entry
from hbrain.store.jobs import Job
from hbrain.store.space import Space, Transaction

Change = Literal["added", "updated", "unchanged", "moved"]

STALE_TEXT_SECONDS = 3600
"""The old text of an edited document is scrubbed by the first write that comes this long after the edit."""

_BYTES_AT_ONCE = 32 << 20
_LEAST_WEIGHT = _BYTES_AT_ONCE // 500


class Intake:
    """One `add`. With `synced` folders, even none, documents also follow their files' moves and deletions."""

    def __init__(self, space: Space, sources: Sources, synced: Sequence[str] | None = None) -> None:
        self._space, self._sources, self._syncing = space, sources, synced is not None
        self._changes: dict[str, Change] = {}
        self._digests: dict[str, str] = {}
        self._moved: dict[str, str] = {}
        self._removed: list[str] = []
        self._kept: list[Failure] = []
        with space.reading() as tx:
            self._missing = Missing(tx, synced or ())

    @property
    def awaited(self) -> list[str]:
        return [id for id, change in self._changes.items() if change != "unchanged"]

    def queue(self, submissions: Iterable[Submission]) -> None:
        for batch in self._batches(submissions):
            with self._space.writing() as tx:
                if self._syncing:
                    self._follow_moves(tx, batch)
                self._queue(tx, batch)
        if self._syncing or self._sources.record_files:
            self._remove_departed()

    def preview(self, submissions: Iterable[Submission]) -> Iterator[Submission]:
        """Those that `queue` would have read. Nothing is written."""
        for batch in self._batches(submissions):
            with self._space.reading() as tx:
                compared = self._compared(tx, batch)
            yield from (submission for submission, _, _, change in compared if change != "unchanged")

    def result(self) -> AddResult:
        failed, warnings = outcomes(self._space, self.awaited)
        ids: dict[Change, list[str]] = {"added": [], "updated": [], "unchanged": [], "moved": []}
        for id, change in self._changes.items():
            if id not in failed:
                ids[change].append(id)
        return AddResult(
            added=ids["added"],
            updated=ids["updated"],
            unchanged=ids["unchanged"],
            moved=self._moved,
            removed=self._removed,
            failed=[*self._sources.failed, *failed.values()],
            warnings=[*warnings, *self._kept],
            skipped=self._sources.skipped,
        )

    def _batches(self, submissions: Iterable[Submission]) -> Iterator[list[Submission]]:
        return batches(filter(self._is_first, submissions), _BYTES_AT_ONCE, _weight)

    def _is_first(self, submission: Submission) -> bool:
        if submission.id not in self._digests:
            self._digests[submission.id] = submission.digest
            return True
        if content_of(self._digests[submission.id]) != content_of(submission.digest):
            self._sources.fail(submission.id, "an earlier text in this same add has that id, so this one was left out")
        return False

    def _follow_moves(self, tx: Transaction, submissions: list[Submission]) -> None:
        ids = [submission.id for submission in submissions]
        known = {*documents.entries_by_id(tx, ids), *jobs.by_document(tx, ids)}
        for submission in submissions:
            if submission.id not in known and (old := self._missing.moved_to(submission)):
                catalogue.rename(tx, old, submission.id)
                self._moved[old], self._changes[submission.id] = submission.id, "moved"

    def _compared(
        self, tx: Transaction, submissions: list[Submission]
    ) -> list[tuple[Submission, Entry | None, Job | None, Change]]:
        ids = [submission.id for submission in submissions]
        stored, unfinished = documents.entries_by_id(tx, ids), jobs.by_document(tx, ids)
        compared = []
        for submission in submissions:
            entry, job = stored.get(submission.id), unfinished.get(submission.id)
            change = self._change(entry, job, submission.digest)
            self._changes.setdefault(submission.id, change)
            compared.append((submission, entry, job, change))
        return compared

    def _change(self, entry: Entry | None, job: Job | None, digest: str) -> Change:
        if entry is None or (entry.digest == digest and entry.reader is None):
            return "added"
        failed = job is not None and job.state == "failed" and job.digest == digest
        stale = entry.digest != digest or can_read_more(entry.warning, self._sources.options)
        return "updated" if stale or failed else "unchanged"

    def _queue(self, tx: Transaction, submissions: list[Submission]) -> None:
        new, outdated, relocated = [], [], {}
        for submission, entry, job, change in self._compared(tx, submissions):
            if job and (job.digest != submission.digest or job.state == "failed"):
                outdated.append(submission.id)
                job = None
            if change != "unchanged" and not job:
                new.append(self._job(submission))
            if any(old and old.source != submission.source for old in (entry, job)):
                relocated[submission.id] = submission.source
        jobs.drop(tx, outdated)
        jobs.queue(tx, new)
        catalogue.set_sources(tx, relocated)
        if outdated or relocated:
            jobs.queue_scrub(tx, delay=STALE_TEXT_SECONDS)

    def _job(self, submission: Submission) -> Job:
        blob = None
        if submission.original:
            # Written under the space's lock, so that no scrub meets it before its job exists.
            blob = hashlib.sha256(f"{submission.id}\0{submission.digest}".encode()).hexdigest()
            self._space.blobs.put(blob, submission.original)
        payload = msgspec.json.encode(submission.payload).decode()
        return Job(submission.id, "pending", submission.source, submission.digest, blob, payload)

    def _remove_departed(self) -> None:
        deleted, self._kept = self._missing.settle({*self._changes, *self._sources.stamps})
        with self._space.writing() as tx:
            for source in self._sources.record_files:
                # A record with no id of its own is known by its text, so an edit of it leaves the old one behind.
                deleted += [
                    origin.id
                    for origin in catalogue.from_file(tx, source)
                    if origin.id not in self._changes and (self._syncing or origin.id.startswith(f"{source}#"))
                ]
            if deleted:
                catalogue.remove(tx, deleted)
                jobs.queue_scrub(tx, delay=STALE_TEXT_SECONDS)
        self._removed = sorted(set(deleted))


def outcomes(space: Space, ids: Sequence[str]) -> tuple[dict[str, Failure], list[Failure]]:
    """Which of these documents have failed, and the warnings about the others."""
    with space.reading() as tx:
        unfinished, stored = jobs.by_document(tx, ids), documents.entries_by_id(tx, ids)
    failed = {id: Failure(source=id, reason=job.reason) for id, job in unfinished.items() if job.state == "failed"}
    return failed, [Failure(source=id, reason=e.caveat) for id, e in stored.items() if e.caveat and id not in failed]


def _weight(submission: Submission) -> int:
    payload = submission.payload
    return max(_LEAST_WEIGHT, len(payload.converted.markdown if isinstance(payload, Text) else submission.original))
