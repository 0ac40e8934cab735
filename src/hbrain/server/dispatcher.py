"""Run operations off the event loop, each under its caller's role."""

import asyncio
from collections.abc import AsyncGenerator, Mapping
from concurrent.futures import CancelledError, ThreadPoolExecutor
from typing import Any, TypeVar, cast

from hbrain.domain.results import Answer
from hbrain.server import operations
from hbrain.server.gateway import Caller, Gateway, require
from hbrain.server.metrics import measured
from hbrain.server.operation import Operation
from hbrain.server.searchers import Searchers

R = TypeVar("R")

_AT_ONCE = 32


class Dispatcher:
    """Searches, other reads and changes each have their own threads, so a crowd of one kind cannot stall another."""

    def __init__(self, gateway: Gateway) -> None:
        self.gateway = gateway
        self._searchers = Searchers(gateway)
        self._reading = ThreadPoolExecutor(_AT_ONCE, "hbrain-read")
        self._changing = ThreadPoolExecutor(_AT_ONCE, "hbrain-change")

    async def run(self, operation: Operation[R], caller: Caller, space: str, arguments: Mapping[str, Any]) -> R:
        def call() -> R:
            with self.gateway.open(caller, space, operation.role, create=operation.creates) as memory:
                result = operation.function(memory, **arguments)
                if operation.changes:
                    memory.record(caller.name, operation.name, operation.documents(result))
                return result

        with measured(operation.name):
            require(caller, space, operation.role)
            if operation is operations.search:
                return cast(R, await self._searchers.search(space, arguments))
            return await asyncio.wrap_future((self._changing if operation.changes else self._reading).submit(call))

    async def answer(self, caller: Caller, space: str, arguments: Mapping[str, Any]) -> AsyncGenerator[str | Answer]:
        """The pieces of an answer's text as they are written, and then the whole answer."""
        loop, pieces = asyncio.get_running_loop(), asyncio.Queue[str | None]()

        def pass_on(piece: str) -> None:
            if asking.cancelled():  # the caller has hung up, so stop paying the LLM
                raise CancelledError
            loop.call_soon_threadsafe(pieces.put_nowait, piece)

        asking = asyncio.ensure_future(self.run(operations.ask, caller, space, {**arguments, "on_text": pass_on}))
        asking.add_done_callback(lambda _: pieces.put_nowait(None))
        try:
            written = False
            while (piece := await pieces.get()) is not None:
                written = True
                yield piece
            answer = asking.result()
            if not (written and answer.writer):  # it is quoted, perhaps after an LLM that broke off
                yield f"\n\n{answer.text}" if written else answer.text
            yield answer
        finally:
            asking.cancel()

    def close(self) -> None:
        """The gateway goes before the threads, since that is what ends a wait for a job."""
        self._searchers.close()
        self.gateway.close()
        for threads in (self._reading, self._changing):
            threads.shutdown(cancel_futures=True)
