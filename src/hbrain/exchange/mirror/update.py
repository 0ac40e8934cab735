"""Work out the statements that bring the mirror from its ledger to the space as it now stands."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import chain

import numpy as np

from hbrain.curation import conflicts
from hbrain.curation.digests import links, views
from hbrain.curation.digests.board import Board
from hbrain.domain.batching import batches
from hbrain.domain.digest import LINK_WEIGHTS
from hbrain.domain.digest_results import DigestLink
from hbrain.domain.results import Citation
from hbrain.exchange.atlas import Atlas, node_id
from hbrain.exchange.mirror import schema
from hbrain.exchange.mirror.database import Heed, Statement
from hbrain.exchange.mirror.ledger import Ledger, Link, document_prints, entity_prints
from hbrain.exchange.mirror.schema import Row, Table
from hbrain.recall.entities.graph import Graph
from hbrain.store.documents import Entry


class Update:
    """A changed document or entity is deleted with all its edges and written again. The rest is left alone."""

    def __init__(self, board: Board, old: Ledger, logged: set[int], heed: Heed) -> None:
        """`logged` are the serial numbers that the change log has named since the `old` ledger."""
        self._board, self._graph, self._old, self._heed = board, Graph.of(board.tx, board.snapshot), old, heed
        self._rows: dict[Table, list[Row]] = defaultdict(list)
        self._deletions: list[Statement] = []
        self._shown = {key: slip for key, slip in board.slips.items() if board.shows(slip)}
        self.ledger = Ledger(document_prints(board), own_links=dict(old.own_links))
        changed = {
            id: entry
            for id, entry in board.entries.items()
            if entry.serial in logged or self.ledger.documents[id] != old.documents.get(id)
        }
        self._renew_documents(changed)
        self._untouched = self._renew_entities([entry.serial for entry in changed.values()])
        self._untouched |= {key for key, slip in self._shown.items() if slip.entry.id not in changed}
        self._renew_links()

    def statements(self) -> Iterator[Statement]:
        """These need the store no more."""
        return chain(self._deletions, *(table.insert(self._rows[table]) for table in schema.TABLES))

    def _renew_documents(self, changed: dict[str, Entry]) -> None:
        held = changed.keys() & self._old.documents
        for table, column in ((schema.DOCUMENT, "id"), (schema.PASSAGE, "document"), (schema.DIGEST, "document")):
            self._deletions += table.delete_nodes(column, held)
        for entry in changed.values():
            self._heed()
            self._add_document(entry)

    def _add_document(self, entry: Entry) -> None:
        rows, id, digest = self._rows, entry.id, views.of_document(self._board, entry)
        rows[schema.DOCUMENT].append((id, entry.title, entry.source, entry.date, digest.summary, digest.superseded_by))
        for passage in self._board.passages(entry):
            key, at = _passage_id(id, passage.ordinal), passage.cite()
            rows[schema.PASSAGE].append((key, id, at.section, at.page, at.start, at.end, at.quote))
            rows[schema.HAS_PASSAGE].append((id, key))
        for node in digest.nodes:
            if node.document == id:
                rows[schema.DIGEST].append((node.key, node.type, node.text, node.by, node.done, *_quoted(node)))
                rows[schema.HAS_DIGEST].append((id, node.key))
        own = {node.key for node in digest.nodes}
        self.ledger.own_links[id] = [_link(link) for link in digest.links if {link.source, link.target} <= own]

    def _renew_entities(self, serials: list[int]) -> set[str]:
        """Returns the ids of those that are left alone."""
        self.ledger.entities, touched = entity_prints(self._graph, serials)
        alike = {key for key, _ in self.ledger.entities.items() & self._old.entities.items()} - touched
        untouched, rows = set(map(node_id, alike)), self._rows
        self._deletions += schema.ENTITY.delete_nodes("id", list(map(node_id, self._old.entities.keys() - alike)))
        changed = np.array(sorted(self.ledger.entities.keys() - alike), np.uint64)
        for nodes in batches(Atlas(self._board.tx, self._board.snapshot).nodes(changed)):
            self._heed()
            for node in nodes:
                rows[schema.ENTITY].append((node.id, node.name, node.type, node.summary, node.aliases))
                for mention, ordinal in zip(node.mentions, node.passages, strict=True):
                    rows[schema.MENTIONS].append((_passage_id(mention.document, ordinal), node.id, *_quoted(mention)))
                for other, its in node.relations:
                    if its.direction == "out" or other in untouched:  # or else the other end writes it
                        ends = (node.id, other) if its.direction == "out" else (other, node.id)
                        values = its.type, its.wording, its.weight, its.confidence, its.statements
                        rows[schema.RELATION].append((*ends, *values, *_quoted(its.citation)))
        return untouched

    def _renew_links(self) -> None:
        """Any document can change the links between two others, so these are all drawn again and compared."""
        drawn = [link for link in chain(*self.ledger.own_links.values(), self._across()) if self._joins(link)]
        ranked = sorted(drawn, key=lambda link: (link[2] == "CONTRADICTS", LINK_WEIGHTS[link[2]], link))
        self.ledger.links = set({frozenset(link[:2]): link for link in ranked}.values())  # the best of each pair
        held = {link for link in self._old.links if self._untouched.issuperset(link[:2])}
        self._deletions += schema.LINK.delete_edges([link[:2] for link in held - self.ledger.links])
        self._rows[schema.LINK] = [(*link, LINK_WEIGHTS[link[2]]) for link in self.ledger.links - held]

        self.ledger.names = set(self._names())
        named = {ends for ends in self._old.names if self._untouched.issuperset(ends)}
        self._deletions += schema.NAMES.delete_edges(named - self.ledger.names)
        self._rows[schema.NAMES] = list(self.ledger.names - named)

    def _joins(self, link: Link) -> bool:
        return link[0] in self._shown and link[1] in self._shown

    def _across(self) -> Iterator[Link]:
        board = self._board
        for slips in batches(board.statements):
            self._heed()
            yield from (_link(thread.link) for thread in links.threads(board, slips))
        disputes = conflicts.among(board.tx, board.snapshot, None)
        disputed = {side.document for dispute in disputes for side in (dispute.a, dispute.b)}
        sides = board.nodes(slip for slip in board.statements if slip.entry.id in disputed)
        yield from map(_link, links.contradictions(disputes, sides))

    def _names(self) -> Iterator[tuple[str, str]]:
        graph, slips = self._graph, [slip for slip in self._shown.values() if slip.name]
        names = np.array([slip.name for slip in slips], np.uint64)
        order = graph.snapshot.order[[slip.passage for slip in slips]]
        meant = graph.identities.entities(graph.namesakes.renamed(names, order)).tolist()
        return ((s.key, node_id(key)) for s, key in zip(slips, meant, strict=True) if key in self.ledger.entities)


def _passage_id(document: str, ordinal: int) -> str:
    return f"{document}#{ordinal}"


def _quoted(citation: Citation) -> Row:
    return citation.document, citation.start, citation.end, citation.quote


def _link(link: DigestLink) -> Link:
    return link.source, link.target, link.type
