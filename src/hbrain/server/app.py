"""The server's parts, put together."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from importlib.metadata import version
from typing import Any

from anyio import to_thread
from fastapi import APIRouter, FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.middleware.cors import CORSMiddleware
from mcp.server.streamable_http_manager import StreamableHTTPASGIApp
from prometheus_client import CONTENT_TYPE_LATEST
from pydantic import BaseModel
from starlette.exceptions import HTTPException
from starlette.routing import Route

from hbrain.errors import HBrainError
from hbrain.server import metrics, tools
from hbrain.server.chat import add_chat_routes
from hbrain.server.dispatcher import Dispatcher
from hbrain.server.files import add_file_routes
from hbrain.server.gateway import LOCAL_OWNER, Gateway, Role
from hbrain.server.guard import FOR_BEARERS, Guard, refusal
from hbrain.server.operation import OPERATIONS
from hbrain.server.problems import Problem, explained, invalid, problem
from hbrain.server.routes import add_operation
from hbrain.server.web import mount_page
from hbrain.settings import Settings

_PROBLEMS: dict[int | str, dict[str, Any]] = {"4XX": {"model": Problem}, "5XX": {"model": Problem}}


class SpaceAccess(BaseModel):
    name: str
    role: Role


def create_app(settings: Settings) -> FastAPI:
    gateway = Gateway(settings)
    dispatcher = Dispatcher(gateway)
    mcp = tools.over_http(dispatcher)

    @asynccontextmanager
    async def lifespan(_: FastAPI) -> AsyncIterator[None]:
        try:
            async with mcp.run():
                yield
        finally:
            await to_thread.run_sync(dispatcher.close)

    app = _Api(
        title="hbrain",
        version=version("hbrain"),
        lifespan=lifespan,
        responses=_PROBLEMS,
        docs_url=None,  # these two pages would load their scripts from another site
        redoc_url=None,
        telemetry={"tracing": False, "metrics": False, "logs": False, "auto_configure": False},
    )
    app.state.gateway = gateway
    for operation in OPERATIONS.values():
        if operation.plain:
            add_operation(app.router, dispatcher, operation)
    add_file_routes(app.router, dispatcher)
    add_chat_routes(app.router, dispatcher)
    _add_own_routes(app.router, gateway)
    app.routes.extend(Route(path, StreamableHTTPASGIApp(mcp)) for path in ("/mcp", "/mcp/{space}"))
    for kind in (HBrainError, RequestValidationError, HTTPException):
        app.add_exception_handler(kind, _refuse)
    mount_page(app, gateway)
    app.add_middleware(Guard, gateway=gateway)  # the last one added is the outermost
    if origins := settings.server.origins:
        app.add_middleware(
            CORSMiddleware, allow_origins=origins, allow_methods=["*"], allow_headers=["*"], expose_headers=["*"]
        )
    return app


class _Api(FastAPI):
    def openapi(self) -> dict[str, Any]:
        """The guard takes the token before any route does, so FastAPI does not know of it."""
        schema = super().openapi()
        schema["components"]["securitySchemes"] = {"token": {"type": "http", "scheme": "bearer"}}
        for path, methods in schema["paths"].items():
            for method in methods.values():
                method["security"] = [{"token": []}] if path.startswith(FOR_BEARERS) else []
        return schema


def _add_own_routes(router: APIRouter, gateway: Gateway) -> None:
    @router.get("/api/v1/spaces", tags=["server"])
    def spaces(request: Request) -> list[SpaceAccess]:
        """The spaces that the caller may see."""
        return [SpaceAccess(name=name, role=role) for name, role in gateway.spaces(request.state.caller).items()]

    @router.get("/health", tags=["server"])
    def health() -> dict[str, str]:
        """200 if the database answers, and otherwise 503. It needs no token."""
        gateway.spaces(LOCAL_OWNER)
        return {"status": "ok"}

    @router.get("/metrics", tags=["server"], response_class=Response, responses={200: {"content": {"text/plain": {}}}})
    def prometheus(request: Request) -> Response:
        return Response(metrics.exposition(gateway, request.state.caller), media_type=CONTENT_TYPE_LATEST)


async def _refuse(request: Request, error: Exception) -> Response:
    if not isinstance(error, HTTPException):
        return refusal(*explained(invalid(error.errors(), 1) if isinstance(error, RequestValidationError) else error))
    unrouted = f"There is no {request.method} {request.url.path[:200]}. /openapi.json lists what there is"
    said = unrouted if error.status_code in (404, 405) else error.detail
    return refusal(error.status_code, problem(error.status_code, said), error.headers)
