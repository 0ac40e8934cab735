"""Digests, the user's own notes, and versions."""

import datetime
import hashlib
import os
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from hbrain.domain.digest import NOTE_PREFIX, STATEMENT_TYPES
from hbrain.domain.digest_results import Digest, DigestNode, History, Note, Succession
from hbrain.errors import InputError
from hbrain.memory.handle import Handle, PathLike

if TYPE_CHECKING:
    from hbrain.curation.digests.board import Board
    from hbrain.curation.digests.marks import Mark

Day = datetime.date | str | None


class Digests(Handle):
    def digest(
        self, document: PathLike | None = None, *, as_of: Day = None, topic: str | None = None, limit: int = 20
    ) -> Digest:
        """A document's summary, insights, actions and questions. With no document, the whole space's, by topic.

        For the space, `limit` is the most of each that is listed, and `topic` keeps only what bears on some words.
        """
        from hbrain.curation.digests import views

        if limit < 1:
            raise InputError(f"limit must be at least 1, not {limit}")
        if document is not None and topic:
            raise InputError("Name a document or a topic, not both")
        with self._board(as_of) as board:
            if document is None:
                return views.of_space(board, topic, limit)
            return views.of_document(board, board.entry(os.fspath(document)))

    def note(self, text: str, about: PathLike | None = None, *, date: Day = None) -> Note:
        """Record a thought of your own, on its own or `about` a document or a node. It is dated today by default.

        It becomes a document, so it is searched, cited and forgotten like any other.
        """
        from hbrain.curation.digests import marks

        if not isinstance(text, str) or not text.strip():
            raise InputError("A note needs some text")
        subject = "" if about is None else self._document_of(os.fspath(about))
        day = str(date or datetime.date.today())
        id = NOTE_PREFIX + hashlib.sha256(f"{day}\n{subject}\n{text}".encode(errors="replace")).hexdigest()[:12]
        added = self._engine.librarian.add(lambda new: new.texts([{"id": id, "text": text, "date": day}]), wait=True)
        for failure in added.failed:
            raise InputError(f"The note was not kept: {failure.reason}")
        if subject:
            with self._space.writing() as tx:
                marks.attach(tx, id, subject)
        with self._board() as board:
            nodes = board.nodes(s for s in board.slips.values() if s.entry.id == id and s.type in STATEMENT_TYPES)
        return Note(id=id, about=subject, nodes=sorted(nodes, key=lambda node: node.start))

    def done(self, key: str, *, undo: bool = False) -> DigestNode:
        """Mark an action as finished or a question as settled. With `undo`, open it again."""
        from hbrain.curation.digests import edits

        with self._board() as board:
            key, mark = edits.finished(board, key, done=not undo)
            node = board.nodes([board.slips[key]])[0]
        self._put_mark(key, mark)
        return node.model_copy(update={"done": not undo})

    def supersede(self, old: PathLike, new: PathLike, *, undo: bool = False) -> Succession:
        """Record that one document, or one statement, takes the place of another. Nothing is deleted."""
        from hbrain.curation import versions

        with self._board() as board:
            change = versions.succession(board, os.fspath(old), os.fspath(new))
        with self._space.writing() as tx:
            versions.record(tx, change, undo=undo)
        return change

    def history(self, id: PathLike | None = None) -> History:
        """The versions of a document or a statement, and what else may be one. With no id, all the suggestions."""
        from hbrain.curation import versions

        with self._board() as board:
            return versions.history(board, None if id is None else os.fspath(id))

    def _correct_digest(self, key: str, /, **fields: object) -> Digest:
        """Change a node's `text`, `type` or `hidden`, or a summary's `text`, or `undo` that. Returns the new digest."""
        from hbrain.curation.digests import edits

        with self._board() as board:
            key, mark = edits.corrected(board, key, fields)
        self._put_mark(key, mark)
        return self.digest(mark.document)

    def _put_mark(self, key: str, mark: "Mark") -> None:
        from hbrain.curation.digests import marks

        with self._space.writing() as tx:
            marks.put(tx, key, mark)

    def _document_of(self, name: str) -> str:
        with self._board() as board:
            is_node = name.startswith("node-") and name not in board.entries
            return (board.slip(name).entry if is_node else board.entry(name)).id

    @contextmanager
    def _board(self, as_of: Day = None) -> Iterator["Board"]:
        from hbrain.curation.digests.board import Board
        from hbrain.curation.timeline import as_it_stood

        with self._engine.index.reading() as (tx, snapshot):
            yield Board(tx, as_it_stood(tx, snapshot, as_of))
