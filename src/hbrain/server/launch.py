"""Start the server."""

import signal
import socket
import sys
from collections.abc import Callable
from contextlib import closing, nullcontext

import uvicorn

from hbrain.errors import InputError
from hbrain.server.app import create_app
from hbrain.server.children import own_worker, tune_interpreter
from hbrain.server.gateway import Gateway
from hbrain.settings import Settings

_GRACE_SECONDS = 10
_KEEP_ALIVE_SECONDS = 75  # longer than proxies keep a connection, so that they never reuse a closing one


def serve(settings: Settings, announce: Callable[[str, bool], None]) -> None:
    """Serve until a signal ends it. `announce` gets the URL, and whether tokens are needed."""
    host, port = settings.server.host, settings.server.port
    with closing(Gateway(settings)) as gateway:
        guarded = gateway.has_tokens()
    if not (guarded or settings.server.private):
        raise InputError("A server that others can reach needs tokens. Make one with `hbrain tokens create NAME`")
    queueing = settings.storage.model_copy(update={"queue_only": True})
    config = uvicorn.Config(
        create_app(settings.model_copy(update={"storage": queueing})),
        log_level="warning",
        access_log=False,  # a URL can hold a document's name, which `forget` could not take back
        server_header=False,
        timeout_keep_alive=_KEEP_ALIVE_SECONDS,
        timeout_graceful_shutdown=_GRACE_SECONDS,
    )
    with _listening(host, port) as listener, nullcontext() if settings.storage.queue_only else own_worker(settings):
        tune_interpreter()
        for stop in (signal.SIGINT, signal.SIGTERM):  # uvicorn raises the signal again once it has shut down
            signal.signal(stop, lambda *_: sys.exit())
        announce(f"http://{f'[{host}]' if ':' in host else host}:{listener.getsockname()[1]}", guarded)
        uvicorn.Server(config).run([listener])


def _listening(host: str, port: int) -> socket.socket:
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        listener = socket.create_server((host, port), family=family, backlog=2048)
    except (OSError, UnicodeError, TypeError) as error:
        reason = str(getattr(error, "strerror", None) or error).partition(" (while")[0]
        raise InputError(f"Cannot listen on {host} port {port}: {reason}. Try another --host or --port") from None
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)  # connections inherit it
    return listener
