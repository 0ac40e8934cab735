"""Query the graph-database mirror."""

from collections.abc import Mapping

from hbrain.domain.mirror_results import CypherResult
from hbrain.memory.handle import Handle


class Mirrored(Handle):
    def cypher(self, query: str, parameters: Mapping[str, object] | None = None) -> CypherResult:
        """Run one read-only Cypher query, after the mirror has caught up. The first call turns the mirror on.

        Cypher can read local files, so never pass on a query from a remote caller or an LLM.
        """
        return self._engine.mirror.cypher(query, parameters or {})

    def rebuild_mirror(self) -> None:
        """Drop the mirror and build it again from the store."""
        self._engine.mirror.rebuild()
