"""The entity graph of a snapshot: its rows by entity, rather than by name."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from hbrain.domain.knowledge import RELATION_WEIGHTS, WEAK_RELATIONS
from hbrain.recall.entities.identities import Identities
from hbrain.recall.index.knowledge_rows import ENTITIES, LINKS, RELATION_TYPES
from hbrain.recall.index.layout import Layout
from hbrain.recall.index.snapshot import Snapshot
from hbrain.recall.index.table import Keys, Positions, Rows

WEIGHTS = np.array([RELATION_WEIGHTS[type] for type in RELATION_TYPES])
STRONG = np.array([type not in WEAK_RELATIONS for type in RELATION_TYPES])


class Place(NamedTuple):
    """Where a mention or a relation is stored: a passage's address, and its number in that passage's reading."""

    address: int
    number: int


class Graph(NamedTuple):
    snapshot: Snapshot
    identities: Identities

    def mentions(self, entities: Keys) -> tuple[Positions, Rows]:
        """The living mentions of some entities, and for each the position of its entity."""
        return self._find(ENTITIES, entities)

    def links(self, entities: Keys) -> tuple[Positions, Rows]:
        """Likewise their relations. Those between two names of one entity are left out."""
        which, rows = self._find(LINKS, entities)
        rows["other"] = self.identities.entities(rows["other"])
        kept = np.flatnonzero(rows["other"] != entities[which])
        return (which, rows) if len(kept) == len(rows) else (which[kept], rows.take(kept))

    def living(self, entities: Keys) -> NDArray[np.bool_]:
        """An entity lives only while a mention does."""
        which, names = self.identities.names(entities)
        return np.bincount(which, self.snapshot.count(ENTITIES, names), len(entities)) > 0

    def order(self, rows: Rows) -> Keys:
        """What breaks ties between rows."""
        return self.snapshot.order.take(rows["passage"])

    def places(self, rows: Rows) -> list[Place]:
        return list(map(Place, self.snapshot.address[rows["passage"]].tolist(), rows["number"].tolist()))

    def _find(self, layout: Layout, entities: Keys) -> tuple[Positions, Rows]:
        owners, names = self.identities.names(entities)
        which, rows = self.snapshot.find(layout, names)
        return owners[which], rows
