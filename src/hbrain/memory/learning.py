"""Feedback, and what is learned from it and from use."""

from collections.abc import Iterable

from hbrain.domain.learning_results import Consolidation, FeedbackResult, Learned, RevisionDetail
from hbrain.memory.handle import Handle
from hbrain.store import jobs, learned, usage


class Learns(Handle):
    def feedback(self, search_id: str, useful: Iterable[str] = (), useless: Iterable[str] = ()) -> FeedbackResult:
        """Say what answered a search and what did not, by the ids of evidence or of documents, returned or not.

        A number such as "2" is a place in the results, unless a document has it as its id. It takes effect at
        the next `consolidate`.
        """
        return self._engine.learner.feedback(search_id, useful, useless)

    def consolidate(self) -> Consolidation:
        """Turn the searches and the feedback since the last run into a revision, and prune the log."""
        return self._engine.learner.consolidate()

    def learned(self) -> Learned:
        """The size of the log, what is in force, and every revision."""
        from hbrain.learning import inspection

        self._engine.learner.journal.flush()
        with self._space.reading() as tx:
            return inspection.overview(tx)

    def revision(self, number: int) -> RevisionDetail:
        """What one run of `consolidate` or `tune` learned."""
        from hbrain.learning import inspection

        with self._space.reading() as tx:
            return inspection.detail(tx, number, self.settings)

    def rollback(self, number: int, *, undo: bool = False) -> Learned:
        """Take one revision out of force, or with `undo` put it back. The others stay as they are."""
        from hbrain.learning import inspection

        with self._space.writing() as tx:
            learned.set_undone(tx, inspection.numbered(tx, number), undone=not undo)
        return self.learned()

    def clear_log(self, *, learning: bool = False) -> Learned:
        """Erase the hits, and the searches that got no feedback. With `learning`, all feedback and revisions too."""
        self._engine.learner.journal.flush()
        with self._space.writing() as tx:
            usage.drop_unjudged(tx)
            usage.drop_hits(tx)
            if learning:
                learned.clear(tx)
            jobs.queue_scrub(tx)
        self._engine.librarian.scrub(wait=True)
        return self.learned()
