"""The two stages of a document's job. Each ends in one transaction, so no document is ever seen in half."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from pathlib import PurePath
from typing import Protocol, TypeVar

import msgspec
import numpy as np

from hbrain.documents import Options, convert, split_passages
from hbrain.documents.dates import date_in
from hbrain.domain.batching import batches
from hbrain.domain.reading import DocumentReading, Reading
from hbrain.domain.stored import StoredPassage
from hbrain.errors import DocumentError, HBrainError, ModelError, StoreError
from hbrain.ingest.intake import STALE_TEXT_SECONDS
from hbrain.ingest.sources import File, Submission, Text
from hbrain.language.sentences import plain
from hbrain.providers.embedder import Embedder, Vectors
from hbrain.store import documents, jobs
from hbrain.store.documents import Draft
from hbrain.store.failures import UnavailableError
from hbrain.store.ids import storable
from hbrain.store.jobs import Job
from hbrain.store.space import Space

T = TypeVar("T")

_PASSAGES_AT_ONCE = 128


class Reader(Protocol):
    name: str

    def read(self, documents: Sequence[Sequence[StoredPassage]]) -> list[DocumentReading]: ...


def embed_documents(embedder: Embedder, each: Sequence[Sequence[StoredPassage]]) -> list[Vectors]:
    """For each document, every passage's heading and then its sentences."""
    texts = [[text for p in passages for text in (p.heading, *map(plain, p.sentences()))] for passages in each]
    vectors = embedder.embed([text for own in texts for text in own])
    return np.split(vectors, np.cumsum([len(own) for own in texts])[:-1])


def draft_of(submission: Submission, options: Options) -> Draft:
    """Convert a submission and split it into passages."""
    id, source, payload, original, digest = submission
    if isinstance(payload, Text):
        converted, title = payload.converted, payload.converted.title
    else:
        converted = convert(original, payload.name, replace(options, encoding=payload.encoding))
        title = converted.title or PurePath(payload.name).stem
    text = converted.markdown
    passages = [
        StoredPassage(ordinal, id, title, p, text[p.start : p.end], text[slice(*p.lead or (0, 0))], Reading())
        for ordinal, p in enumerate(split_passages(converted))
    ]
    if not passages:
        raise DocumentError("it holds no text, only markup")
    return Draft(
        id,
        title,
        source,
        converted.date or date_in(title, text),
        digest,
        None,
        "; ".join(converted.warnings),
        text,
        passages,
    )


class Stages:
    def __init__(self, space: Space, embedder: Embedder, reader: Reader, options: Options) -> None:
        self._space, self._embedder, self._reader, self._options = space, embedder, reader, options

    def store(self, claimed: Sequence[Job], owner: str) -> None:
        """Pending to searchable. The new version takes the old one's place."""
        drafted = ((job, draft) for job in claimed for draft in self._attempt(job, owner, self._draft))
        for batch in batches(drafted, _PASSAGES_AT_ONCE, lambda pair: len(pair[1].passages)):
            vectors = embed_documents(self._embedder, [draft.passages for _, draft in batch])
            with self._space.writing() as tx:
                tx.state().require(self._embedder.name)
                tx.adopt(self._embedder.name)
                held = jobs.still_held(tx, (job for job, _ in batch), owner)
                kept = [(*pair, own) for pair, own in zip(batch, vectors, strict=True) if pair[0].serial in held]
                if old := documents.entries_by_id(tx, [draft.id for _, draft, _ in kept]):
                    documents.remove(tx, old.values())
                    jobs.queue_scrub(tx, delay=STALE_TEXT_SECONDS)
                serials = documents.put(tx, [draft for _, draft, _ in kept])
                documents.put_vectors(tx, self._embedder.name, {s: k[2] for s, k in zip(serials, kept, strict=True)})
                jobs.advance(tx, (job for job, _, _ in kept))

    def understand(self, claimed: Sequence[Job], owner: str) -> None:
        """Searchable to understood."""
        with self._space.reading() as tx:
            stored = documents.entries_by_id(tx, [str(job.document) for job in claimed])
        entry_of = {job: stored[job.document] for job in claimed if job.document in stored}
        for job in set(claimed).difference(entry_of):
            self.fail(job, owner, "its text is gone from the store; add it again")
        for batch in batches(entry_of, _PASSAGES_AT_ONCE, lambda job: entry_of[job].passages):
            with self._space.reading() as tx:
                passages = documents.passages_of(tx, [entry_of[job].serial for job in batch])
            read = self._read({job: passages.get(entry_of[job].serial, []) for job in batch}, owner)
            with self._space.writing() as tx:
                held = jobs.still_held(tx, read, owner)
                done = [job for job in read if job.serial in held]
                documents.put_readings(tx, {entry_of[job].serial: read[job] for job in done})
                jobs.finish(tx, done)

    def fail(self, job: Job, owner: str, reason: str) -> None:
        with self._space.writing() as tx:
            if jobs.still_held(tx, [job], owner):
                jobs.fail(tx, job, storable(reason))

    def _draft(self, job: Job) -> Draft:
        payload: File | Text = msgspec.json.decode(job.payload, type=File | Text)
        original = self._space.blobs.get(job.blob) if job.blob else b""
        submission = Submission(str(job.document), job.source, payload, original, job.digest)
        return draft_of(submission, self._options)._replace(blob=job.blob)

    def _read(self, passages: dict[Job, list[StoredPassage]], owner: str) -> dict[Job, DocumentReading]:
        try:
            return dict(zip(passages, self._reader.read(list(passages.values())), strict=True))
        except (ModelError, StoreError):
            raise
        except Exception:  # noqa: BLE001 (read them one by one, to find the document at fault)
            return {
                job: readings
                for job in passages
                for readings in self._attempt(job, owner, lambda job: self._reader.read([passages[job]])[0])
            }

    def _attempt(self, job: Job, owner: str, work: Callable[[Job], T]) -> Iterator[T]:
        """The work's result, or nothing if the document is at fault. Its job has then failed, with the reason."""
        try:
            result = work(job)
        except (ModelError, UnavailableError):
            raise
        except StoreError:  # its message names a path, and a job's reason is shown to a server's readers
            self.fail(job, owner, "its original cannot be read from the store; add it again")
        except Exception as error:  # noqa: BLE001 (the edge of a job)
            self.fail(job, owner, str(error) if isinstance(error, HBrainError) else f"{type(error).__name__}: {error}")
        else:
            yield result
