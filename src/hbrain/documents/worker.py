"""The child process that `isolation` starts. It converts one file after another until its input closes."""

import os
import sys
from importlib import import_module

from msgspec import msgpack

from hbrain.documents.isolation import Request, receive, send
from hbrain.documents.watchdog import watched
from hbrain.domain.source import Converted
from hbrain.errors import DocumentError


def serve() -> None:
    # Native libraries print as they please, so replies get a descriptor of their own.
    replies = os.fdopen(os.dup(sys.stdout.fileno()), "wb")
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())
    if sys.platform != "win32":
        import resource

        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))  # A core file would hold the user's text.
    while message := receive(sys.stdin.buffer):
        send(replies, _converted(msgpack.decode(message, type=Request)))


def _converted(request: Request) -> Converted | str:
    """The document, or the reason why there is none."""
    try:
        with watched(request.options.parser_timeout):
            document: Converted = import_module(request.reader).read(request.data, request.options)
            return document
    except DocumentError as error:
        return str(error)
    except Exception as error:  # noqa: BLE001 - the edge of a job: parsers raise anything at a damaged file
        cause = " ".join(str(error).split())[:200]
        return f"it is corrupt, or not the format that its suffix says ({type(error).__name__}: {cause})"


if __name__ == "__main__":
    serve()
