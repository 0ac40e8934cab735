"""The documents in a folder."""

import os
from dataclasses import dataclass, field
from pathlib import Path

from hbrain.documents.formats import SUFFIXES

# Hidden files, the lock files of Office, and what archivers and package managers leave behind.
_IGNORED_PREFIXES = (".", "~$")
_IGNORED_FOLDERS = frozenset({"__MACOSX", "__pycache__", "node_modules", "$RECYCLE.BIN"})


@dataclass
class Listing:
    files: list[Path] = field(default_factory=list)
    """Sorted."""
    skipped: int = 0
    """Hidden, temporary and unsupported files. A hidden folder counts once."""
    unreadable: dict[Path, str] = field(default_factory=dict)
    """The reason for each folder or link that could not be read. Its documents may well still exist."""


def files_in(folder: Path) -> Listing:
    """The supported files under a folder. Links are followed, and no folder is entered twice."""
    listing, seen = Listing(), set()
    pending = [folder]
    while pending:
        path = pending.pop()
        try:
            if (real := os.path.realpath(path)) not in seen:
                seen.add(real)
                for subfolder in _list(path, listing):
                    # Links come last, so that a file goes by its real path where it has one here.
                    pending.insert(0 if subfolder.is_symlink() else len(pending), subfolder)
        except OSError as error:
            listing.unreadable[path] = error.strerror or str(error)
    listing.files.sort()
    return listing


def _list(folder: Path, listing: Listing) -> list[Path]:
    """Note a folder's own files, and return its subfolders."""
    subfolders = []
    for path in sorted(folder.iterdir()):
        if path.name.startswith(_IGNORED_PREFIXES) or path.name in _IGNORED_FOLDERS:
            listing.skipped += 1
        elif path.is_dir():
            subfolders.append(path)
        elif not path.exists():
            listing.unreadable[path] = "The link leads nowhere"
        elif path.suffix.lower() in SUFFIXES and path.is_file():
            listing.files.append(path)
        else:
            listing.skipped += 1
    return subfolders
