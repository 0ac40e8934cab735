"""What the mirror holds, in brief, so that a pass can tell what to write without reading the graph."""

from collections import defaultdict
from pathlib import Path

import msgspec
import numpy as np
from numpy.typing import NDArray

from hbrain.curation.digests.board import Board
from hbrain.domain.digest import LinkType
from hbrain.domain.stored import ORDINAL_BITS
from hbrain.exchange.mirror.schema import TABLES
from hbrain.recall.entities.graph import Graph
from hbrain.recall.index.table import Keys, key_of
from hbrain.store import decisions

Link = tuple[str, str, LinkType]
"""The keys of its source and its target, and its type."""


class Ledger(msgspec.Struct):
    documents: dict[str, int] = {}
    """Their fingerprints, by id."""
    entities: dict[int, int] = {}
    """Their fingerprints, by key."""
    own_links: dict[str, list[Link]] = {}
    """Those that each document's digest draws among its own nodes and notes."""
    links: set[Link] = set()
    names: set[tuple[str, str]] = set()
    """The ids of a digest node and of the entity that it names."""
    schema: int = key_of(repr(TABLES))

    @classmethod
    def load(cls, path: Path) -> "Ledger | None":
        """None if it is missing, damaged or made for other tables."""
        try:
            ledger = msgspec.msgpack.decode(path.read_bytes(), type=cls)
        except (OSError, msgspec.DecodeError):
            return None
        return ledger if ledger.schema == cls().schema else None

    def save(self, path: Path) -> None:
        path.write_bytes(msgspec.msgpack.encode(self))


def document_prints(board: Board) -> dict[str, int]:
    """Of what can change a document's rows with no entry in the change log: people's decisions, mostly."""
    bearing: dict[str, list[object]] = defaultdict(list)
    for decision in decisions.of_kind(board.tx):
        for id in decision.documents:
            bearing[id].append((decision, [board.entries.get(other) for other in decision.documents]))
    for slip in board.slips.values():
        if not board.shows(slip):
            bearing[slip.entry.id].append(slip.key)
    return {id: key_of(repr((entry, board.successor(id), bearing[id]))) for id, entry in board.entries.items()}


def entity_prints(graph: Graph, serials: list[int]) -> tuple[dict[int, int], set[int]]:
    """Each entity's fingerprint, and the entities that some documents mention.

    The fingerprint covers where it is mentioned and what it is related to, so any merge, split or new alias shows.
    """
    entities, address = graph.everything(), graph.snapshot.address
    prints = np.zeros(len(entities), np.uint64)
    mentioned, mentions = graph.mentions(entities)
    np.add.at(prints, mentioned, _mixed(address[mentions["passage"]], mentions["number"]))
    linked, links = graph.links(entities)
    np.add.at(prints, linked, _mixed(address[links["passage"]], links["number"], links["other"]))
    touched = np.isin(address[mentions["passage"]] >> np.uint64(ORDINAL_BITS), np.array(serials, np.uint64))
    return dict(zip(entities.tolist(), prints.tolist(), strict=True)), set(entities[mentioned[touched]].tolist())


def _mixed(*columns: NDArray[np.generic]) -> Keys:
    """A hash of each row, by a multiply and a shift as in SplitMix64."""
    mixed = np.zeros(len(columns[0]), np.uint64)
    for column in columns:
        mixed = (mixed ^ column.astype(np.uint64)) * np.uint64(0xBF58476D1CE4E5B9)
        mixed ^= mixed >> np.uint64(31)
    return mixed
