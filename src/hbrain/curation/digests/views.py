"""The digest of one document, and of a whole space by topic."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

from hbrain.curation import conflicts
from hbrain.curation.digests import links, marks
from hbrain.curation.digests.board import Board, Slip, of_type, piece
from hbrain.curation.digests.links import link
from hbrain.curation.digests.topics import about, filed
from hbrain.domain.digest import STATEMENT_TYPES, Point
from hbrain.domain.digest_results import Digest, DigestLink, DigestNode, Piece, Topic
from hbrain.domain.results import Conflict
from hbrain.language.script import language_of
from hbrain.recall.index.digest_rows import nodes_of
from hbrain.store.documents import Entry

_DOCUMENTS_NAMED, _TOPICS_IN_A_SUMMARY = 5, 8


def of_document(board: Board, entry: Entry) -> Digest:
    """With the user's notes on it, which come first."""
    passages = board.passages(entry)
    points = [(p, point) for p in passages if p.reading.digest for point in p.reading.digest.points]
    attached = marks.notes_on(board.tx, entry.id)
    notes = [slip for slip in board.statements if slip.entry.id in attached]
    slips = [*notes, *(slip for slip in board.slips.values() if slip.entry is entry and board.shows(slip))]
    nodes = sorted(board.nodes(slips), key=lambda node: (node.document == entry.id, node.start, node.key))
    statements = [node for node in nodes if node.type in STATEMENT_TYPES]
    ticked = {marks.node_key(n.key) for p in passages for n in nodes_of(p) if n.point.done and not n.named}
    completed = [node for node in statements if node.done and node.key in ticked]
    lists = _lists(sorted((n for n in statements if n not in completed), key=lambda n: (n.done, n.by != "user")))
    pieces = _corrected([piece(*placed) for placed in points], board, entry)
    disputes = conflicts.among(board.tx, board.snapshot, [entry.id])
    elsewhere, across = _across(board, [slip for slip in slips if slip.type in STATEMENT_TYPES], nodes, disputes)
    own = [*_structure(entry, nodes, [point for _, point in points]), *links.within(statements[len(notes) :])]
    mark = board.marks.get(key := marks.summary_key(entry.id))
    return Digest(
        key=key,
        document=entry.id,
        title=entry.title,
        date=entry.date,
        summary=mark.text if mark else _joined(pieces),
        by="user"
        if mark
        else "model"
        if any(p.by == "model" for p in pieces)
        else pieces[0].by
        if pieces
        else "author",
        pieces=pieces,
        **lists,
        completed=completed,
        topics=[Topic(name=n.text, documents=[entry.id], total_documents=1) for n in of_type(nodes, "Topic")],
        nodes=nodes,
        elsewhere=elsewhere,
        links=_strongest([*own, *across]),
        conflicts=disputes,
        totals=_totals([slip for slip in slips if slip.type in STATEMENT_TYPES], 1),
        superseded_by=board.successor(entry.id),
    )


def of_space(board: Board, subject: str | None, limit: int) -> Digest:
    """Up to `limit` statements of each type, and as many topics. With a subject, only what bears on it."""
    statements = about(board, subject) if subject else board.statements
    shown = [slip for kind in STATEMENT_TYPES for slip in [s for s in statements if s.type == kind][:limit]]
    nodes = dict(zip((slip.key for slip in shown), board.nodes(shown), strict=True))
    heads, topics = [], []
    for head, entries, own in filed(board, shown, 0 if subject else limit):
        heads += board.nodes([head])
        ids = [entry.id for entry in entries[:_DOCUMENTS_NAMED]]
        lists = _lists([nodes[slip.key] for slip in own])
        topics.append(Topic(name=heads[-1].text, documents=ids, total_documents=len(entries), **lists))
    sources = {slip.entry.id for slip in shown}
    disputes = conflicts.among(board.tx, board.snapshot, sources | _newest(board, 0 if subject else limit))
    disputes = [d for d in disputes if not board.successor(d.a.document) and not board.successor(d.b.document)]
    elsewhere, across = _across(board, shown, list(nodes.values()), disputes)
    belonging = [
        link(node, "BELONGS_TO", head)
        for head, topic in zip(heads, topics, strict=True)
        for node in (*topic.insights, *topic.actions, *topic.questions)
    ]
    count = len({s.entry.id for s in statements}) if subject else sum(not board.successor(id) for id in board.entries)
    largest = sorted(topics, key=lambda topic: -topic.total_documents)[:_TOPICS_IN_A_SUMMARY]
    return Digest(
        title=subject or "",
        summary=" · ".join(f"{topic.name} ({topic.total_documents:,})" for topic in largest),
        **_lists(list(nodes.values())),
        topics=topics,
        nodes=[*nodes.values(), *heads],
        elsewhere=elsewhere,
        links=_strongest([*across, *belonging]),
        conflicts=disputes[:limit],
        totals=_totals(statements, count),
    )


