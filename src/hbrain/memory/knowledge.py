"""Entities, and what they are related to."""

from hbrain.domain.entity_results import EntityResult
from hbrain.domain.results import RelatedEntity
from hbrain.memory.handle import Handle


class Entities(Handle):
    def entity(self, name: str) -> EntityResult:
        """An entity's type, Feynman summary, aliases, relations and mentions."""
        from hbrain.recall.entities import Knowledge

        with self._engine.index.reading() as (tx, snapshot):
            return Knowledge(tx, snapshot).entity(name)

    def related(self, name_or_question: str, limit: int = 20) -> list[RelatedEntity]:
        """The entities that the words bring to mind, strongest first, each with the path that led to it."""
        from hbrain.recall.entities import Knowledge

        with self._engine.index.reading() as (tx, snapshot):
            return Knowledge(tx, snapshot).related(name_or_question, limit)
