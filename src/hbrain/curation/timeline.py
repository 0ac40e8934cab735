"""What stood on a given day, going by the documents' dates and by what people have said replaces what."""

from collections.abc import Iterator, Mapping
from datetime import date
from typing import NamedTuple

import msgspec

from hbrain.documents.dates import last_day
from hbrain.errors import InputError
from hbrain.recall.index.snapshot import Snapshot
from hbrain.store import decisions, documents
from hbrain.store.space import Transaction

SUPERSEDED = "superseded"


class Successor(NamedTuple):
    id: str
    decided: str
    """The day on which someone said so."""


def successors(tx: Transaction) -> dict[str, Successor]:
    """By the id of the document, or the key of the node, that each replaces."""
    return {
        made.key: Successor(msgspec.json.decode(made.payload), date.fromtimestamp(made.made_at).isoformat())
        for made in decisions.of_kind(tx, SUPERSEDED)
    }


def later_versions(id: str, following: Mapping[str, Successor]) -> Iterator[str]:
    for _ in following:  # bounded, in case a restored archive has closed a circle
        if id not in following:
            return
        yield (id := following[id].id)


def as_it_stood(tx: Transaction, snapshot: Snapshot, as_of: date | str | None) -> Snapshot:
    """Without the documents that are dated later, or had been superseded by then. Undated ones stay.

    A new version counts from its date, or if it has none from the day on which it was said to replace the old one.
    With no day, nothing is hidden.
    """
    if as_of is None:
        return snapshot
    if not (day := last_day(str(as_of))):
        raise InputError(f"as_of must be a date, such as 2024-06-30, 2024-06 or today, not {str(as_of)[:40]!r}")
    entries, following = documents.entries(tx), successors(tx)
    begins = {new.id: new.decided for new in following.values()} | {e.id: e.date for e in entries if e.date}
    hidden = [
        entry.serial
        for entry in entries
        if begins.get(entry.id, "") > day or any(begins[new] <= day for new in later_versions(entry.id, following))
    ]
    return Snapshot(snapshot.without(hidden), snapshot.revision, snapshot.epoch) if hidden else snapshot
