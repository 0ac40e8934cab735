"""Document ids."""

import os
import re
from pathlib import Path

_SPELLED_BYTE = re.compile(rb"\\x([89a-f][0-9a-f])")


def path_id(path: str | os.PathLike[str]) -> str:
    """A file's id is its absolute path, so it is the same from every folder."""
    return storable(os.path.realpath(os.path.expanduser(os.fspath(path).replace("\0", ""))))  # noqa: PTH111 (keeps "~$lock.docx")


def native_path(id: str) -> Path:
    """The file that a path id stands for, with the bytes that `storable` spelled out put back."""
    return Path(os.fsdecode(_SPELLED_BYTE.sub(lambda found: bytes.fromhex(found[1].decode()), id.encode())))


def storable(name: str | os.PathLike[str]) -> str:
    """A name as UTF-8 text, whatever the locale made of its bytes, and with no NUL, which PostgreSQL refuses."""
    text = os.fspath(name).replace("\0", "\ufffd")
    try:
        return text.encode("utf-8", "surrogateescape").decode("utf-8", "backslashreplace")
    except UnicodeEncodeError:
        return text.encode("utf-8", "backslashreplace").decode()
