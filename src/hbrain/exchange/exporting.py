"""Choose an export's format and its place, and see that it appears there whole or not at all."""

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import get_args

from hbrain.domain.library_results import ExportFormat, ExportResult
from hbrain.errors import InputError
from hbrain.exchange.archive import write_archive
from hbrain.exchange.atlas import Atlas
from hbrain.exchange.tables import write_csv, write_graphml
from hbrain.exchange.vault import write_vault
from hbrain.recall.index.follower import Index
from hbrain.store import documents
from hbrain.store.catalogue import catalogue
from hbrain.store.ids import storable
from hbrain.store.space import Space

_FORMATS: dict[str, ExportFormat] = {name: name for name in get_args(ExportFormat)}
_BY_SUFFIX = {".graphml": "graphml", ".csv": "csv", ".md": "markdown"}
_FOLDERS = ("csv", "markdown")


def export(space: Space, index: Callable[[], Index], path: Path, name: str | None, *, overwrite: bool) -> ExportResult:
    """An archive needs no index, and so can be made of a space whose embedder is not at hand."""
    name = name or _BY_SUFFIX.get(path.suffix.lower(), "archive")
    if (format := _FORMATS.get(name.lower())) is None:
        raise InputError(f"There is no export format {name!r}. Use one of {', '.join(_FORMATS)}")
    try:
        _check_place(path, space, folder=format in _FOLDERS, overwrite=overwrite)
        with _staged(path, folder=format in _FOLDERS) as staged:
            if format == "archive":
                counts, warnings = write_archive(space, staged)
            else:
                counts, warnings = _write_graph(index(), staged, format), []
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror or error}") from error
    return ExportResult(path=storable(path), format=format, counts=counts, warnings=warnings)


def _write_graph(index: Index, path: Path, format: ExportFormat) -> dict[str, int]:
    with index.reading() as (tx, snapshot):
        nodes = sorted(Atlas(tx, snapshot).nodes(), key=lambda node: (node.name, node.id))
        serials = {entry.id: entry.serial for entry in documents.entries(tx)}
        stored = [document for document in catalogue(tx) if document.id in serials]
        if format == "graphml":
            write_graphml(path, nodes)
        elif format == "csv":
            write_csv(path, nodes, stored)
        else:
            write_vault(path, nodes, stored, lambda id: documents.markdown(tx, serials[id]))
    return {"documents": len(stored), "entities": len(nodes), "relations": sum(len(node.outgoing) for node in nodes)}


def _check_place(path: Path, space: Space, *, folder: bool, overwrite: bool) -> None:
    if path.is_relative_to(space.database.folder.resolve()):
        raise InputError(
            f"{path} is inside the store's folder, where `forget` could not erase it. Choose another place"
        )
    if not path.exists():
        return
    if folder and (not path.is_dir() or any(path.iterdir())):
        raise InputError(f"{path} is in the way. This format needs a new or empty folder")
    if not folder and not path.is_file():
        raise InputError(f"{path} is not a file. Name a file, or for a folder choose the format csv or markdown")
    if not folder and not overwrite:
        raise InputError(f"{path} exists. Choose another name, or replace it with --overwrite")


@contextmanager
def _staged(path: Path, *, folder: bool) -> Iterator[Path]:
    """A private file or folder to write, which then takes the place of `path` at one stroke."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(prefix=".hbrain-export-", dir=path.parent) as beside:
        staged = Path(beside, "export")
        if folder:
            staged.mkdir(0o700)
        else:
            staged.touch(0o600)
        yield staged
        if not folder:
            with staged.open("r+b") as file:
                os.fsync(file.fileno())
        elif path.exists():
            path.rmdir()
        staged.replace(path)
