"""The graph-database mirror."""

from pydantic import Field

from hbrain.settings.section import Section


class MirrorSettings(Section):
    enabled: bool | None = None
    """Left unset, a space's mirror is off until its first Cypher query."""
    linger: float = Field(10, ge=0, le=86_400)
    """The most seconds that closing waits for the mirror to catch up."""
