"""The original files of one space, in a folder."""

import os
from pathlib import Path

from hbrain.store.failures import failing_clearly


class Blobs:
    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def put(self, key: str, data: bytes) -> None:
        """Whole and on disk once it returns. Only the space's one writer may call this."""
        staged = self._folder / f"{key}.new"
        with failing_clearly(self._folder):
            self._folder.mkdir(parents=True, exist_ok=True)
            with staged.open("wb") as file:
                file.write(data)
                file.flush()
                os.fsync(file.fileno())
            staged.replace(self._folder / key)

    def get(self, key: str) -> bytes:
        with failing_clearly(self._folder):
            return (self._folder / key).read_bytes()

    def keep_only(self, keys: set[str]) -> None:
        """Delete all else, with what a killed write left."""
        with failing_clearly(self._folder):
            for path in self._folder.glob("*"):
                if path.name not in keys:
                    path.unlink(missing_ok=True)
