"""Find the documents whose files have left a folder, and tell a deletion from a folder that is out of reach."""

import os
from collections import Counter
from collections.abc import Container, Iterable
from functools import cache
from pathlib import Path

from hbrain.domain.results import Failure
from hbrain.ingest.sources import Submission, content_of
from hbrain.store import catalogue
from hbrain.store.catalogue import Origin
from hbrain.store.ids import native_path, path_id
from hbrain.store.space import Transaction


class Missing:
    """The documents under some folders whose files are no longer there. Each has moved, is deleted, or is kept."""

    def __init__(self, tx: Transaction, folders: Iterable[str]) -> None:
        self._by_content: dict[str, list[Origin]] = {}
        for origin in sorted({origin for folder in folders for origin in catalogue.under(tx, folder)}):
            if _is_gone(origin.source):
                self._by_content.setdefault(content_of(origin.digest), []).append(origin)

    def moved_to(self, submission: Submission) -> str | None:
        """The id that a new file's content had, if it had one. Of several, one with the same file name comes first."""
        candidates = [o for o in self._by_content.get(content_of(submission.digest), []) if o.id.startswith(o.source)]
        if not candidates:
            return None
        origin = min(candidates, key=lambda origin: Path(origin.source).name != Path(submission.source).name)
        self._by_content[content_of(origin.digest)].remove(origin)
        return origin.id

    def settle(self, present: Container[str]) -> tuple[list[str], list[Failure]]:
        """The ids of those that were deleted, and a warning for each folder whose documents are kept."""
        deleted, kept = [], Counter[Path]()
        looks_mounted = cache(_looks_mounted)
        for origin in (origin for alike in self._by_content.values() for origin in alike if origin.id not in present):
            nearest = next(folder for folder in native_path(origin.source).parents if os.path.lexists(folder))
            if looks_mounted(nearest):
                deleted.append(origin.id)
            else:
                kept[nearest] += 1
        return deleted, [_kept(folder, count) for folder, count in sorted(kept.items())]


def _is_gone(source: str) -> bool:
    try:
        native_path(source).lstat()
    except OSError as error:
        return isinstance(error, FileNotFoundError | NotADirectoryError)
    return False


def _looks_mounted(folder: Path) -> bool:
    """A drive that is not mounted leaves an empty folder, but for what a file manager hides in it."""
    try:
        return any(not path.name.startswith(".") for path in folder.iterdir())
    except OSError as error:
        return isinstance(error, NotADirectoryError)


def _kept(folder: Path, count: int) -> Failure:
    name = path_id(folder)
    reason = (
        f"it is empty or unreadable, like a drive that is not mounted, so its documents ({count}) were kept. "
        f"To erase them, forget {name}{os.sep}"
    )
    return Failure(source=name, reason=reason)
