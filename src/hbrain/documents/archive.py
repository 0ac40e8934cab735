"""Open the ZIP archives that Office files and EPUB are, within the limit on their unpacked size."""

import io
import zipfile
from collections.abc import Callable, Mapping

from hbrain.documents.options import MEGABYTE, Options
from hbrain.errors import DocumentError

PASSWORD = "it is protected by a password; save a copy without one"
_ENCRYPTED_OFFICE = "EncryptedPackage".encode("utf-16-le")


def is_archive(data: bytes) -> bool:
    return data.startswith(b"PK")


def open_archive(data: bytes, options: Options) -> zipfile.ZipFile:
    if not is_archive(data) and _ENCRYPTED_OFFICE in data:
        raise DocumentError(PASSWORD)
    try:
        archive = zipfile.ZipFile(io.BytesIO(data))
    except zipfile.BadZipFile:
        raise DocumentError("it is corrupt, cut short, or not the format that its suffix says") from None
    unpacked, limit = sum(entry.file_size for entry in archive.infolist()), options.max_unpacked_megabytes
    if unpacked > limit * MEGABYTE:
        raise DocumentError(f"it unpacks to {unpacked // MEGABYTE:,} MB, over the limit of {limit:,} MB")
    return archive


def repacked(
    archive: zipfile.ZipFile, edit: Callable[[str, bytes], bytes], added: Mapping[str, str] | None = None
) -> bytes:
    """A copy with each part edited, and with its pictures and films left empty, since only the text is read."""
    copy = io.BytesIO()
    with zipfile.ZipFile(copy, "w") as writer:
        for name in dict.fromkeys(archive.namelist()):
            if archive.getinfo(name).flag_bits & 1:
                raise DocumentError(PASSWORD)
            writer.writestr(
                name, b"" if name.startswith(("word/media/", "ppt/media/")) else edit(name, archive.read(name))
            )
        for name, part in (added or {}).items():
            writer.writestr(name, part)
    return copy.getvalue()
