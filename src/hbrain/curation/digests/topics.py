"""Which topic a statement goes under, and which statements bear on a subject."""

from collections import defaultdict
from collections.abc import Sequence
from heapq import nsmallest
from typing import NamedTuple

import numpy as np

from hbrain.curation.digests.board import Board, Slip
from hbrain.language.words import question_words, terms, words
from hbrain.recall.index.table import keys_of
from hbrain.recall.index.text_rows import TERMS
from hbrain.store.documents import Entry

_PULL = {"Topic": 1.5, "Project": 1.5, "Concept": 1.0}
_MOST_OF_A_SUBJECT = 0.6


class Filed(NamedTuple):
    head: Slip
    documents: list[Entry]
    """The newest first."""
    statements: list[Slip]


def filed(board: Board, statements: Sequence[Slip], limit: int) -> list[Filed]:
    """The statements by topic, then the largest other topics up to the limit. Nodes of one name are one topic.

    A statement goes under the name that most documents share, among its own and its document's topics.
    """
    by_name: dict[int, list[Slip]] = defaultdict(list)
    by_document: dict[int, list[Slip]] = defaultdict(list)
    for slip in board.standing:
        if slip.name and slip.type in _PULL:
            by_name[slip.name].append(slip)
            by_document[slip.entry.serial].append(slip)
    filed: dict[int, list[Slip]] = defaultdict(list)
    for statement, node in zip(statements, board.nodes(statements), strict=True):
        names = by_document[statement.entry.serial]
        fitting = [
            name
            for name, its in zip(names, board.nodes(names), strict=True)
            if name.type == "Topic" or its.text.lower() in node.text.lower()
        ]
        if fitting:
            pull = max(
                fitting, key=lambda s: (len(by_name[s.name]) * _PULL[s.type], s.passage == statement.passage, s.key)
            )
            filed[pull.name].append(statement)
    told = {slip.entry.serial for slip in statements}
    others = [
        name
        for name, slips in by_name.items()
        if name not in filed
        and any(s.entry.serial not in told and (len(slips) > 1 or s.type == "Topic") for s in slips)
    ]
    largest = nsmallest(limit - len(filed), others, key=lambda name: (-len(by_name[name]), name))
    topics = []
    for name in [*sorted(filed, key=lambda name: -len(filed[name])), *largest]:
        slips = sorted(by_name[name], key=lambda slip: (slip.entry.date, slip.entry.id, slip.key), reverse=True)
        topics.append(Filed(slips[0], list(dict.fromkeys(slip.entry for slip in slips)), filed[name]))
    return topics


def about(board: Board, subject: str) -> list[Slip]:
    """The statements that hold most of a subject's terms, in their sentence or their document's title.

    If none does, those whose passage holds them.
    """
    wanted = set(terms(question_words(subject)))
    in_passage: dict[int, list[int]] = defaultdict(list)
    _, rows = board.snapshot.find(TERMS, keys_of(wanted))
    rows = rows[np.isin(rows["passage"], [slip.passage for slip in board.statements])]
    for passage, sentences in zip(rows["passage"].tolist(), rows["sentences"].tolist(), strict=True):
        in_passage[passage].append(sentences)
    enough = max(1.0, _MOST_OF_A_SUBJECT * len(wanted))
    near = [slip for slip in board.statements if len(in_passage[slip.passage]) >= enough]
    return [
        slip
        for slip in near
        if sum(holders >> slip.sentence % 16 & 1 for holders in in_passage[slip.passage]) >= enough
        or len(wanted.intersection(terms(words(slip.entry.title)))) >= enough
    ] or near
