"""The web page. Each of ask, library, document, map, review and rules is a page, built from kit and source."""

from typing import Annotated
from urllib.parse import quote

import nicegui
from anyio import to_thread
from fastapi import APIRouter, FastAPI, Form, Request, Response
from fastapi.responses import PlainTextResponse, RedirectResponse
from nicegui import ui
from starlette.datastructures import MutableHeaders
from starlette.routing import Match, Mount
from starlette.types import Message, Receive, Scope, Send

from hbrain.errors import NotFoundError
from hbrain.server.gateway import Gateway
from hbrain.server.problems import UnknownCallerError
from hbrain.server.web import frame
from hbrain.server.web.visit import TOKEN_COOKIE, Visit

_POLICY = "default-src 'self' 'unsafe-inline' 'unsafe-eval' data:; form-action 'self'; base-uri 'none'"
"""The browser fetches nothing from another host. Vue needs the inline scripts and eval."""
_SIGNED_IN_SECONDS = 30 * 86_400
_ICON = (
    '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 32 32"><rect width="32" height="32" rx="8" fill="#17695f"/>'
    '<path d="M11 8v16m0-6c0-6 10-6 10 0v6" fill="none" stroke="#fff" stroke-width="3" stroke-linecap="round"/></svg>'
)


def mount_page(app: FastAPI, gateway: Gateway) -> None:
    """Add the web page to the server's FastAPI app, after the API's routes."""

    if nicegui.app.is_started:  # NiceGUI is one app to a process
        refusal = PlainTextResponse("Another server in this process has the web page.", 503)
        app.add_route("/", refusal, include_in_schema=False)  # type: ignore[arg-type]
        return

    async def page(request: Request) -> None:
        frame.build(request, await to_thread.run_sync(Visit.of, request, gateway))

    for path in frame.PAGES:
        ui.page(path, response_timeout=60)(page)
    app.include_router(_plain_routes(gateway), include_in_schema=False)
    nicegui.app.user_middleware, nicegui.app.middleware_stack = [], None  # those of a server that has stopped
    ui.run_with(
        app,
        title="hbrain",
        favicon=_ICON,
        dark=None,
        tailwind=False,
        binding_refresh_interval=None,
        reconnect_timeout=30,
        show_welcome_message=False,
    )
    app.router.routes[-1] = _PageMount("/", nicegui.app)


class _PageMount(Mount):
    """It takes only its own paths, so that the API still answers a wrong path or method in its own way."""

    _OWN = frozenset(path.split("/")[1] for path in frame.PAGES) | {"_nicegui", "_nicegui_ws", "favicon.ico"}

    def matches(self, scope: Scope) -> tuple[Match, Scope]:
        return super().matches(scope) if scope["path"][1:].partition("/")[0] in self._OWN else (Match.NONE, {})

    async def handle(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_policy(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message)["content-security-policy"] = _POLICY
            await send(message)

        await super().handle(scope, receive, send_with_policy)


def _plain_routes(gateway: Gateway) -> APIRouter:
    router = APIRouter()

    @router.post("/sign-in")
    def sign_in(request: Request, token: Annotated[str, Form()] = "") -> Response:
        try:
            gateway.caller(token := token.strip())
        except UnknownCallerError:
            return RedirectResponse("/?refused", 303)
        response, secure = RedirectResponse("/", 303), request.url.scheme == "https"
        response.set_cookie(TOKEN_COOKIE, quote(token), _SIGNED_IN_SECONDS, httponly=True, secure=secure)
        return response

    @router.post("/sign-out")
    def sign_out() -> Response:
        response = RedirectResponse("/", 303)
        response.delete_cookie(TOKEN_COOKIE)
        return response

    @router.get("/original")
    def original(request: Request, space: str, id: str) -> Response:
        """Only a PDF is shown. Any other file, such as HTML, is a download, and never runs as this site."""
        with gateway.open(gateway.caller(request.cookies.get(TOKEN_COOKIE)), space, "reader") as memory:
            if not (file := memory.original(id)):
                raise NotFoundError("This document was given as text, and has no file")
        pdf = file.data.startswith(b"%PDF-")
        disposition = f"{'inline' if pdf else 'attachment'}; filename*=UTF-8''{quote(file.name, safe='')}"
        headers = {"content-disposition": disposition, "cache-control": "no-store"}
        return Response(file.data, headers=headers, media_type="application/pdf" if pdf else "application/octet-stream")

    return router
