"""Make the process's arguments and standard streams safe for both languages."""

import io
import os
import sys


def speak_chinese() -> None:
    """Use UTF-8 wherever the locale's own encoding has no Chinese. GBK and the like are left as they are."""
    if os.name == "posix" and not _has_chinese(sys.getfilesystemencoding()):
        # Arguments and file names have been decoded already, and only a new interpreter can do that again.
        os.execv(sys.executable, [sys.executable, "-P", "-X", "utf8", "-m", "hbrain", *sys.argv[1:]])
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            encoding = stream.encoding if _has_chinese(stream.encoding) else "utf-8"
            stream.reconfigure(encoding=encoding, errors="backslashreplace")


def discard_output() -> None:
    """Once a write has failed, keep the last flush at exit from failing too."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def _has_chinese(encoding: str) -> bool:
    return bool("\u4e2d".encode(encoding, "ignore").decode(encoding))
