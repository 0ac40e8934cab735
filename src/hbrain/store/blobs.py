"""The original files of one space."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from hbrain.errors import StoreError

if TYPE_CHECKING:
    from obstore.store import LocalStore


class Blobs:
    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def put(self, key: str, data: bytes) -> None:
        with self._failing_clearly():
            self._store.put(key, data, use_multipart=False)
            with (self._folder / key).open("r+b") as file:  # obstore does not, and the job is about to be promised
                os.fsync(file.fileno())

    def get(self, key: str) -> bytes:
        with self._failing_clearly():
            return bytes(self._store.get(key).bytes())

    def keep_only(self, keys: set[str]) -> None:
        """Delete all else. This walks the folder itself, as obstore's listing hides what a killed write left."""
        with self._failing_clearly():
            for path in self._folder.glob("*"):
                if path.name not in keys:
                    path.unlink(missing_ok=True)

    @cached_property
    def _store(self) -> "LocalStore":
        from obstore.store import LocalStore

        return LocalStore(self._folder, mkdir=True)

    @contextmanager
    def _failing_clearly(self) -> Iterator[None]:
        from obstore.exceptions import BaseError

        try:
            yield
        except (OSError, BaseError) as error:
            raise StoreError(f"The originals in {self._folder} cannot be used: {str(error).splitlines()[0]}") from error
