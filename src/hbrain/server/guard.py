"""What every request and websocket passes before any route or mounted app sees it, and before its body is read."""

import time
from collections.abc import Mapping
from urllib.parse import urlsplit

from anyio import to_thread
from starlette.datastructures import Headers
from starlette.exceptions import HTTPException
from starlette.responses import Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from hbrain.errors import HBrainError
from hbrain.server.gateway import Gateway
from hbrain.server.metrics import REFUSALS
from hbrain.server.problems import ForbiddenError, Problem, TooFastError, TooLargeError, explained
from hbrain.settings.server import is_loopback

FOR_BEARERS = ("/api/", "/v1/", "/mcp", "/metrics")
"""Under these paths the caller is known from a bearer token, as `request.state.caller`. The page signs in itself."""

_UPLOADS = ("/add", "/review", "/restore")
_PAGE_UPLOADS = "/_nicegui/client/"
_SAFETY = [(b"x-content-type-options", b"nosniff"), (b"x-frame-options", b"SAMEORIGIN")]
_ADVICE = {401: {"www-authenticate": "Bearer"}, 429: {"retry-after": "1"}}
_BURST_SECONDS = 2
_MOST_CLIENTS = 10_000


def refusal(status: int, problem: Problem, headers: Mapping[str, str] | None = None) -> Response:
    return Response(problem.model_dump_json(), status, headers or _ADVICE.get(status), "application/json")


class Guard:
    def __init__(self, app: ASGIApp, gateway: Gateway) -> None:
        self._app, self._gateway, self._settings = app, gateway, gateway.settings.server
        self._paid_until: dict[str, float] = {}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            return await self._app(scope, receive, send)
        headers = Headers(scope=scope)
        try:
            self._check_host(headers.get("host", ""))
            self._check_origin(scope["path"], headers)
            self._check_rate(scope["client"][0] if scope.get("client") else "")
            if scope["path"].startswith(FOR_BEARERS):
                scheme, _, token = headers.get("authorization", "").partition(" ")
                bearer = token.strip() if scheme.lower() == "bearer" else None
                scope.setdefault("state", {})["caller"] = await to_thread.run_sync(self._gateway.caller, bearer)
            receive = self._capped(scope["path"], headers, receive)
        except HBrainError as error:
            status, problem = explained(error)
            REFUSALS.labels(problem.error.code).inc()
            if scope["type"] == "websocket":
                return await send({"type": "websocket.close", "code": 1008})
            return await refusal(status, problem)(scope, receive, send)
        return await self._pass_on(scope, receive, send)

    async def _pass_on(self, scope: Scope, receive: Receive, send: Send) -> None:
        begun = False

        async def send_safely(message: Message) -> None:
            nonlocal begun
            if message["type"] == "http.response.start":
                begun = True
                given = list(message.get("headers", ()))
                message["headers"] = given + [header for header in _SAFETY if header[0] not in dict(given)]
            await send(message)

        try:
            await self._app(scope, receive, send_safely)
        except Exception as error:
            if begun or scope["type"] != "http":
                raise
            await refusal(*explained(error))(scope, receive, send_safely)

    def _check_host(self, host: str) -> None:
        """A site that points its own name at this machine (DNS rebinding) still sends that name."""
        try:
            name = urlsplit(f"//{host}").hostname or ""
        except ValueError:
            name = ""
        names = [one.lower() for one in self._settings.names]
        any_name = not names and not is_loopback(self._settings.host)  # tokens guard it, and a site has none
        if not (any_name or is_loopback(name) or name in names):
            raise ForbiddenError(f"This server does not answer to {host[:100]!r}. Add the name to server.names")

    def _check_origin(self, path: str, headers: Headers) -> None:
        origin = headers.get("origin")
        if origin is None:  # a program, or a browser that follows a link or loads an image or a script
            foreign = headers.get("sec-fetch-site") in ("cross-site", "same-site")
            # Another site may link to the page. A link into the API could start an export.
            allowed = not foreign or (headers.get("sec-fetch-dest") == "document" and not path.startswith(FOR_BEARERS))
        else:
            allowed = origin.partition("://")[2] == headers.get("host") or origin in self._settings.origins
        if not allowed:
            raise ForbiddenError("Pages of another site may not call this server. Add the site to server.origins")

    def _check_rate(self, client: str) -> None:
        """Each request books a slice of time, and a client may book only so far ahead."""
        now = time.monotonic()
        booked = max(now, self._paid_until.get(client, now))
        if booked > now + _BURST_SECONDS:
            raise TooFastError(f"This server takes {self._settings.requests_per_second:g} requests a second")
        if len(self._paid_until) > _MOST_CLIENTS:
            self._paid_until = {other: until for other, until in self._paid_until.items() if until > now}
        self._paid_until[client] = booked + 1 / self._settings.requests_per_second

    def _capped(self, path: str, headers: Headers, receive: Receive) -> Receive:
        takes_files = path.endswith(_UPLOADS) or path.startswith(_PAGE_UPLOADS)
        upload = takes_files and headers.get("content-type", "").startswith("multipart/form-data")
        megabytes = self._settings.max_upload_megabytes if upload else self._settings.max_body_megabytes
        left, reason = megabytes * 2**20, f"The {'upload' if upload else 'request'} is over {megabytes:g} MB"
        if float(headers.get("content-length", 0)) > left:
            raise TooLargeError(reason)

        async def counting() -> Message:
            nonlocal left
            message = await receive()
            left -= len(message.get("body", b""))
            if left < 0:
                raise HTTPException(413, reason)  # the one error that FastAPI lets out of reading a body
            return message

        return counting
