"""Export and restore."""

from pathlib import Path

from hbrain.domain.library_results import ExportFormat, ExportResult, RestoreResult
from hbrain.errors import InputError
from hbrain.memory.handle import Handle, PathLike
from hbrain.store.ids import native_path, path_id


class Exchange(Handle):
    def export(self, path: PathLike, format: ExportFormat | None = None, *, overwrite: bool = False) -> ExportResult:
        """Write the space as an `archive` for `restore`, as `graphml`, or as a folder of `csv` or `markdown` files.

        With no format, the suffix decides, and otherwise it is an archive. A folder must be new or empty.
        """
        from hbrain.exchange.exporting import export

        return export(self._space, lambda: self._engine.index, _absolute(path), format, overwrite=overwrite)

    def restore(self, path: PathLike) -> RestoreResult:
        """Fill this space, which must be empty, from an archive. All of it arrives, or nothing."""
        from hbrain.exchange.restoring import restore

        return restore(self._space, _absolute(path), self.settings)


def _absolute(path: PathLike) -> Path:
    if not str(path):
        raise InputError("The path is empty")
    return native_path(path_id(path))
