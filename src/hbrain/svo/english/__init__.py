"""English dependency trees to propositions."""

from collections.abc import Sequence

from hbrain.domain.propositions import Proposition
from hbrain.language.tree import Tree
from hbrain.svo.english.referents import Discourse
from hbrain.svo.english.sentence import Sentence


def read(trees: Sequence[Tree], topic: str = "") -> list[tuple[Proposition, ...]]:
    """The propositions of each of a passage's sentences."""
    discourse = Discourse(topic)
    readings: list[tuple[Proposition, ...]] = []
    for tree in trees:
        try:
            readings.append(Sentence(tree, discourse, readings[-1] if readings else ()).read())
        except RecursionError:  # hundreds of phrases, each inside the last, are not language
            readings.append(())
    return readings
