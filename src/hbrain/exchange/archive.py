"""A whole space as one ZIP file: a manifest, a JSONL file for each table, and the original files."""

import zipfile
from pathlib import Path
from typing import Annotated, Literal

import msgspec

from hbrain.errors import StoreError
from hbrain.store import jobs, transfer
from hbrain.store.schema import FORMAT
from hbrain.store.space import Space

MANIFEST = "manifest.json"

BlobKey = Annotated[str, msgspec.Meta(pattern=r"\A[0-9a-f]{64}\Z")]


class Version(msgspec.Struct):
    """The part of the manifest that every version of hbrain can read."""

    kind: Literal["hbrain space"]
    format: str
    """That of the store."""


class Manifest(Version):
    embedder: str | None
    rows: dict[str, int]
    """By table."""
    originals: list[BlobKey]


def table_entry(name: str) -> str:
    return f"tables/{name}.jsonl"


def original_entry(key: str) -> str:
    return f"originals/{key}"


def write_archive(space: Space, path: Path) -> tuple[dict[str, int], list[str]]:
    """Write the space as it is at one moment. Returns what was written, and warnings."""
    rows, originals, lost = {}, [], 0
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=3) as archive, space.reading() as tx:
        for table in transfer.TABLES:
            with archive.open(table_entry(table.name), "w", force_zip64=True) as entry:
                lines = (msgspec.json.encode(row) + b"\n" for row in transfer.rows_of(tx, table))
                rows[table.name] = sum(1 for line in lines if entry.write(line))
        for key in sorted(jobs.blobs_in_use(tx)):
            try:
                archive.writestr(original_entry(key), space.blobs.get(key))
                originals.append(key)
            except StoreError:  # a damaged store is the one that most needs a copy
                lost += 1
        manifest = Manifest("hbrain space", FORMAT, tx.state().embedder, rows, originals)
        archive.writestr(MANIFEST, msgspec.json.format(msgspec.json.encode(manifest)))
    warnings = [f"Original files ({lost}) could not be read and were left out. Their text is included"] if lost else []
    return counts(manifest), warnings


def counts(manifest: Manifest) -> dict[str, int]:
    return {name: count for name, count in manifest.rows.items() if count} | {"originals": len(manifest.originals)}
