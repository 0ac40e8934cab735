"""Correct a node or a summary, and mark a statement as done."""

from collections.abc import Mapping

from msgspec.structs import replace

from hbrain.curation.digests import marks
from hbrain.curation.digests.board import Board
from hbrain.curation.digests.marks import Mark
from hbrain.documents.text import clean
from hbrain.domain.digest import STATEMENT_TYPES
from hbrain.errors import InputError, NotFoundError
from hbrain.recall.index.digest_rows import NODE_TYPES


def finished(board: Board, key: str, *, done: bool) -> tuple[str, Mark]:
    """The node's whole key, and its new mark."""
    slip = board.slip(key)
    if slip.type not in ("Action", "Question"):
        raise InputError(f"Only an action or a question can be done, and {slip.key} is of the type {slip.type}")
    mark = board.marks.get(slip.key, Mark(slip.entry.id, slip.type))
    return slip.key, replace(mark, done=None if done == (slip.key in board.ticked) else done)


def corrected(board: Board, key: str, fields: Mapping[str, object]) -> tuple[str, Mark]:
    """The whole key, and its new mark. The fields are `text`, `type` and `hidden`, or `undo` to take all back."""
    given = {name: value for name, value in fields.items() if value is not None and (name, value) != ("undo", False)}
    is_summary = key.startswith("summary-")
    allowed = ("text", "undo") if is_summary else ("text", "type", "hidden", "undo")
    if not given or given.keys() - allowed:
        raise InputError(f"A correction of {'a summary' if is_summary else 'a node'} takes {', '.join(allowed)}")
    for name in ("hidden", "undo"):
        if not isinstance(given.get(name, False), bool):
            raise InputError(f"{name} must be true or false")
    key, mark = _summary(board, key) if is_summary else _node(board, key)
    if given.get("undo"):
        return key, Mark(mark.document, mark.read_as, done=mark.done)
    if "text" in given:
        if not isinstance(text := given["text"], str) or not (text := " ".join(clean(text).split())):
            raise InputError("The corrected text is empty")
        mark = replace(mark, text=text)
    if "type" in given:
        alike = [kind for kind in NODE_TYPES if (kind in STATEMENT_TYPES) == (mark.read_as in STATEMENT_TYPES)]
        if (kind := str(given["type"]).capitalize()) not in alike:
            raise InputError(f"This node's type can be {', '.join(alike)}, not {str(given['type'])[:40]!r}")
        mark = replace(mark, type=kind)
    return key, replace(mark, hidden=bool(given.get("hidden", mark.hidden)))


def _node(board: Board, key: str) -> tuple[str, Mark]:
    slip = board.slip(key)
    return slip.key, board.marks.get(slip.key, Mark(slip.entry.id, slip.type))


def _summary(board: Board, key: str) -> tuple[str, Mark]:
    for id in board.entries:
        if marks.summary_key(id) == key:
            return key, Mark(id)
    raise NotFoundError(f"No summary has the key {key[:60]!r}")
