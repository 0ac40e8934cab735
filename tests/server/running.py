"""The real server, on a free port of 127.0.0.1, in a thread of the test's process."""

import socket
import threading
from contextlib import contextmanager
from dataclasses import dataclass

import httpx2
import uvicorn
from fastapi import FastAPI

from hbrain.server.app import create_app
from hbrain.server.gateway import Gateway
from hbrain.settings import Settings
from hbrain.store import tokens


@dataclass
class Running:
    url: str
    app: FastAPI
    gateway: Gateway
    http: httpx2.Client

    def token(self, name, **roles):
        """`token("ann", hr="reader")`. From the first token on, the server asks everyone for one."""
        with self.gateway.database.writing() as sql:
            return tokens.make(sql, name, roles)

    def post(self, space, operation, token=None, /, **arguments):
        return self.http.post(f"/api/v1/spaces/{space}/{operation}", json=arguments, headers=bearer(token))


def bearer(token):
    return {"Authorization": f"Bearer {token}"} if token else {}


class _Server(uvicorn.Server):
    def __init__(self, config):
        super().__init__(config)
        self.settled = threading.Event()

    async def startup(self, sockets=None):
        try:
            await super().startup(sockets)
        finally:
            self.settled.set()


@contextmanager
def running(store, **server_settings):
    app = create_app(Settings.load(store=store, server=server_settings))
    server = _Server(uvicorn.Config(app, log_config=None, timeout_keep_alive=600, timeout_graceful_shutdown=5))
    with socket.create_server(("127.0.0.1", 0)) as listener:
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        url = f"http://127.0.0.1:{listener.getsockname()[1]}"
        thread = threading.Thread(target=server.run, args=([listener],), daemon=True)
        thread.start()
        try:
            server.settled.wait()
            assert server.started
            with httpx2.Client(base_url=url, timeout=300, trust_env=False) as http:
                yield Running(url, app, app.state.gateway, http)
        finally:
            server.should_exit = True
            thread.join()
