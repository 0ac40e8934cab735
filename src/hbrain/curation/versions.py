"""Chains of versions, of documents and of statements, and suggestions of what may belong in one."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

import msgspec
import numpy as np

from hbrain.curation import conflicts
from hbrain.curation.deciding import decide
from hbrain.curation.digests import links
from hbrain.curation.digests.board import Board, Slip
from hbrain.curation.timeline import SUPERSEDED, later_versions, successors
from hbrain.domain.batching import batches
from hbrain.domain.digest import STATEMENT_TYPES
from hbrain.domain.digest_results import DigestNode, History, Succession, Version
from hbrain.domain.stored import ORDINAL_BITS
from hbrain.errors import InputError, NotFoundError
from hbrain.language.words import words
from hbrain.recall.index.vectors import VectorSet
from hbrain.store import decisions, documents
from hbrain.store.decisions import Decision
from hbrain.store.documents import Entry
from hbrain.store.space import Transaction

_OPENS_ALIKE = 0.85
_SAME_TEXT = 0.5
"""The share of their pairs of words that two versions of a document have in common."""
_COMPARED_CHARACTERS = 20_000
_MOST_LOOKED_AT = 500


def succession(board: Board, old: str, new: str) -> Succession:
    """Each is a document or a statement. A note stands for its first statement where the other is one."""
    pair = [_version(board, old), _version(board, new)]
    if pair[0].kind != pair[1].kind:
        pair = [_as_statement(board, version) for version in pair]
    if pair[0].id == pair[1].id:
        raise InputError("Nothing can supersede itself")
    return Succession(old=pair[0], new=pair[1])


def record(tx: Transaction, change: Succession, *, undo: bool) -> None:
    old, new, following = change.old, change.new, successors(tx)
    standing = following[old.id].id if old.id in following else None
    if undo:
        if standing != new.id:
            raise NotFoundError(f"{new.id} does not supersede {old.id}")
        decisions.withdraw(tx, SUPERSEDED, old.id)
    elif standing not in (None, new.id):
        raise InputError(f"{standing} supersedes {old.id} already. Supersede that one, or undo it first")
    elif old.id in later_versions(new.id, following):
        raise InputError(f"{old.id} is a later version of {new.id}, so this would close a circle")
    elif standing is None:
        payload = msgspec.json.encode(new.id).decode()
        decide(tx, Decision(SUPERSEDED, old.id, payload, (old.document, new.document)))


def history(board: Board, name: str | None) -> History:
    """The chain that something is part of. With no name, only the suggestions for the newest of everything."""
    if name is None:
        newest = sorted(board.entries.values(), key=lambda entry: (entry.date, entry.id), reverse=True)
        dated = [entry for entry in newest[:_MOST_LOOKED_AT] if entry.date]
        insights = [slip for slip in board.statements if slip.type == "Insight"][:_MOST_LOOKED_AT]
        return History(versions=[], suggestions=_new(board, [*_revisions(board, dated), *_changes(board, insights)]))
    asked = _version(board, name)
    last = board.successor(asked.id) or asked.id
    steps = {id: list(later_versions(id, board.following)) for id in board.following}
    earlier = sorted((id for id in steps if last in steps[id]), key=lambda id: (-len(steps[id]), id))
    versions = [_version(board, id) for id in (*earlier, last) if id in board.entries or id in board.slips]
    insights = [s for s in board.statements if s.type == "Insight" and last in (s.key, s.entry.id)]
    entries = [board.entries[last]] if asked.kind == "document" else []
    return History(
        versions=versions, suggestions=_new(board, [*_revisions(board, entries), *_changes(board, insights)])
    )


def _version(board: Board, name: str) -> Version:
    if name.startswith("node-") and name not in board.entries:
        if (slip := board.slip(name)).type not in STATEMENT_TYPES:
            raise InputError(f"A node of the type {slip.type} has no versions")
        return _of_node(board.nodes([slip])[0])
    return _of_document(board.entry(name))


def _as_statement(board: Board, version: Version) -> Version:
    if version.kind == "node":
        return version
    own = board.nodes(s for s in board.slips.values() if s.entry.id == version.id and s.type in STATEMENT_TYPES)
    if not own or own[0].by != "user":
        raise InputError("A document supersedes a document, and a statement or a note supersedes a statement")
    return _of_node(min(own, key=lambda node: (node.type != "Insight", node.start)))


def _of_node(node: DigestNode) -> Version:
    return Version(id=node.key, kind="node", text=node.text, date=node.date, document=node.document)


def _of_document(entry: Entry) -> Version:
    return Version(id=entry.id, kind="document", text=entry.title, date=entry.date, document=entry.id)


def _new(board: Board, suggested: Sequence[Succession]) -> list[Succession]:
    """One for each old version, and none where a person has decided already."""
    undecided = [s for s in suggested if s.old.id not in board.following and s.new.id not in board.following]
    return list({s.old.id: s for s in sorted(undecided, key=lambda s: (s.new.date, s.new.id), reverse=True)}.values())


def _changes(board: Board, insights: Sequence[Slip]) -> Iterator[Succession]:
    """Later insights that go against earlier ones on the same matter."""
    threads = [
        thread
        for thread in links.threads(board, insights)
        if thread.earlier.type == thread.later.type == "Insight" and "" < thread.earlier.date < thread.later.date
    ]
    disputes = conflicts.among(board.tx, board.snapshot, {t.later.document for t in threads}) if threads else []
    for thread in threads:
        opposed = any(links.contradictions(disputes, thread[:2]))
        if reason := "the two conflict" if opposed else thread.change:
            yield Succession(old=_of_node(thread.earlier), new=_of_node(thread.later), reason=reason)


def _revisions(board: Board, entries: Sequence[Entry]) -> Iterator[Succession]:
    """Documents that open alike and have most of their wording in common. The date, or else the id, orders them."""
    snapshot = board.snapshot
    if not entries:
        return
    opens = snapshot.alive & (snapshot.address & np.uint64((1 << ORDINAL_BITS) - 1) == 0)
    kept = np.split(opens, np.cumsum([len(segment) for segment, _ in snapshot.parts])[:-1])
    vectors = VectorSet.merged([(segment.vectors, own) for (segment, _), own in zip(snapshot.parts, kept, strict=True)])
    serials = (snapshot.address[opens] >> np.uint64(ORDINAL_BITS)).tolist()
    by_serial, place = {e.serial: e for e in board.entries.values()}, {serial: at for at, serial in enumerate(serials)}
    for batch in batches(entries, 100):
        cosines = vectors.cosines(vectors.take(np.array([place[entry.serial] for entry in batch])))
        for entry, row in zip(batch, cosines, strict=True):
            near = [(-row[at], by_serial[serials[at]]) for at in np.flatnonzero(row >= _OPENS_ALIKE)]
            for _, other in sorted(near, key=lambda pair: (pair[0], pair[1].id))[:4]:
                if other is not entry and (share := _in_common(board.tx, entry, other)) >= _SAME_TEXT:
                    old, new = map(_of_document, sorted((entry, other), key=lambda its: (its.date, its.id)))
                    yield Succession(old=old, new=new, reason=f"{share:.0%} of their wording is the same")


def _in_common(tx: Transaction, *pair: Entry) -> float:
    cuts = [[word.text for word in words(documents.markdown(tx, e.serial)[:_COMPARED_CHARACTERS])] for e in pair]
    first, second = (set(pairwise(cut)) for cut in cuts)
    return 2 * len(first & second) / max(1, len(first) + len(second))
