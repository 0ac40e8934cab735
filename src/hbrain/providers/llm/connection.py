"""The HTTP client of one endpoint. It is made on first use, and takes nothing from the OPENAI_* variables."""

import json
import re
import socket
import threading
from contextlib import AbstractContextManager, suppress
from typing import TYPE_CHECKING, Any
from urllib.parse import urlsplit
from weakref import WeakSet

from hbrain.errors import InputError, ModelError
from hbrain.providers.llm.errors import OutageError
from hbrain.settings.llm import EndpointSettings

if TYPE_CHECKING:
    import httpx2

_LOOPBACK = re.compile(r"localhost|127(\.\d+){3}|::1|0\.0\.0\.0")
_HEADERS = {"User-Agent": "hbrain", "Content-Type": "application/json"}
_CONNECT_SECONDS = 10


class Connection:
    def __init__(self, settings: EndpointSettings) -> None:
        self._settings = settings
        self._lock = threading.Lock()
        self._client: httpx2.Client | None = None
        self._sockets: WeakSet[socket.socket] = WeakSet()
        self._closed = threading.Event()

    def post(self, path: str, body: dict[str, Any]) -> AbstractContextManager["httpx2.Response"]:
        content = json.dumps(body, ensure_ascii=False).encode(errors="replace")  # a question may hold half a surrogate
        with self._lock:
            self.pause()
            self._client = self._client or _client(self._settings)
            return self._client.stream("POST", path, content=content, extensions={"trace": self._note_socket})

    def pause(self, seconds: float = 0) -> None:
        """It raises as soon as the connection is closed."""
        if self._closed.wait(max(seconds, 0)):
            raise ModelError(f"The calls to {self._settings.base_url} were stopped")

    def close(self) -> None:
        """Closing a socket does not wake the thread that reads it, so Ctrl-C would wait for the time-out."""
        with self._lock:
            self._closed.set()
            for each in self._sockets:
                with suppress(OSError):
                    each.shutdown(socket.SHUT_RDWR)
        if self._client:
            self._client.close()

    def _note_socket(self, event: str, details: dict[str, Any]) -> None:
        if event.endswith(("connect_tcp.complete", "start_tls.complete")):
            with self._lock:
                self._sockets.add(details["return_value"].get_extra_info("socket"))


def _client(settings: EndpointSettings) -> "httpx2.Client":
    """Text goes to the named server alone: it follows no redirect, and takes no proxy on its way to this machine."""
    import httpx2

    if not settings.configured:
        raise InputError("No endpoint is named in the settings, so no text may be sent")
    key = settings.api_key.get_secret_value()
    try:
        return httpx2.Client(
            base_url=settings.base_url,
            headers=_HEADERS | ({"Authorization": f"Bearer {key}"} if key else {}),
            timeout=httpx2.Timeout(settings.timeout, connect=min(settings.timeout, _CONNECT_SECONDS)),
            limits=httpx2.Limits(max_connections=settings.concurrency),
            follow_redirects=False,
            trust_env=not _LOOPBACK.fullmatch(urlsplit(settings.base_url).hostname or ""),
        )
    except (ImportError, OSError, ValueError, httpx2.InvalidURL):  # its message may hold a proxy's password
        raise OutageError(
            f"{settings.base_url} cannot be called. Check it, SSL_CERT_FILE and the *_PROXY variables "
            "(a SOCKS proxy needs `pip install socksio`)"
        ) from None
