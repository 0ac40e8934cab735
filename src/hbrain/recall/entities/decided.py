"""Merges and splits as stored decisions. They hold hashes of names, so no name outlives its documents in them."""

from typing import NamedTuple

import msgspec

from hbrain.recall.entities.namesakes import Parting, namesake_key
from hbrain.store import decisions
from hbrain.store.space import Transaction

MERGE, SPLIT = "merge", "split"


class Split(msgspec.Struct, frozen=True):
    """One document's share of a split. Each has a decision of its own, so forgetting one leaves the others apart."""

    id: str
    names: tuple[int, ...]
    label: str


class Decided(NamedTuple):
    merges: tuple[tuple[int, int], ...]
    partings: tuple[Parting, ...]


def decided(tx: Transaction) -> Decided:
    found = decisions.of_kind(tx, MERGE, SPLIT)
    splits = [(one.documents[0], split_in(one)) for one in found if one.kind == SPLIT]
    merges = [merge_in(one) for one in found if one.kind == MERGE]
    first: dict[tuple[str, str], int] = {}
    for _, split in splits:  # a namesake that goes by several names is still one
        keys = [namesake_key(name, split.label) for name in split.names]
        merges += [(first.setdefault((split.id, split.label), key), key) for key in keys]
    return Decided(
        tuple(merges),
        tuple(Parting(document, name, split.label) for document, split in splits for name in split.names),
    )


def merge_in(decision: decisions.Decision) -> tuple[int, int]:
    return msgspec.json.decode(decision.payload, type=tuple[int, int])


def split_in(decision: decisions.Decision) -> Split:
    return msgspec.json.decode(decision.payload, type=Split)
