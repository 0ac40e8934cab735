"""Link statements to one another: within a document by their words and places, and across documents by meaning."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from hbrain.curation.digests.board import Board, Slip
from hbrain.curation.digests.marks import node_key
from hbrain.domain.digest import LINK_WEIGHTS, LinkType
from hbrain.domain.digest_results import DigestLink, DigestNode
from hbrain.domain.results import Citation, Conflict
from hbrain.language.script import language_of
from hbrain.reading.digest.cues import Wording
from hbrain.recall.index.digest_rows import WORDS, content_words
from hbrain.recall.index.table import best, keys_of
from hbrain.recall.index.vectors import VectorSet

_NEAREST = 3
_ALIKE, _ONE_WORD = 0.65, 0.15
"""The cosine that links two statements, and how much more it takes in one language with no rare word in common.

Two rare words are enough by themselves.
"""
_RARE = 12
"""The most statements that hold a rare word."""
_TURN = {"Question": 0, "Insight": 1, "Action": 2}
"""Where dates do not say which came first, a question comes before its answer, and that before what is done."""
_LOOKING_BACK = 12


class Thread(NamedTuple):
    """Two statements of different documents on one matter."""

    earlier: DigestNode
    later: DigestNode
    cosine: float

    @property
    def link(self) -> DigestLink:
        if self.earlier.type != "Insight":
            return link(self.later, "FOLLOWS_UP", self.earlier)
        if self.later.type != "Insight":
            return link(self.earlier, "LEADS_TO", self.later)
        agrees = self.cosine >= _ALIKE and not self.change
        return link(self.later, "SUPPORTS" if agrees else "RELATES_TO", self.earlier)

    @property
    def change(self) -> str:
        """What shows that the later one does not just repeat the earlier."""
        old, new = (Wording(node.text, language_of(node.text)) for node in (self.earlier, self.later))
        if new.has("revising"):
            return "it tells of a change of mind"
        if old.has("denying") != new.has("denying"):
            return "one affirms what the other denies"
        first, second = content_words(old.text), content_words(new.text)
        ranked = all(said.has("comparing") or said.has("contrasting") for said in (old, new))
        if ranked and [word for word in first if word in second] != [word for word in second if word in first]:
            return "it ranks the same things the other way round"
        return ""


def link(source: DigestNode, kind: LinkType, target: DigestNode) -> DigestLink:
    return DigestLink(source=source.key, type=kind, target=target.key, weight=LINK_WEIGHTS[kind])


def within(statements: Sequence[DigestNode]) -> Iterator[DigestLink]:
    """Each statement of a document is tied to the earlier one that it shares most words with.

    Failing that, an action comes of the last insight before it.
    """
    held = {node.key: set(content_words(node.text)) for node in statements}
    for place, node in enumerate(statements):
        before = statements[max(0, place - _LOOKING_BACK) : place][::-1]
        shared = {other.key: len(held[node.key] & held[other.key]) for other in before}
        nearest = max(before, key=lambda other: shared[other.key], default=None)
        if nearest and shared[nearest.key]:
            yield Thread(nearest, node, min(1.0, shared[nearest.key] / 3)).link
        elif node.type == "Action" and (insights := [other for other in before if other.type == "Insight"]):
            yield link(insights[0], "LEADS_TO", node)


def threads(board: Board, slips: Sequence[Slip]) -> list[Thread]:
    """From these statements to the few in other documents that are nearest in meaning or share rare words."""
    others = board.statements
    if not slips or not others:
        return []
    cosines = _vectors(board, others).cosines(_vectors(board, slips))
    serials, order = np.array([other.entry.serial for other in others]), np.arange(len(others), dtype=np.uint64)
    chinese = board.snapshot.chinese[[other.passage for other in others]]
    places = {other.key: at for at, other in enumerate(others)}
    pairs: dict[frozenset[str], tuple[Slip, Slip, float]] = {}
    for slip, node, row in zip(slips, board.nodes(slips), cosines, strict=True):
        nearness = row - _ONE_WORD * (chinese == board.snapshot.chinese[slip.passage])
        for key, count in _sharing_rare_words(board, node).items():
            if key in places:
                nearness[places[key]] += _ONE_WORD + _ALIKE * (count > 1)
        nearness[serials == slip.entry.serial] = 0
        for at in best(nearness, order, _NEAREST):
            if nearness[at] >= _ALIKE:
                pairs[frozenset((slip.key, others[at].key))] = slip, others[at], float(row[at])
    nodes = {node.key: node for node in board.nodes(slip for pair in pairs.values() for slip in pair[:2])}
    return [Thread(*_in_turn(nodes[a.key], nodes[b.key]), cosine) for a, b, cosine in pairs.values()]


def _sharing_rare_words(board: Board, node: DigestNode) -> Counter[str]:
    """How many each other statement shares with this one."""
    keys = keys_of(content_words(node.text))
    rare = keys[board.snapshot.count(WORDS, keys) <= _RARE]
    return Counter(map(node_key, board.snapshot.find(WORDS, rare)[1]["key"].tolist()))


def contradictions(conflicts: Sequence[Conflict], nodes: Sequence[DigestNode]) -> Iterator[DigestLink]:
    """Between the statements, if both sides of a conflict are statements."""
    for conflict in conflicts:
        if (a := node_at(conflict.a, nodes)) and (b := node_at(conflict.b, nodes)) and a.key != b.key:
            yield link(b, "CONTRADICTS", a)


def node_at(place: Citation, nodes: Sequence[DigestNode]) -> DigestNode | None:
    return next(
        (n for n in nodes if n.document == place.document and n.start < place.end and place.start < n.end), None
    )


def _in_turn(a: DigestNode, b: DigestNode) -> tuple[DigestNode, DigestNode]:
    dated = bool(a.date and b.date)
    first, second = sorted((a, b), key=lambda node: (node.date if dated else "", _TURN.get(node.type, 0), node.key))
    return first, second


def _vectors(board: Board, slips: Sequence[Slip]) -> VectorSet:
    """Those of the slips' sentences, which the index holds already."""
    snapshot = board.snapshot
    firsts = snapshot.sentences.cumsum() - snapshot.sentences
    rows = firsts[[slip.passage for slip in slips]] + [slip.sentence for slip in slips]
    held = [segment.sentence_vectors.values for segment, _ in snapshot.parts]
    values = np.empty((len(rows), held[0].shape[1]), np.int8)
    for part in held:
        inside = (rows >= 0) & (rows < len(part))
        values[inside] = part[rows[inside]]
        rows = rows - len(part)
    return VectorSet.of(values)
