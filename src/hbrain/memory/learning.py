"""Feedback, and what is learned from it and from use."""

from collections.abc import Iterable

from hbrain.domain.learning_results import Consolidation, FeedbackResult
from hbrain.memory.handle import Handle


class Learns(Handle):
    def feedback(self, search_id: str, useful: Iterable[str] = (), useless: Iterable[str] = ()) -> FeedbackResult:
        """Say what answered a search and what did not, by the ids of evidence or of documents, returned or not.

        It takes effect at the next `consolidate`.
        """
        return self._engine.learner.feedback(search_id, useful, useless)

    def consolidate(self) -> Consolidation:
        """Turn the searches and the feedback since the last run into a revision, and prune the log."""
        return self._engine.learner.consolidate()
