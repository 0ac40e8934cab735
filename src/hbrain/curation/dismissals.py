"""Conflicts and suggestions that someone has called false."""

from collections.abc import Iterable
from typing import Literal, cast

import msgspec
from xxhash import xxh3_64_hexdigest

from hbrain.domain.curation_results import Dismissal
from hbrain.errors import NotFoundError
from hbrain.store import decisions
from hbrain.store.decisions import Decision
from hbrain.store.space import Transaction

Kind = Literal["conflict", "duplicate"]

_DISMISSAL = "dismissal"


def key_for(kind: str, parts: Iterable[object]) -> str:
    """A short key that follows from its parts, in any order. Its first letter tells its kind."""
    return kind[0] + xxh3_64_hexdigest("\0".join(sorted(map(str, parts))).encode(errors="replace"))[:12]


def dismissed(tx: Transaction) -> dict[str, Kind]:
    return {one.key: cast(Kind, msgspec.json.decode(one.payload)) for one in decisions.of_kind(tx, _DISMISSAL)}


def of(kind: Kind, key: str, documents: tuple[str, ...] = ()) -> Decision:
    return Decision(_DISMISSAL, key, msgspec.json.encode(kind).decode(), documents)


def undo(tx: Transaction, key: str) -> Dismissal:
    if (kind := dismissed(tx).get(key)) is None:
        raise NotFoundError(f"Nothing with the key {key!r} has been dismissed")
    decisions.withdraw(tx, _DISMISSAL, key)
    return Dismissal(key=key, kind=kind, dismissed=False)
