"""Access tokens, and the role that each has in each space. They belong to the store, not to a space."""

import hashlib
import secrets
import time
from collections.abc import Mapping
from typing import Literal, NamedTuple, get_args

from sqlalchemy import Connection, bindparam, delete, insert, select

from hbrain.errors import InputError, NotFoundError
from hbrain.store.schema import grants, tokens

Role = Literal["reader", "editor", "owner"]
ROLES: tuple[Role, ...] = get_args(Role)
"""Each may do all that those before it may."""

EVERY_SPACE = "*"
LOCAL = "local"
"""The name of whoever uses a server that has no tokens."""

_GRANTS = select(tokens.c.name, tokens.c.made_at, grants.c.space, grants.c.role).join_from(tokens, grants)
_OF_DIGEST = _GRANTS.where(tokens.c.digest == bindparam("digest"))
_ANY = select(tokens.c.name).limit(1)


class Caller(NamedTuple):
    name: str
    roles: Mapping[str, Role]
    """By the name of the space, or `*`."""
    made_at: float = 0

    def role(self, space: str) -> Role | None:
        return self.roles.get(space) or self.roles.get(EVERY_SPACE)

    def may(self, space: str, role: Role) -> bool:
        return self.role(space) in ROLES[ROLES.index(role) :]


def make(sql: Connection, name: str, roles: Mapping[str, str]) -> str:
    """Returns the token, which cannot be found out again."""
    for text in (name, *roles):
        if not text.strip() or not text.isprintable() or len(text) > 100:
            raise InputError(f"A token and its spaces need printable names of 1 to 100 characters, not {text[:120]!r}")
    if not roles or not set(roles.values()) <= set(ROLES):
        raise InputError(f"A token needs a role in at least one space, and the roles are {', '.join(ROLES)}")
    if name == LOCAL or sql.scalar(_ANY.where(tokens.c.name == name)):
        raise InputError(f"The name {name!r} is taken. Choose another, or revoke that token first")
    token = f"hb_{secrets.token_urlsafe(32)}"
    sql.execute(insert(tokens).values(name=name, digest=_digest(token), made_at=time.time()))
    sql.execute(insert(grants), [{"token": name, "space": space, "role": role} for space, role in roles.items()])
    return token


def revoke(sql: Connection, name: str) -> None:
    if not name.isprintable() or not sql.execute(delete(tokens).where(tokens.c.name == name)).rowcount:
        raise NotFoundError(f"No token has the name {name!r}")


def bearer_of(sql: Connection, token: str) -> Caller | None:
    rows = sql.execute(_OF_DIGEST, {"digest": _digest(token)}).all()
    return Caller(rows[0].name, {row.space: row.role for row in rows}, rows[0].made_at) if rows else None


def listed(sql: Connection) -> list[Caller]:
    rows = sql.execute(_GRANTS).all()
    made = sorted({(row.name, row.made_at) for row in rows})
    return [Caller(name, dict(sorted((r.space, r.role) for r in rows if r.name == name)), at) for name, at in made]


def exist(sql: Connection) -> bool:
    return sql.scalar(_ANY) is not None


def _digest(token: str) -> str:
    """A token has 256 random bits, so a fast hash without salt is enough."""
    return hashlib.sha256(token.encode(errors="replace")).hexdigest()
