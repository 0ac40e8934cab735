"""Turn what a user hands over (paths, records, bytes) into submissions, or into failures with a reason."""

import hashlib
import os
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
    original: bytes = b""

    @property
    def digest(self) -> str:
        digest = hashlib.sha256(msgspec.json.encode(self.payload))
        digest.update(self.original)
        return digest.hexdigest()


@dataclass
class Sources:
    """The sources of one `add`. As submissions are drawn from it, it notes what could not be submitted."""

    options: documents.Options
    failed: list[Failure] = field(default_factory=list)
    skipped: int = 0
    record_files: list[str] = field(default_factory=list)
    """The JSONL files of which every line was read."""

    def paths(self, paths: Iterable[str | os.PathLike[str]]) -> Iterator[Submission]:
        for given in paths:
            path = Path(os.path.expanduser(given))  # noqa: PTH111 (Path.expanduser fails on "~$lock.docx")
            if not os.fspath(given):
                self._fail("", "the path is empty")
            elif os.path.isdir(path):  # noqa: PTH112 (Path.is_dir raises on a name that is too long)
                listing = documents.files_in(path)
                self.skipped += listing.skipped
                for unreadable, reason in listing.unreadable.items():
                    self._fail(path_id(unreadable), reason)
                for file in listing.files:
                    yield from self._file(file)
            else:
                yield from self._file(path)

    def data(self, data: bytes, name: str, *, id: str, source: str = "") -> Iterator[Submission]:
        """The content of a file, whose name gives its format."""
        try:
            if PurePath(name).suffix.lower() == ".jsonl":
                yield from self._jsonl(data, id, source)
            else:
                yield Submission(_checked(storable(id)), source, File(storable(name), self.options.encoding), data)
        except DocumentError as error:
            self._fail(id, str(error))

    def texts(self, mappings: Iterable[object]) -> Iterator[Submission]:
        for number, mapping in enumerate(mappings, 1):
            try:
                yield _submission(documents.record_from(mapping), "")
            except DocumentError as error:
                named = mapping.get("id") or mapping.get("_id") if isinstance(mapping, dict) else None
                self._fail(str(named or f"text {number}"), str(error))

    def _file(self, path: Path) -> Iterator[Submission]:
        id = path_id(path)
        try:
            data = path.read_bytes()
        except OSError as error:
            self._fail(id, error.strerror or str(error))
        else:
            yield from self.data(data, path.name, id=id, source=id)

    def _jsonl(self, data: bytes, name: str, source: str) -> Iterator[Submission]:
        failures = len(self.failed)
        for record in documents.records(data, self.options.encoding):
            if isinstance(record, documents.BadRecord):
                self._fail(f"{name}:{record.line}", record.reason)
                continue
            try:
                yield _submission(record, source)
            except DocumentError as error:
                self._fail(record.id or name, str(error))
        if source and len(self.failed) == failures:
            self.record_files.append(source)

    def _fail(self, source: str, reason: str) -> None:
        self.failed.append(Failure(source=storable(source[:LONGEST_ID]), reason=reason))


def _submission(record: documents.Record, source: str) -> Submission:
    converted = documents.convert_text(record.text)
    converted = msgspec.structs.replace(
        converted, title=record.title or converted.title, date=record.date or converted.date
    )
    unnamed = Submission("", source, Text(converted))
    return unnamed._replace(id=_checked(record.id or f"{source}#{unnamed.digest[:12]}".removeprefix("#")))


def _checked(id: str) -> str:
    if len(id) > LONGEST_ID:
        raise DocumentError(f"its id is longer than {LONGEST_ID} characters")
    return id
