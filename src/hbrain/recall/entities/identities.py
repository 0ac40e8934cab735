"""Which names are one entity."""

from collections.abc import Sequence

import numpy as np

from hbrain.recall.index.table import Keys, Positions, Rows, Table

_MEMBER = np.dtype([("key", "u8")])


class Identities:
    """Names joined by their aliases. An entity's key is the least of its names' keys, whatever their order.

    An alias that is given for two different entities joins neither. `merges` are pairs of keys that are joined
    whatever the text says, which can also settle such an alias.
    """

    def __init__(self, aliases: Rows, merges: Sequence[tuple[int, int]] = ()) -> None:
        self._aliases = aliases
        given = np.column_stack((aliases["name"], aliases["alias"]))
        names, pairs = np.unique(np.vstack((given, np.array(merges, np.uint64).reshape(-1, 2))), return_inverse=True)
        entities = names[_joined(len(names), pairs[: len(given)], pairs[len(given) :])]
        moved = entities != names
        self._names: Keys = names[moved]
        self._entities: Keys = entities[moved]
        self._members = Table.of(self._entities, self._names.view(_MEMBER))

    def entities(self, names: Keys) -> Keys:
        """The entity of each name."""
        if not len(self._names):
            return names
        at = np.minimum(self._names.searchsorted(names), len(self._names) - 1)
        return np.where(self._names[at] == names, self._entities[at], names)

    def names(self, entities: Keys) -> tuple[Positions, Keys]:
        """All the names of some entities, and for each name the position of its entity."""
        which, members = self._members.find(entities)
        return np.concatenate((np.arange(len(entities)), which)), np.concatenate((entities, members["key"]))

    def meanings(self, alias: int) -> Keys:
        """The entities that an alias is given for."""
        return np.unique(self.entities(self._aliases["name"][self._aliases["alias"] == np.uint64(alias)]))


def _joined(size: int, given: Positions, merges: Positions) -> Positions:
    """The least name in each name's group. One join can show that another alias is not ambiguous after all."""
    groups = _united(np.arange(size), merges)
    name, alias = given.T
    while True:
        least, greatest = np.full(size, size), np.full(size, -1)
        np.minimum.at(least, alias, groups[name])
        np.maximum.at(greatest, alias, groups[name])
        joining = (least == greatest)[alias] & (groups[name] != groups[alias])
        if not joining.any():
            return groups
        groups = _united(groups, given[joining])


def _united(groups: Positions, pairs: Positions) -> Positions:
    """Union-find on arrays: hang each pair's greater root under the lesser, then point every name at its root."""
    while (roots := groups[pairs]).size and (roots[:, 0] != roots[:, 1]).any():
        np.minimum.at(groups, roots.max(axis=1), roots.min(axis=1))
        while ((above := groups[groups]) != groups).any():
            groups = above
    return groups