def _newest(board: Board, count: int) -> set[str]:
    return set(sorted(board.entries, key=lambda id: (board.entries[id].date, id), reverse=True)[:count])


def _lists(nodes: Sequence[DigestNode]) -> dict[str, list[DigestNode]]:
    return {f"{kind.lower()}s": of_type(nodes, kind) for kind in STATEMENT_TYPES}


def _totals(slips: Sequence[Slip], documents: int) -> dict[str, int]:
    counts = {f"{kind.lower()}s": sum(s.type == kind and not s.done for s in slips) for kind in STATEMENT_TYPES}
    return {"documents": documents, **counts}


def _corrected(pieces: Sequence[Piece], board: Board, entry: Entry) -> list[Piece]:
    """A statement that the user has reworded reads so in the summary too, and one that they hid is left out."""
    marked = [board.slips[key] for key, mark in board.marks.items() if mark.document == entry.id and key in board.slips]
    at = {node.start: board.marks[node.key] for node in board.nodes(s for s in marked if s.type in STATEMENT_TYPES)}
    return [
        its.model_copy(update={"text": mark.text, "by": "user"}) if mark and mark.text else its
        for its in pieces
        if not ((mark := at.get(its.start)) and mark.hidden)
    ]


def _joined(pieces: Iterable[Piece]) -> str:
    text = ""
    for its in pieces:
        stop, gap = ("。", "") if language_of(its.text) == "zh" else (".", " ")
        closed = its.text.rstrip("\"'”’」)）").endswith((".", "!", "?", "。", "！", "？"))
        opening = its.text[:1].upper() if its.text[1:2].islower() else its.text[:1]  # but not the i of iPhone
        text += opening + its.text[1:] + ("" if closed else stop) + gap
    return text.strip()


def _structure(entry: Entry, nodes: Sequence[DigestNode], points: Sequence[Point]) -> Iterator[DigestLink]:
    """Tie every node to its section's topic or the document's, and each statement to the names that it holds."""
    topics = of_type(nodes, "Topic")
    title = next((named.name for point in points for named in point.names), "")
    root = next((topic for topic in topics if topic.text == title), None) or next(iter(topics or nodes), None)
    authors = {named.name for point in points for named in point.names if named.is_author}
    statements = [node for node in nodes if node.type in STATEMENT_TYPES]
    for node in nodes:
        if root is None or node is root:
            continue
        topic = next((t for t in topics if t is not root and t is not node and t.text in node.section), root)
        if node.type in (*STATEMENT_TYPES, "Topic"):
            yield link(node, "BELONGS_TO" if node.document == entry.id else "RELATES_TO", topic)
        elif node.text in authors:
            yield link(root, "AUTHORED_BY", node)
        elif holders := [s for s in statements if node.text.lower() in s.text.lower()]:
            for holder in holders:
                owns = (holder.type, node.type) == ("Action", "Person") and holder.text.startswith(node.text)
                yield link(holder, "BELONGS_TO" if owns else "MENTIONS", node)
        else:
            yield link(topic, "RELATES_TO" if node.type in ("Concept", "Project") else "MENTIONS", node)
    at = {node.start: node for node in statements if node.document == entry.id}
    for point in points:
        if point.against in at and point.start in at:
            yield link(at[point.start], "CONTRADICTS", at[point.against])


def _across(
    board: Board, slips: Sequence[Slip], nodes: Sequence[DigestNode], disputes: Sequence[Conflict]
) -> tuple[list[DigestNode], list[DigestLink]]:
    """The links from these statements to other documents', and the nodes at their far ends."""
    threads = links.threads(board, slips)
    disputed = {side.document for dispute in disputes for side in (dispute.a, dispute.b)}
    sides = board.nodes(slip for slip in board.statements if slip.entry.id in disputed)
    known = {node.key for node in nodes}
    opposed = [its for its in links.contradictions(disputes, sides) if known & {its.source, its.target}]
    found = [*(thread.link for thread in threads), *opposed]
    reached = {key for its in found for key in (its.source, its.target)} - known
    ends = {node.key: node for node in (*sides, *(end for thread in threads for end in thread[:2]))}
    return [ends[key] for key in sorted(reached)], found


def _strongest(found: Iterable[DigestLink]) -> list[DigestLink]:
    """One link for each pair of nodes. A contradiction outranks any other."""
    pairs: dict[frozenset[str], list[DigestLink]] = defaultdict(list)
    for its in found:
        pairs[frozenset((its.source, its.target))].append(its)
    kept = [max(alike, key=lambda its: (its.type == "CONTRADICTS", its.weight)) for alike in pairs.values()]
    return sorted(kept, key=lambda its: (-its.weight, its.source, its.target))
