"""serve, mcp and tokens."""

import sys
from collections.abc import Iterator
from contextlib import closing, contextmanager
from datetime import UTC, datetime
from typing import TYPE_CHECKING, Literal

from rich.console import RenderableType

from hbrain.cli.options import DEFAULTS, Options, has_store
from hbrain.cli.render import dim, fields, table
from hbrain.cli.terminal import echo, echo_json, warn
from hbrain.domain.results import Result
from hbrain.errors import HBrainError, InputError, StoreError

if TYPE_CHECKING:
    from hbrain.store.tokens import Caller

Role = Literal["reader", "editor", "owner"]


class Token(Result):
    name: str
    roles: dict[str, Role]
    made: datetime
    token: str | None = None


def serve(
    *, host: str | None = None, port: int | None = None, workers: int | None = None, options: Options = DEFAULTS
) -> None:
    """
    Args:
        host: The address to listen on. By default 127.0.0.1. Any other needs tokens.
        port: By default 8765. With 0, any that is free.
        workers: The most processes that search. By default one for each core, up to 4.
    """
    from hbrain import Settings

    with _server_extra():
        from hbrain.server import launch

    def announce(url: str, guarded: bool) -> None:
        places = {"page": url, "api": f"{url}/openapi.json", "chat": f"{url}/v1", "mcp": f"{url}/mcp"}
        if options.json:
            echo_json(places | {"tokens": guarded}, indent=None)
            return
        access = "by token" if guarded else "every program on this machine, until `hbrain tokens create` makes a token"
        labels = dict(zip(("Web page", "HTTP API", "OpenAI clients", "MCP"), places.values(), strict=True))
        echo(fields({**labels, "Store": str(settings.store), "Access": access}), dim("Ctrl-C stops it."))
        sys.stdout.flush()

    settings = options.settings()
    given = {name: value for name, value in (("host", host), ("port", port), ("workers", workers)) if value is not None}
    settings = Settings.load(options.config, **dict(settings) | {"server": dict(settings.server) | given})
    launch.serve(settings, announce)


def mcp(*, role: Role = "editor", snippet: bool = False, options: Options = DEFAULTS) -> None:
    """
    Args:
        role: What the agent may do. By default editor. A reader cannot add, forget or give feedback.
        snippet: Print the JSON that tells a client to start this server, instead of serving.
    """
    import asyncio

    with _server_extra():
        from hbrain.server.gateway import Caller, Gateway
        from hbrain.server.tools import over_stdio

    settings = options.settings()
    if snippet:
        arguments = ["-P", "-m", "hbrain", "mcp"]  # -P keeps the client's current folder off the import path
        arguments += ["--store", str(settings.store), "--space", settings.space, "--role", role]
        arguments += ["--config", str(options.config.expanduser().absolute())] if options.config else []
        echo_json({"mcpServers": {"hbrain": {"command": sys.executable, "args": arguments}}})
        return
    if sys.stdin.isatty():
        warn("Waiting for an MCP client on standard input. `hbrain mcp --snippet` shows how to set one up.")
    asyncio.run(over_stdio(Gateway(settings), Caller("mcp", {settings.space: role})))


def tokens(
    action: Literal["list", "create", "revoke"] = "list",
    name: str | None = None,
    /,
    *,
    role: tuple[str, ...] = (),
    options: Options = DEFAULTS,
) -> None:
    """
    Args:
        action: By default list.
        name: Whose token it is. Changes are recorded under this name.
        role: For create: reader, editor or owner in --space, or SPACE=ROLE, where * is every space. It can be repeated.
            By default reader.
    """
    from hbrain.store import tokens as stored
    from hbrain.store.database import Database

    settings = options.settings()
    if (name is None) != (action == "list") or (role and action != "create"):
        raise InputError("Write `tokens list`, `tokens create NAME --role ROLE` or `tokens revoke NAME`")
    if action != "create" and options.store and not has_store(settings):
        raise StoreError(f"There is no store in {settings.store}")
    with closing(Database(settings.store)) as database, database.writing() as sql:
        secret = (
            stored.make(sql, name, _roles(role, settings.space)) if name is not None and action == "create" else None
        )
        listed = [_token(one, secret) for one in stored.listed(sql) if name in (None, one.name)]
        if name is not None and action == "revoke":
            stored.revoke(sql, name)
        remaining = stored.exist(sql)
    if action == "list":
        options.show(listed, _listed)
    else:
        options.show(listed[0], _made if secret else _revoked)
    if action == "revoke" and not remaining:
        warn("That was the last token. A server on loopback now lets in every program on this machine.")


@contextmanager
def _server_extra() -> Iterator[None]:
    try:
        yield
    except ModuleNotFoundError as error:
        raise HBrainError(
            f"This needs the server extra ({error.name} is missing): pip install 'hbrain[server]'"
        ) from None


def _roles(given: tuple[str, ...], usual: str) -> dict[str, str]:
    pairs = (one.rpartition("=") for one in given or ("reader",))
    return {space if sign else usual: role for space, sign, role in pairs}


def _token(caller: "Caller", secret: str | None) -> Token:
    made = datetime.fromtimestamp(caller.made_at, UTC)
    return Token(name=caller.name, roles=dict(caller.roles), made=made, token=secret)


def _spelled(token: Token) -> str:
    return ", ".join(f"{role} in {'every space' if space == '*' else space}" for space, role in token.roles.items())


def _listed(listed: list[Token]) -> Iterator[RenderableType]:
    rows = [(one.name, _spelled(one), f"{one.made.astimezone():%Y-%m-%d}") for one in listed]
    yield table(("Name", "Roles", "Made"), rows) if rows else "There are no tokens. `hbrain tokens create` makes one."


def _made(token: Token) -> Iterator[RenderableType]:
    warn(f"{token.name} is {_spelled(token)}. Copy the token now: only its hash is kept.", "dim")
    yield str(token.token)


def _revoked(token: Token) -> Iterator[RenderableType]:
    yield f"Revoked the token of {token.name}."
