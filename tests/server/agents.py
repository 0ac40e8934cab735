"""The official MCP client, made synchronous."""

from contextlib import asynccontextmanager, contextmanager

import httpx2
from anyio.from_thread import start_blocking_portal
from mcp import Client
from mcp.client.streamable_http import streamable_http_client
from server.running import bearer


class Agent:
    def __init__(self, portal, client):
        self._portal, self._client = portal, client

    def tools(self):
        return {tool.name: tool for tool in self._portal.call(self._client.list_tools).tools}

    def call(self, name, /, **arguments):
        return self._portal.call(self._client.call_tool, name, arguments)


@contextmanager
def agent(where, token=None, **options):
    """`where` is a URL, or the parameters of a command."""

    @asynccontextmanager
    async def connected():
        async with httpx2.AsyncClient(headers=bearer(token), timeout=300, trust_env=False) as http:
            transport = streamable_http_client(where, http_client=http) if isinstance(where, str) else where
            async with Client(transport, **options) as client:
                yield client

    with start_blocking_portal() as portal, portal.wrap_async_context_manager(connected()) as client:
        yield Agent(portal, client)
