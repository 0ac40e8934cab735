"""Turn what a user hands over (paths, records, bytes) into submissions, or into failures with a reason."""

import hashlib
import os
import stat
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path, PurePath
from typing import NamedTuple

import msgspec

from hbrain import documents
from hbrain.domain.results import Failure
from hbrain.domain.source import Converted
from hbrain.errors import DocumentError
from hbrain.store.ids import path_id, storable

LONGEST_ID = 2000
"""In bytes. PostgreSQL indexes no value much longer."""
_HALF = 32


class File(msgspec.Struct, frozen=True, tag="file"):
    """The payload of a job whose original is in the blob store."""

    name: str
    encoding: str | None


class Text(msgspec.Struct, frozen=True, tag="text"):
    """The payload of a job that carries its own text."""

    converted: Converted


class Submission(NamedTuple):
    id: str
    source: str
    payload: File | Text
    original: bytes
    digest: str
    """A hash of the content, and then one of how it is to be read. A rename changes only the second."""

    @classmethod
    def of(cls, id: str, source: str, payload: File | Text, original: bytes = b"") -> "Submission":
        encoded = msgspec.json.encode(payload)
        digest = "".join(hashlib.sha256(part).hexdigest()[:_HALF] for part in (original or encoded, encoded))
        return cls(id, source, payload, original, digest)


def content_of(digest: str) -> str:
    return digest[:_HALF]


Stamps = dict[str, tuple[int, ...]]
"""For each file, what changes when it is written to."""


@dataclass
class Sources:
    """The sources of one `add`. As submissions are drawn from it, it notes what could not be submitted."""

    options: documents.Options
    known: Stamps = field(default_factory=dict)
    """Files that need not be read while they bear these stamps."""
    stamps: Stamps = field(default_factory=dict)
    failed: list[Failure] = field(default_factory=list)
    skipped: int = 0
    record_files: list[str] = field(default_factory=list)
    """The JSONL files of which every line was read."""

    def paths(self, paths: Iterable[str | os.PathLike[str]]) -> Iterator[Submission]:
        for given in paths:
            path = expanded(given)
            if not os.fspath(given) or "\0" in os.fspath(given):
                self.fail("", "the path is empty or holds a NUL")
            elif is_folder(path):
                listing = documents.files_in(path)
                self.skipped += listing.skipped
                for unreadable, reason in listing.unreadable.items():
                    self.fail(path_id(unreadable), reason)
                for file in listing.files:
                    yield from self._file(file)
            else:
                yield from self._file(path)

    def data(self, data: bytes, name: str, *, id: str, source: str = "") -> Iterator[Submission]:
        """The content of a file, whose name gives its format."""
        try:
            documents.check_file(name, len(data), self.options)
            if PurePath(name).suffix.lower() == ".jsonl":
                yield from self._jsonl(data, id, source)
            else:
                yield Submission.of(_checked(id), source, File(storable(name), self.options.encoding), data)
        except DocumentError as error:
            self.fail(id, str(error))

    def texts(self, mappings: Iterable[object]) -> Iterator[Submission]:
        for number, mapping in enumerate(mappings, 1):
            try:
                yield self._record(documents.record_from(mapping), "")
            except DocumentError as error:
                named = mapping.get("id") or mapping.get("_id") if isinstance(mapping, dict) else None
                self.fail(str(named or f"text {number}"), str(error))

    def fail(self, source: str, reason: str) -> None:
        self.failed.append(Failure(source=storable(source[:LONGEST_ID]), reason=storable(reason)))

    def _file(self, path: Path) -> Iterator[Submission]:
        id = path_id(path)
        try:
            status = path.stat()
            if not stat.S_ISREG(status.st_mode):
                raise DocumentError("it is a pipe or a device, not a file")
            documents.check_file(path.name, status.st_size, self.options)
            stamp = status.st_size, status.st_mtime_ns, status.st_ctime_ns, status.st_ino
            data = None if self.known.get(id) == stamp else path.read_bytes()
        except OSError as error:
            self.fail(id, error.strerror or str(error))
        except DocumentError as error:
            self.fail(id, str(error))
        else:
            self.stamps[id] = stamp
            if data is not None:
                yield from self.data(data, path.name, id=id, source=id)

    def _jsonl(self, data: bytes, name: str, source: str) -> Iterator[Submission]:
        failures = len(self.failed)
        for record in documents.records(data, self.options.encoding):
            if isinstance(record, documents.BadRecord):
                self.fail(f"{name}:{record.line}", record.reason)
                continue
            try:
                yield self._record(record, source)
            except DocumentError as error:
                self.fail(record.id or name, str(error))
        if source and len(self.failed) == failures:
            self.record_files.append(source)

    def _record(self, record: documents.Record, source: str) -> Submission:
        self.options.check_size(len(record.text))
        converted = documents.convert_text(record.text)
        converted = msgspec.structs.replace(
            converted, title=record.title or converted.title, date=record.date or converted.date
        )
        unnamed = Submission.of("", source, Text(converted))
        return unnamed._replace(id=_checked(record.id or f"{source}#{unnamed.digest[:12]}".removeprefix("#")))


def expanded(path: str | os.PathLike[str]) -> Path:
    return Path(os.path.expanduser(path))  # noqa: PTH111 (Path.expanduser fails on "~$lock.docx")


def is_folder(path: Path) -> bool:
    return os.path.isdir(path)  # noqa: PTH112 (Path.is_dir raises on a name that is too long)


def _checked(id: str) -> str:
    id = storable(id)
    if len(id.encode()) > LONGEST_ID:
        raise DocumentError(f"its id is longer than {LONGEST_ID} bytes")
    return id
