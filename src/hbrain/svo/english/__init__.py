"""English dependency trees to propositions."""

from collections.abc import Sequence

from hbrain.domain.propositions import Proposition
from hbrain.language.tree import Tree


def read(trees: Sequence[Tree], topic: str = "") -> list[tuple[Proposition, ...]]:
    return [() for _ in trees]
