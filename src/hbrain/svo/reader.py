"""Read a passage in either language, and list who did what to whom in the text's own words."""

from collections.abc import Iterable, Sequence

from hbrain.domain.propositions import Action, Concept, Logic, Proposition, nested, slots
from hbrain.language.tree import Tree
from hbrain.svo import chinese, english

_READERS = {"en": english.read, "zh": chinese.read}


def read(trees: Sequence[Tree], topic: str = "") -> list[tuple[Proposition, ...]]:
    """The root propositions of each sentence of one passage: none where nothing is understood.

    `topic` is the passage's title or heading, which a pronoun or a dropped subject may refer to.
    """
    readings = {
        language: iter(_READERS[language]([tree for tree in trees if tree.language == language], topic))
        for language in {tree.language for tree in trees}
    }
    return [next(readings[tree.language]) for tree in trees]


def triples(propositions: Iterable[Proposition]) -> list[tuple[str, str, str]]:
    """Subject, verb and object core words as written, in active order, of each verb that has all three."""
    found = (_triple(inner) for proposition in propositions for inner in nested(proposition))
    return list(dict.fromkeys(triple for triple in found if triple))


def _triple(proposition: Proposition) -> tuple[str, str, str] | None:
    source, target = slots(proposition)
    verb = proposition.written or (proposition.verb if isinstance(proposition, Action) else "")
    if isinstance(proposition, Logic) and proposition.kind == "causative" and isinstance(target, Action):
        target = target.subject  # "forced the retailer to revise it"
    if verb and isinstance(source, Concept) and isinstance(target, Concept):
        return source.written or source.core, verb, target.written or target.core
    return None
