"""The one way from a request to a space: who is calling, what they may do, and the shared `Memory` to do it on."""

import threading
from collections import Counter
from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

from sqlalchemy import select

from hbrain.errors import InputError, NotFoundError
from hbrain.server.problems import ForbiddenError, UnknownCallerError
from hbrain.server.served import ServedMemory
from hbrain.settings import Settings
from hbrain.store import schema, tokens
from hbrain.store.database import Database
from hbrain.store.tokens import EVERY_SPACE, LOCAL, Caller, Role

__all__ = ["LOCAL_OWNER", "Caller", "Gateway", "Role"]

LOCAL_OWNER = Caller(LOCAL, {EVERY_SPACE: "owner"})


class Gateway:
    """Threads may share it. Every method blocks, so call it from a thread and not from the event loop."""

    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self.database = Database(settings.store)
        self._memories: dict[str, ServedMemory] = {}  # the least recently used first
        self._users: Counter[str] = Counter()
        self._lock = threading.Lock()
        self._closer = ThreadPoolExecutor(1, "hbrain-closer")

    def caller(self, token: str | None) -> Caller:
        """The bearer of a token. On a private server whose store has no tokens, everyone is the local owner."""
        with self.database.reading() as sql:
            if token and (known := tokens.bearer_of(sql, token)):
                return known
            if self.settings.server.private and not tokens.exist(sql):
                return LOCAL_OWNER
        raise UnknownCallerError("The token is unknown or revoked" if token else "This server needs a token")

    def has_tokens(self) -> bool:
        with self.database.reading() as sql:
            return tokens.exist(sql)

    def spaces(self, caller: Caller) -> dict[str, Role]:
        """The spaces that exist and that the caller may see, in order, with the caller's role in each."""
        with self.database.reading() as sql:
            names = sorted(sql.scalars(select(schema.spaces.c.name)))
        return {name: role for name in names if (role := caller.role(name))}

    @contextmanager
    def open(self, caller: Caller, space: str, role: Role, *, create: bool = False) -> Iterator[ServedMemory]:
        """The space's `Memory`, for a caller who has at least `role` there. Only with `create` is a new one made."""
        require(caller, space, role)
        memory = self._borrow(space, create=create)
        try:
            yield memory
        finally:
            self._give_back(space)

    def record(self, caller: Caller, space: str, operation: str, targets: Iterable[str] = ()) -> None:
        """Note that the caller has made a change, to these documents if any."""
        with self.open(caller, space, "reader") as memory:
            memory.record(caller.name, operation, targets)

    def close(self) -> None:
        """Unfinished jobs stay queued, for the next server or a worker."""
        with self._lock:
            memories, self._memories = self._memories, {}
        for memory in memories.values():
            memory.close(finish=False)
        self._closer.shutdown()
        self.database.close()

    def _borrow(self, space: str, *, create: bool) -> ServedMemory:
        with self._lock:
            if memory := self._memories.get(space):
                return self._lend(space, memory)
        if space == EVERY_SPACE:
            raise InputError("* stands for every space, and cannot name one")
        if not create and space not in self.spaces(LOCAL_OWNER):
            raise NotFoundError(f"There is no space {space[:120]!r}. Adding a document to it makes it")
        fresh = ServedMemory(space=space, settings=self.settings)  # may wait for a writer, so not under the lock
        with self._lock:
            memory = self._lend(space, self._memories.get(space, fresh))
        if memory is not fresh:
            fresh.close()
        return memory

    def _lend(self, space: str, memory: ServedMemory) -> ServedMemory:
        self._memories.pop(space, None)
        self._memories[space] = memory
        self._users[space] += 1
        return memory

    def _give_back(self, space: str) -> None:
        with self._lock:
            self._users -= Counter([space])
            idle = [name for name in self._memories if name not in self._users]
            for name in idle[: -self.settings.server.open_spaces]:
                self._closer.submit(self._memories.pop(name).close)  # which first finishes its jobs


def require(caller: Caller, space: str, role: Role) -> None:
    """The refusal is the same whether or not the space exists."""
    if not caller.may(space, role):
        raise ForbiddenError(f"This needs the role {role} in the space {space[:120]!r}, which {caller.name} lacks")
