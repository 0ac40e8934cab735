"""What the map holds: a small graph that starts from the digest, and grows on request."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import product
from urllib.parse import urlencode

from hbrain.domain.digest import STATEMENT_TYPES
from hbrain.domain.digest_results import Digest, DigestNode
from hbrain.domain.entity_results import EntityResult
from hbrain.domain.results import Citation
from hbrain.errors import NotFoundError
from hbrain.language.script import fold, width
from hbrain.memory import Memory
from hbrain.server.web.layout import lay_out
from hbrain.server.web.source import excerpt

MOST_NODES = 300
SENTENCES = (*STATEMENT_TYPES, "Proposition")

_TOPICS, _STATEMENTS, _NAMES_OF_A_TOPIC, _OPENING = 20, 3, 3, 26
_RELATIONS, _PROPOSITIONS, _MATCHES = 8, 3, 3
_DOCUMENTS_DIGESTED = 3000
"""A document's digest takes time in proportion to the space, so a large space opens fewer of them."""
_FEW_NODES, _WIDE_CAPTION, _CAPTION = 16, 39, 24


def map_url(name: str) -> str:
    return f"/map?{urlencode({'find': name})}"


@dataclass(frozen=True)
class Node:
    label: str
    type: str
    """One of the digest's types, Entity or Proposition."""
    source: Citation | None = None
    notation: str = ""

    @property
    def id(self) -> str:
        """Nodes of one name are one node, whatever their layer."""
        return fold(self.label)


@dataclass
class Atlas:
    nodes: dict[str, Node] = field(default_factory=dict)
    links: dict[tuple[str, str], str] = field(default_factory=dict)
    places: dict[str, tuple[float, float]] = field(default_factory=dict)

    @classmethod
    def opening(cls, memory: Memory) -> "Atlas":
        """The newest statements under their topics, and the largest other topics with a few names each."""
        whole, atlas, digest = cls(), cls(), memory.digest(limit=_TOPICS)
        whole._take(digest, _STATEMENTS)
        linked = {id for link in whole.links for id in link}
        atlas.nodes, atlas.links = {id: node for id, node in whole.nodes.items() if id in linked}, whole.links
        bare = [node for node in whole.nodes.values() if node.id not in linked]
        opened = _DOCUMENTS_DIGESTED // max(1, digest.totals["documents"])
        for place, node in enumerate(sorted(bare, key=lambda node: node.type != "Topic")):
            if len(atlas.nodes) < _OPENING:
                atlas._add(node)
                if node.type == "Topic" and place < opened:
                    atlas._take_document(memory, node, _NAMES_OF_A_TOPIC)
                else:
                    atlas._relate(node, entity_named(memory, node.label), 1)
        return atlas.arranged()

    @classmethod
    def around(cls, memory: Memory, words: str) -> "Atlas":
        """The entities that some words bring to mind, the best first, and the statements that bear on them."""
        atlas = cls()
        found = entity_named(memory, words)
        for name in [found.name] if found else [one.name for one in memory.related(words, _MATCHES)]:
            atlas._grow(memory, atlas._add(Node(name, "Entity")))
        centres = list(atlas.nodes)[:1]
        atlas._take(memory.digest(topic=words, limit=_STATEMENTS), _STATEMENTS)
        for centre, id in product(centres, atlas.nodes):
            if atlas.nodes[id].type in STATEMENT_TYPES and centre in id:
                atlas._link(id, "MENTIONS", centre)
        return atlas.arranged()

    def expanded(self, memory: Memory, node: Node) -> "Atlas":
        """A copy with more of what surrounds a node. Each time it brings the next few."""
        atlas = Atlas(dict(self.nodes), dict(self.links), self.places)
        if node.source and node.type in ("Topic", *SENTENCES):
            atlas._take_document(memory, node, _RELATIONS)
        atlas._grow(memory, node)
        return atlas.arranged()

    def neighbours(self, id: str) -> list[tuple[Node, str, bool]]:
        """Each with the type of its link, and whether that points away from `id`."""
        return [(self.nodes[b if a == id else a], kind, a == id) for (a, b), kind in self.links.items() if id in (a, b)]

    def captions(self) -> dict[str, str]:
        """As much of each label as there is room for."""
        room = _WIDE_CAPTION if len(self.nodes) <= _FEW_NODES else _CAPTION
        return {id: _cut(node.label, room) for id, node in self.nodes.items()}

    def _add(self, node: Node) -> Node:
        return self.nodes.setdefault(node.id, node) if len(self.nodes) < MOST_NODES else node

    def _link(self, source: str, kind: str, target: str) -> None:
        if source != target and source in self.nodes and target in self.nodes and (target, source) not in self.links:
            self.links.setdefault((source, target), kind)

    def _attach(self, centre: Node, others: Iterable[tuple[Node, str, bool]], most: int) -> None:
        linked = {node.id for node, _, _ in self.neighbours(centre.id)} | {centre.id}
        for node, kind, outward in [other for other in others if other[0].id not in linked][:most]:
            source, target = (centre, self._add(node)) if outward else (self._add(node), centre)
            self._link(source.id, kind, target.id)

    def _take(self, digest: Digest, statements: int) -> None:
        lists = (digest.insights, digest.actions, digest.questions)
        left_out = {node.key for nodes in lists for node in nodes[statements:]}
        ids = {node.key: self._add(_from_digest(node)).id for node in digest.nodes if node.key not in left_out}
        for link in digest.links:
            self._link(ids.get(link.source, ""), link.type, ids.get(link.target, ""))

    def _take_document(self, memory: Memory, centre: Node, most: int) -> None:
        """A topic gets the nodes of its document, and a sentence the names that it holds."""
        nodes = map(_from_digest, memory.digest(centre.source.document).nodes if centre.source else ())
        if centre.type == "Topic":
            ranked = sorted(nodes, key=lambda node: node.type in ("Topic", *SENTENCES))
            self._attach(centre, [(node, "BELONGS_TO", False) for node in ranked], most)
        else:
            self._attach(centre, [(node, "MENTIONS", True) for node in nodes if node.id in centre.id], most)

    def _grow(self, memory: Memory, node: Node) -> None:
        if node.type in SENTENCES or not (entity := entity_named(memory, node.label)):
            return
        self._relate(node, entity, _RELATIONS)
        said = [
            (Node(excerpt(one.quote), "Proposition", one, one.canonical), "MENTIONS", False)
            for one in memory.facts(entity.name, learn=False).conclusions
            if node.id in fold(one.quote)
        ]
        self._attach(node, said, _PROPOSITIONS)

    def _relate(self, node: Node, entity: EntityResult | None, most: int) -> None:
        """A rule is named by its whole sentence, so the short names come first."""
        relations = sorted(entity.relations if entity else [], key=lambda r: r.other_type in ("Rule", "Statement"))
        self._attach(
            node, [(Node(r.other, "Entity", r.citation), r.type, r.direction == "out") for r in relations], most
        )

    def arranged(self) -> "Atlas":
        self.places = lay_out(self.captions(), self.links, self.places)
        return self


def entity_named(memory: Memory, name: str) -> EntityResult | None:
    with suppress(NotFoundError):
        return memory.entity(name)
    return None


def _cut(label: str, room: int) -> str:
    if width(label) <= room + 3:
        return label
    return next(label[:end] for end in range(room, 0, -1) if width(label[:end]) <= room).rstrip() + "…"


def _from_digest(node: DigestNode) -> Node:
    return Node(node.text, node.type, node)
