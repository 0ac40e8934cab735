"""Answer from the digests: what is this about, what did I conclude, and what is still open."""

import re
from collections.abc import Sequence

from hbrain.curation.digests import views
from hbrain.curation.digests.board import Board
from hbrain.curation.digests.topics import about
from hbrain.domain.digest_results import Piece
from hbrain.domain.results import Answer, Citation, SearchResult
from hbrain.language.lexicon import lexicon
from hbrain.language.names import name_of
from hbrain.language.script import fold, language_of
from hbrain.recall.index.snapshot import Snapshot
from hbrain.store.documents import Entry
from hbrain.store.space import Transaction

_WORDS = lexicon(__file__, "overview")
_ASKS = [(intent, re.compile(pattern)) for intent, patterns in _WORDS["asks"].items() for pattern in patterns]
_EVERYTHING = re.compile(_WORDS["words"]["everything"])
_LONGEST_QUESTION, _MOST_LISTED = 120, 8


def overview(tx: Transaction, snapshot: Snapshot, search: SearchResult) -> Answer | None:
    """The answer to a question that the digest is for. None for any other, and where the digests do not say."""
    if not snapshot.living or not (asked := intent_of(search.question)):
        return None
    intent, subject = asked
    board, reply = Board(tx, snapshot), _Reply(search)
    if intent == "about":
        _describe(board, subject, reply)
    else:
        _list(board, ("Question", "Action") if intent == "open" else (intent,), subject, reply)
    return (
        Answer(text="\n".join(reply.lines), found=True, citations=reply.cited, search=search) if reply.lines else None
    )


def intent_of(question: str) -> tuple[str, str] | None:
    """What a question wants of the digests, and about which subject."""
    text = (
        " ".join(fold(question).replace("’", "'").split()).rstrip("?.!。呢 ")
        if len(question) <= _LONGEST_QUESTION
        else ""
    )
    for intent, pattern in _ASKS:
        if found := pattern.fullmatch(text):
            subject = (found["subject"] or "").strip()
            return intent, "" if _EVERYTHING.fullmatch(subject) else subject
    return None


class _Reply:
    def __init__(self, search: SearchResult) -> None:
        self.words: dict[str, str] = _WORDS[language_of(search.question)]
        self.lines: list[str] = []
        self.cited: list[Citation] = []

    def add(self, piece: Piece, remark: str = "") -> None:
        self.cited.append(Citation(**piece.model_dump(include=set(Citation.model_fields))))
        self.lines.append(f"- {piece.text}{f' ({remark})' if remark else ''} [{len(self.cited)}]")


def _describe(board: Board, subject: str, reply: _Reply) -> None:
    if entry := _meant(board, subject):
        digest = views.of_document(board, entry)
        if digest.key in board.marks:
            reply.lines.append(digest.summary)
        for piece in digest.pieces:
            reply.add(piece)
    elif not subject and (digest := views.of_space(board, None, _MOST_LISTED)).topics:
        reply.lines.append(reply.words["space"].format(count=f"{digest.totals['documents']:,}"))
        heads = digest.nodes[-len(digest.topics) :]
        for head, topic in list(zip(heads, digest.topics, strict=True))[:_MOST_LISTED]:
            reply.add(head, f"{topic.total_documents:,}")


def _meant(board: Board, subject: str) -> Entry | None:
    """The document with that title or id, or the only one that there is."""
    entries = [entry for entry in board.entries.values() if not board.successor(entry.id)]
    if subject:
        name = name_of(subject)
        entries = [entry for entry in entries if fold(entry.id) == subject or (name and name_of(entry.title) == name)]
    return entries[0] if len(entries) == 1 else None


def _list(board: Board, kinds: Sequence[str], subject: str, reply: _Reply) -> None:
    slips = [slip for slip in (about(board, subject) if subject else board.statements) if slip.type in kinds]
    for kind in kinds:
        if own := [slip for slip in slips if slip.type == kind and not slip.done]:
            reply.lines.append(reply.words[kind])
            for node in board.nodes(own[:_MOST_LISTED]):
                reply.add(node, node.date)
            if len(own) > _MOST_LISTED:
                reply.lines.append(reply.words["more"].format(count=f"{len(own) - _MOST_LISTED:,}"))
    if slips and not reply.lines:
        reply.lines.append(reply.words["nothing"])
