"""Every digest node of a space as a light slip from the index. Only those that are shown are read from the store."""

from collections.abc import Iterable, Iterator, Sequence
from datetime import date
from functools import cached_property
from itertools import product
from typing import NamedTuple

import numpy as np

from hbrain.curation.digests.marks import Mark, marks, node_key
from hbrain.curation.timeline import later_versions, successors
from hbrain.domain.batching import batches
from hbrain.domain.digest import NOTE_PREFIX, STATEMENT_TYPES, NodeType, Point, Voice
from hbrain.domain.digest_results import DigestNode, Piece
from hbrain.domain.stored import ORDINAL_BITS, StoredPassage
from hbrain.errors import NotFoundError
from hbrain.language.sentences import plain
from hbrain.recall.index.digest_rows import NODE_TYPES, NODES, Node, nodes_of, quote_of, statement_key
from hbrain.recall.index.snapshot import Snapshot
from hbrain.store import documents
from hbrain.store.documents import Entry
from hbrain.store.ids import path_id, storable
from hbrain.store.space import Transaction

_MOST_IN_A_SENTENCE = 4


class Slip(NamedTuple):
    key: str
    type: NodeType
    entry: Entry
    passage: int
    """Its number in the snapshot."""
    sentence: int
    name: int = 0
    weight: float = 0
    done: bool = False


class Board:
    def __init__(self, tx: Transaction, snapshot: Snapshot) -> None:
        self.tx, self.snapshot = tx, snapshot
        self.marks, self.following = marks(tx), successors(tx)
        self._serials = snapshot.address >> np.uint64(ORDINAL_BITS)
        living = set(self._serials[snapshot.alive].tolist())
        self.entries = {entry.id: entry for entry in documents.entries(tx) if entry.serial in living}
        self._read: dict[int, StoredPassage] = {}
        self.slips = {slip.key: slip for slip in self._indexed()}
        """Hidden and superseded ones too."""
        self.ticked = {key for key, slip in self.slips.items() if slip.done}
        """Done in the text, whatever someone has marked."""
        for key, mark in self.marks.items():
            if slip := self.slips.get(key) or self._found_again(key, mark):
                done = slip.done if mark.done is None else mark.done
                self.slips[key] = slip._replace(type=mark.type or slip.type, done=done)

    @cached_property
    def standing(self) -> list[Slip]:
        """The slips that nobody has hidden or superseded, and whose documents stand."""
        return [s for s in self.slips.values() if self.shows(s) and not self.successor(s.entry.id)]

    @cached_property
    def statements(self) -> list[Slip]:
        """The open ones first, then the user's own, then the newest and the weightiest."""
        return sorted((slip for slip in self.standing if slip.type in STATEMENT_TYPES), key=self._rank)

    def shows(self, slip: Slip) -> bool:
        return not (slip.key in self.marks and self.marks[slip.key].hidden) and not self.successor(slip.key)

    def successor(self, id: str) -> str:
        """The newest version that this snapshot holds of a document or a node, if that is another."""
        if id not in self.following:
            return ""
        present = [new for new in later_versions(id, self.following) if new in self.entries or new in self.slips]
        return present[-1] if present else ""

    def entry(self, name: str) -> Entry:
        if found := self.entries.get(storable(name)) or self.entries.get(path_id(name)):
            return found
        if documents.entries_by_id(self.tx, [storable(name), path_id(name)]):
            raise NotFoundError(f"{storable(name)!r} did not stand on that day: it came later, or had been superseded")
        raise NotFoundError(f"No document has the id or path {storable(name)!r}")

    def slip(self, key: str) -> Slip:
        """By its key, or by as much of the start of it as tells it from the others."""
        found = [slip for its, slip in self.slips.items() if its.startswith(key)] if len(key) > len("node-") else []
        if len(found) != 1:
            raise NotFoundError(f"{'More than one' if found else 'No'} node has the key {storable(key)[:60]!r}")
        return found[0]

    def passages(self, entry: Entry) -> list[StoredPassage]:
        own = documents.passages_of(self.tx, [entry.serial])[entry.serial]
        self._read |= {passage.address: passage for passage in own}
        return own

    def nodes(self, slips: Iterable[Slip]) -> list[DigestNode]:
        placed = [(slip, int(self.snapshot.address[slip.passage])) for slip in slips]
        for batch in batches({address for _, address in placed} - self._read.keys()):
            self._read |= documents.passages_at(self.tx, batch)
        return [self._node(slip, self._read[address]) for slip, address in placed]

    def _node(self, slip: Slip, passage: StoredPassage) -> DigestNode:
        read = next((node for node in nodes_of(passage) if node_key(node.key) == slip.key), None)
        _, _, point, named = read or Node(0, slip.type, Point("Gist", 0, *passage.layout.sentences[slip.sentence]))
        source = piece(passage, point)
        fields = dict(source) | {"text": named.name if named else source.text}
        if (mark := self.marks.get(slip.key)) and mark.text:
            fields |= {"text": mark.text, "by": "user"}
        return DigestNode(
            **fields, key=slip.key, type=slip.type, piece=source.text, date=slip.entry.date, done=slip.done
        )

    def _indexed(self) -> Iterator[Slip]:
        by_serial = {entry.serial: entry for entry in self.entries.values()}
        kinds, rows = self.snapshot.find(NODES, np.arange(len(NODE_TYPES), dtype=np.uint64))
        columns = zip(kinds.tolist(), self._serials[rows["passage"]].tolist(), rows.tolist(), strict=True)
        for kind, serial, (passage, key, name, sentence, weight, done) in columns:
            yield Slip(node_key(key), NODE_TYPES[kind], by_serial[serial], passage, sentence, name, weight, done)

    def _found_again(self, key: str, mark: Mark) -> Slip | None:
        """A statement that someone has marked stays while its sentence does, whatever a later reader makes of it."""
        if mark.read_as is None or mark.read_as not in STATEMENT_TYPES or mark.document not in self.entries:
            return None
        entry = self.entries[mark.document]
        for passage in self.passages(entry):
            for sentence, place in product(range(len(passage.layout.sentences)), range(_MOST_IN_A_SENTENCE)):
                if node_key(statement_key(passage, sentence, mark.read_as, place)) == key:
                    at = np.flatnonzero((self.snapshot.address == passage.address) & self.snapshot.alive)
                    return Slip(key, mark.read_as, entry, int(at[0]), sentence)
        return None

    def _rank(self, slip: Slip) -> tuple[bool, bool, int, float, int, int, str]:
        own = slip.entry.id.startswith(NOTE_PREFIX) or (slip.key in self.marks and bool(self.marks[slip.key].text))
        day = date.fromisoformat(slip.entry.date).toordinal() if slip.entry.date else 0
        return slip.done, not own, -day, -slip.weight, int(self.snapshot.order[slip.passage]), slip.sentence, slip.key


def piece(passage: StoredPassage, point: Point) -> Piece:
    quote = quote_of(passage, point)
    by: Voice = "user" if passage.document.startswith(NOTE_PREFIX) else "model" if point.text else "author"
    place = {"start": point.start, "end": point.end, "quote": quote}
    return Piece(**dict(passage.cite()) | place, text=point.text or plain(quote), by=by)


def of_type(nodes: Sequence[DigestNode], kind: NodeType) -> list[DigestNode]:
    return [node for node in nodes if node.type == kind]
