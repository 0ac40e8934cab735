"""The entity graph of a snapshot: its rows by entity, rather than by name."""

from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import NDArray

from hbrain.domain.knowledge import RELATION_WEIGHTS, WEAK_RELATIONS
from hbrain.recall.entities.decided import Decided, decided
from hbrain.recall.entities.identities import Identities
from hbrain.recall.entities.namesakes import Namesakes
from hbrain.recall.index.knowledge_rows import ALIASES, ENTITIES, EVERY_ALIAS, LINKS, RELATION_TYPES
from hbrain.recall.index.layout import Layout
from hbrain.recall.index.snapshot import Snapshot
from hbrain.recall.index.table import Keys, Positions, Rows
from hbrain.store import decisions
from hbrain.store.space import Transaction

WEIGHTS = np.array([RELATION_WEIGHTS[type] for type in RELATION_TYPES])
STRONG = np.array([type not in WEAK_RELATIONS for type in RELATION_TYPES])


class Place(NamedTuple):
    """Where a mention or a relation is stored: a passage's address, and its number in that passage's reading."""

    address: int
    number: int


class Graph(NamedTuple):
    snapshot: Snapshot
    identities: Identities
    namesakes: Namesakes

    @classmethod
    def of(cls, tx: Transaction, snapshot: Snapshot) -> "Graph":
        """With the aliases that the text gives, and the merges and splits that people have made."""
        version, known = decisions.version(tx), _known.get(snapshot)
        if known is None or known.version != version:
            now = decided(tx)
            if known is None or known.decided != now:
                namesakes = Namesakes(now.partings)
                known = _Known(version, now, Identities(_aliases(snapshot, namesakes), now.merges), namesakes)
            known = _known[snapshot] = known._replace(version=version)
        return cls(snapshot, known.identities, known.namesakes)

    def mentions(self, entities: Keys) -> tuple[Positions, Rows]:
        """The living mentions of some entities, and for each the position of its entity."""
        return self._find(ENTITIES, entities)

    def links(self, entities: Keys) -> tuple[Positions, Rows]:
        """Likewise their relations. Those between two names of one entity are left out."""
        which, rows = self._find(LINKS, entities)
        rows["other"] = self.identities.entities(self.namesakes.renamed(rows["other"], self.order(rows)))
        kept = np.flatnonzero(rows["other"] != entities[which])
        return (which, rows) if len(kept) == len(rows) else (which[kept], rows.take(kept))

    def living(self, entities: Keys) -> NDArray[np.bool_]:
        """An entity lives only while a mention does."""
        if self.namesakes:
            return np.bincount(self.mentions(entities)[0], minlength=len(entities)) > 0
        which, names = self.identities.names(entities)
        return np.bincount(which, self.snapshot.count(ENTITIES, names), len(entities)) > 0

    def everything(self) -> Keys:
        """Every living entity."""
        names = np.concatenate(
            [np.empty(0, np.uint64), *(s.tables[ENTITIES.name].keys for s, _ in self.snapshot.parts)]
        )
        entities = np.unique(self.identities.entities(np.concatenate((names, self.namesakes.of(names)[1]))))
        return entities[self.living(entities)]

    def bearers(self, name: int) -> Keys:
        """The living entities that go by a name: its own first, then the namesakes that were split from it."""
        entities = self.identities.entities(np.array([name], np.uint64))
        if self.namesakes:
            others = self.identities.entities(self.namesakes.of(self.identities.names(entities)[1])[1])
            entities = np.concatenate((entities, np.setdiff1d(others, entities)))
        return entities[self.living(entities)]

    def meant(self, name: str, document: str) -> int:
        """The entity that a name stands for in a document."""
        return int(self.identities.entities(np.array([self.namesakes.meant(name, document)[0]], np.uint64))[0])

    def order(self, rows: Rows) -> Keys:
        """What breaks ties between rows."""
        return self.snapshot.order.take(rows["passage"])

    def places(self, rows: Rows) -> list[Place]:
        return list(map(Place, self.snapshot.address[rows["passage"]].tolist(), rows["number"].tolist()))

    def _find(self, layout: Layout, entities: Keys) -> tuple[Positions, Rows]:
        owners, names = self.identities.names(entities)
        filed = self.namesakes.filed_under(names) if self.namesakes else names
        which, rows = self.snapshot.find(layout, filed)
        if self.namesakes:
            own = np.flatnonzero(self.namesakes.renamed(filed[which], self.order(rows)) == names[which])
            which, rows = which[own], rows.take(own)
        return owners[which], rows


class _Known(NamedTuple):
    version: tuple[int, int]
    decided: Decided
    identities: Identities
    namesakes: Namesakes


_known: WeakKeyDictionary[Snapshot, _Known] = WeakKeyDictionary()


def _aliases(snapshot: Snapshot, namesakes: Namesakes) -> Rows:
    rows = snapshot.find(ALIASES, np.array([EVERY_ALIAS], np.uint64))[1]
    rows["name"] = namesakes.renamed(rows["name"], snapshot.order[rows["passage"]])
    return rows
