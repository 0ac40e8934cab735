"""The server's parts, put together."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from anyio import to_thread
from fastapi import FastAPI, Request, Response

from hbrain.errors import HBrainError
from hbrain.server.gateway import Gateway
from hbrain.server.guard import Guard, refusal
from hbrain.server.problems import explained
from hbrain.server.web import mount_page
from hbrain.settings import Settings


def create_app(settings: Settings) -> FastAPI:
    gateway = Gateway(settings)

    @asynccontextmanager
    async def lifespan(_: FastAPI) -> AsyncIterator[None]:
        try:
            yield
        finally:
            await to_thread.run_sync(gateway.close)

    app = FastAPI(title="hbrain", lifespan=lifespan, docs_url=None, redoc_url=None)
    app.state.gateway = gateway
    app.add_exception_handler(HBrainError, _refuse)
    mount_page(app, gateway)
    app.add_middleware(Guard, gateway=gateway)  # last, which makes it the outermost
    return app


async def _refuse(_: Request, error: Exception) -> Response:
    return refusal(*explained(error))
