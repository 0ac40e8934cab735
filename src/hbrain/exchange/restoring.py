"""Load an archive into an empty space, in one transaction. Nothing in it is trusted, and no name in it is a path."""

import shutil
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Annotated, Any, Literal

import msgspec
from sqlalchemy import Column, Table
from sqlalchemy.exc import IntegrityError

from hbrain.documents.options import MEGABYTE
from hbrain.domain.library_results import RestoreResult
from hbrain.errors import InputError, StoreError
from hbrain.exchange.archive import MANIFEST, BlobKey, Manifest, Version, counts, original_entry, table_entry
from hbrain.exchange.inspection import DamageError, inspect_space
from hbrain.settings import Settings
from hbrain.store import jobs, transfer
from hbrain.store.schema import FORMAT
from hbrain.store.space import Space, Transaction

_DAMAGE = (
    *(DamageError, msgspec.DecodeError, UnicodeError, RecursionError),
    *(zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError),
)
_NARROWER: dict[str, Any] = {
    "documents.blob": BlobKey,
    "jobs.blob": BlobKey,
    "jobs.state": Literal["pending", "searchable", "failed"],
}
_INTEGER = Annotated[int, msgspec.Meta(ge=-(2**63), le=2**63 - 1)]


def restore(space: Space, path: Path, settings: Settings) -> RestoreResult:
    try:
        with zipfile.ZipFile(path) as file:
            archive = _Archive(file, settings.files.max_unpacked_megabytes * MEGABYTE)
            archive.check_room(space.database.folder)
            _load(space, archive)
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror or error}") from error
    except _DAMAGE as error:
        reason = repr(str(error)[:200])[1:-1]
        raise InputError(f"{path} is damaged or is no hbrain archive, so nothing was restored: {reason}") from error
    embedder, warnings = archive.manifest.embedder, []
    if embedder not in (None, settings.embedder):
        warnings.append(f"It was built with the embedder {embedder!r}. Run `hbrain reindex` before you search")
    if archive.manifest.rows.get("jobs"):
        warnings.append("It holds unfinished or failed jobs. `hbrain retry` runs them")
    return RestoreResult(space=space.name, counts=counts(archive.manifest), warnings=warnings)


def _load(space: Space, archive: "_Archive") -> None:
    manifest = archive.manifest
    try:
        with space.writing() as tx:
            if not transfer.is_empty(tx):
                raise InputError(f"The space {space.name!r} is not empty. Restore into a new one with --space")
            _load_rows(tx, archive)
            if manifest.embedder:
                tx.adopt(manifest.embedder)
            inspect_space(tx, manifest.embedder or "")
            for key in jobs.blobs_in_use(tx).intersection(manifest.originals):
                space.blobs.put(key, archive.read(original_entry(key)))
    except BaseException:
        with suppress(StoreError), space.writing() as tx:
            space.blobs.keep_only(jobs.blobs_in_use(tx))
        raise


def _load_rows(tx: Transaction, archive: "_Archive") -> None:
    loader, listed = transfer.Loader(tx), archive.manifest.rows
    if unknown := set(listed).difference(transfer.CARRIED):
        raise DamageError(f"it lists the unknown table {min(unknown)}")
    for table in transfer.TABLES:
        try:
            if table.name in listed and loader.load(table, archive.rows(table)) != listed[table.name]:
                raise DamageError(f"its {table.name} are not as many as its manifest says")
        except (KeyError, IntegrityError) as error:
            raise DamageError(f"one of its {table.name} is there twice, or belongs to nothing") from error
    tx.log(loader.serials["documents"].values())


class _Archive:
    def __init__(self, file: zipfile.ZipFile, limit: int) -> None:
        """`limit` bounds the bytes of each thing that is held in memory: a row, or an original."""
        self._file, self._limit = file, limit
        written = self.read(MANIFEST)
        if (found := msgspec.json.decode(written, type=Version).format) > FORMAT:
            raise InputError(f"{file.filename} has the newer format {found[:20]!r}. Upgrade hbrain")
        self.manifest = msgspec.json.decode(written, type=Manifest)

    def check_room(self, folder: Path) -> None:
        needed, free = sum(entry.file_size for entry in self._file.infolist()), shutil.disk_usage(folder).free
        if needed > free:
            raise StoreError(f"The archive unpacks to {needed // MEGABYTE:,} MB, and {free // MEGABYTE:,} MB is free")

    def read(self, name: str) -> bytes:
        entry = self._entry(name)
        self._check_size(name, entry.file_size)
        with self._file.open(entry) as content:
            return content.read(entry.file_size + 1)  # a bare read() would inflate past the size that is declared

    def rows(self, table: Table) -> Iterator[transfer.Row]:
        fields = [(str(column.name), _type_of(column)) for column in transfer.columns_of(table)]
        decoder: msgspec.json.Decoder[Any] = msgspec.json.Decoder(msgspec.defstruct("Row", fields))
        with self._file.open(self._entry(table_entry(table.name))) as content:
            while line := content.readline(self._limit + 1):
                self._check_size(f"a row of {table.name}", len(line))
                yield msgspec.structs.asdict(decoder.decode(line))

    def _entry(self, name: str) -> zipfile.ZipInfo:
        entry = self._file.NameToInfo.get(name)
        # zipfile bounds the memory that it unpacks into only for these two methods.
        if not entry or entry.flag_bits & 1 or entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise DamageError(f"{name} is missing, encrypted or packed in another way")
        return entry

    def _check_size(self, what: str, size: int) -> None:
        if size > self._limit:
            raise DamageError(f"{what} is over files.max_unpacked_megabytes, which is {self._limit // MEGABYTE:,}")


def _type_of(column: Column[Any]) -> Any:
    plain = column.type.python_type
    wanted = _NARROWER.get(str(column), _INTEGER if plain is int else plain)
    return wanted | None if column.nullable and str(column) != "jobs.document" else wanted
