"""One open page: whose it is, which language it speaks, and its only way to the memory."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, reduce
from operator import getitem
from typing import Any, TypeVar
from urllib.parse import unquote

from anyio import to_thread
from fastapi import Request
from nicegui import ui

from hbrain.language.lexicon import lexicon
from hbrain.server.gateway import LOCAL_OWNER, Caller, Gateway, Role
from hbrain.server.operation import Operation
from hbrain.server.problems import UnknownCallerError
from hbrain.server.served import ServedMemory
from hbrain.store.tokens import EVERY_SPACE

T = TypeVar("T")

TOKEN_COOKIE = "hbrain_token"


@dataclass
class Visit:
    gateway: Gateway
    token: str | None
    language: str
    caller: Caller | None = None
    """As of the page's opening, and only for what to show. Each call looks the token up afresh."""
    space: str = ""
    spaces: tuple[str, ...] = ()

    @classmethod
    def of(cls, request: Request, gateway: Gateway) -> "Visit":
        """It blocks. Without a valid token, where one is needed, there is no `caller`."""
        token = request.cookies.get(TOKEN_COOKIE)
        preferred = request.cookies.get("hbrain_language") or request.headers.get("accept-language", "")
        language = "zh" if preferred.startswith("zh") else "en"
        try:
            caller = gateway.caller(token)
        except UnknownCallerError:
            return cls(gateway, token, language)
        spaces = tuple(dict.fromkeys([*gateway.spaces(caller), *(one for one in caller.roles if one != EVERY_SPACE)]))
        wanted = [unquote(request.cookies.get("hbrain_space", "")), default := gateway.settings.space, *spaces]
        return cls(gateway, token, language, caller, next((one for one in wanted if one in spaces), default), spaces)

    @property
    def words(self) -> dict[str, Any]:
        return _words(self.language)

    @property
    def may_change(self) -> bool:
        return bool(self.caller and self.caller.may(self.space, "editor"))

    @property
    def signed_in(self) -> bool:
        return self.caller not in (None, LOCAL_OWNER)

    @property
    def largest_upload(self) -> int:
        return int(self.gateway.settings.server.max_upload_megabytes * 2**20)

    async def read(self, work: Callable[[ServedMemory], T]) -> T:
        return await self._call("reader", lambda memory, _: work(memory))

    async def change(self, operation: Operation[T], **arguments: object) -> T:
        """One of the API's own operations, under the same role and in the same record of changes."""

        def work(memory: ServedMemory, caller: Caller) -> T:
            result = operation.function(memory, **arguments)
            memory.record(caller.name, operation.name, operation.documents(result))
            return result

        return await self._call(operation.role, work)

    async def _call(self, role: Role, work: Callable[[ServedMemory, Caller], T]) -> T:
        def call() -> T:
            caller = self.gateway.caller(self.token)
            with self.gateway.open(caller, self.space, role, create=caller.may(self.space, "editor")) as memory:
                return work(memory, caller)

        client = ui.context.client
        try:
            return await to_thread.run_sync(call)
        except UnknownCallerError:
            client.run_javascript("location.reload()")  # which asks for a token, and takes away what was shown
            raise


def visit() -> Visit:
    current: Visit = ui.context.client.storage["visit"]
    return current


def t(key: str, **values: object) -> str:
    """The words for a dotted key, in the visitor's language."""
    return str(reduce(getitem, key.split("."), visit().words)).format(**values)


def reason(english: str) -> str:
    """The memory gives its reasons in English, in set phrases."""
    for pattern, words in visit().words["reasons"].items():
        english = re.sub(pattern, words, english)
    return english


@cache
def _words(language: str) -> dict[str, Any]:
    return lexicon(__file__, language)
