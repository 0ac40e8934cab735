"""Spread searches over processes. A search holds the GIL for most of its time, so one process uses only one core."""

import asyncio
from collections.abc import Mapping
from concurrent.futures import BrokenExecutor, ProcessPoolExecutor, ThreadPoolExecutor
from contextlib import suppress
from multiprocessing.util import Finalize
from typing import Any

from hbrain.domain.results import SearchResult
from hbrain.errors import HBrainError
from hbrain.server import operations
from hbrain.server.children import SPAWN, follow_parent
from hbrain.server.gateway import LOCAL_OWNER, Gateway
from hbrain.server.problems import log
from hbrain.settings import Settings

_SEATS = 2
"""The searches that a process is given at once: one runs while the other travels, or waits for the embedder."""


class Searchers:
    """This process comes first. The others start when searches first have to wait, so a lone user never pays for them.

    The role is the caller's to check.
    """

    def __init__(self, gateway: Gateway) -> None:
        self._gateway = gateway
        self._threads = ThreadPoolExecutor(_SEATS, "hbrain-search")
        self._helpers: list[ProcessPoolExecutor] = []
        self._starting: set[asyncio.Task[None]] = set()
        self._free = asyncio.PriorityQueue[int]()  # 0 is a seat in this process, and n one in the nth helper
        self._seat(0)

    async def search(self, space: str, arguments: Mapping[str, Any]) -> SearchResult:
        while self._free.empty() and len(self._helpers) + 1 < self._gateway.settings.server.processes:
            self._helpers.append(self._helper())
            self._starting.add(asyncio.create_task(self._train(len(self._helpers), space, arguments)))
        seat = await self._free.get()
        try:
            if seat:
                helper = self._helpers[seat - 1]
                with suppress(BrokenExecutor):
                    return await asyncio.wrap_future(helper.submit(_search_in_helper, space, arguments))
                if helper is self._helpers[seat - 1]:
                    log.warning("A search process has died, and another takes its place")
                    self._helpers[seat - 1] = self._helper()
            return await asyncio.wrap_future(self._threads.submit(_search, self._gateway, space, arguments))
        finally:
            self._free.put_nowait(seat)

    def close(self) -> None:
        for executor in (self._threads, *self._helpers):
            executor.shutdown(cancel_futures=True)

    def _helper(self) -> ProcessPoolExecutor:
        return ProcessPoolExecutor(1, SPAWN, _become_helper, (self._gateway.settings,))

    async def _train(self, number: int, space: str, arguments: Mapping[str, Any]) -> None:
        """A helper gets callers' searches only once it has loaded its models."""
        with suppress(HBrainError, BrokenExecutor):
            trial = self._helpers[number - 1].submit(_search_in_helper, space, {**arguments, "learn": False})
            await asyncio.wrap_future(trial)
        self._seat(number)

    def _seat(self, number: int) -> None:
        for _ in range(_SEATS):
            self._free.put_nowait(number)


def _search(gateway: Gateway, space: str, arguments: Mapping[str, Any]) -> SearchResult:
    with gateway.open(LOCAL_OWNER, space, "reader") as memory:
        return operations.search.function(memory, **arguments)


_helpers_gateway: Gateway


def _become_helper(settings: Settings) -> None:
    global _helpers_gateway
    follow_parent()
    _helpers_gateway = Gateway(settings)
    Finalize(None, _helpers_gateway.close, exitpriority=0)  # a child process runs no atexit


def _search_in_helper(space: str, arguments: Mapping[str, Any]) -> SearchResult:
    return _search(_helpers_gateway, space, arguments)
