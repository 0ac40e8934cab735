"""Run a parser in a child process, so that its hang or crash costs one document and no more.

Files and results travel through pipes, and never touch the disk.
"""

import atexit
import os
import subprocess
import sys
import time
from contextlib import suppress
from dataclasses import replace
from typing import IO

from msgspec import Struct, msgpack

from hbrain.documents.options import Options
from hbrain.domain.source import Converted
from hbrain.errors import DocumentError

_LENGTH_BYTES = 8


class Request(Struct):
    reader: str
    """The module whose `read(data, options)` converts the file."""
    data: bytes
    options: Options


def read_isolated(reader: str, data: bytes, options: Options) -> Converted:
    """What the module `reader` makes of the file. Each thread borrows a child, which is kept for the next file."""
    child, started = _borrow(), time.monotonic()
    assert child.stdin and child.stdout
    reply = None
    try:
        with suppress(BrokenPipeError):
            send(child.stdin, Request(reader, data, replace(options, mineru=None)))
            reply = receive(child.stdout)
    finally:
        if reply is None:
            _stop(child)
    if reply is None:
        if time.monotonic() - started >= options.parser_timeout:
            raise DocumentError(f"the parser made no progress in {options.parser_timeout:g} s, and was stopped")
        raise DocumentError("the parser crashed on it or ran out of memory; try saving it again or in parts")
    _idle.append(child)
    result: Converted | str = msgpack.decode(reply, type=Converted | str)
    if isinstance(result, str):
        raise DocumentError(result)
    return result


def send(pipe: IO[bytes], message: object) -> None:
    body = msgpack.encode(message)
    pipe.write(len(body).to_bytes(_LENGTH_BYTES))
    pipe.write(body)
    pipe.flush()


def receive(pipe: IO[bytes]) -> bytes | None:
    """The next message, or None if the other process has ended."""
    length = int.from_bytes(pipe.read(_LENGTH_BYTES))
    body = pipe.read(length)
    return body if length and len(body) == length else None


_idle: list[subprocess.Popen[bytes]] = []


def _borrow() -> subprocess.Popen[bytes]:
    with suppress(IndexError):
        while (child := _idle.pop()).poll() is not None:
            _stop(child)
        return child
    # -P: a folder of documents may hold a yaml.py, and the current folder is no place to import from.
    return subprocess.Popen(
        [sys.executable, "-P", "-m", "hbrain.documents.worker"],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        env=os.environ | {"PYTHONPATH": os.pathsep.join(filter(None, sys.path))},
    )


def _stop(child: subprocess.Popen[bytes]) -> None:
    with suppress(BrokenPipeError), child:
        child.kill()


@atexit.register
def _stop_all() -> None:
    while _idle:
        _stop(_idle.pop())


if sys.platform != "win32":
    os.register_at_fork(after_in_child=_idle.clear)
