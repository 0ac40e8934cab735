"""Read a passage in either language, and list who did what to whom in the text's own words."""

from collections.abc import Iterable, Sequence

from hbrain.domain.propositions import Action, Concept, Logic, Proposition, Term, nested, slots
from hbrain.language.parser import Parser
from hbrain.language.sentences import plain, split_sentences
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


def read_text(text: str, parser: Parser, *, named: bool = True) -> list[Proposition]:
    """The root propositions of a few sentences."""
    sentences = [plain(text[start:end]) for start, end in split_sentences(text)]
    trees = parser.parse([sentence for sentence in sentences if sentence], named=named)
    return [proposition for sentence in read(trees) for proposition in sentence]


def triples(propositions: Iterable[Proposition]) -> list[tuple[str, str, str]]:
    """Subject, verb and object core words as written, in active order, of each verb that has all three.

    A list is represented by its first member, which is its head word.
    """
    found = (_triple(inner) for proposition in propositions for inner in nested(proposition))
    return list(dict.fromkeys(triple for triple in found if triple))


def _triple(proposition: Proposition) -> tuple[str, str, str] | None:
    if isinstance(proposition, Action) and proposition.distributed:
        return None
    source, target = slots(proposition)
    verb = proposition.written or (proposition.verb if isinstance(proposition, Action) else "")
    if isinstance(target, Action):
        target = _party_in(proposition, target)
    if verb and isinstance(source, Concept) and isinstance(target, Concept):
        return source.written or source.core, verb, target.written or target.core
    return None


def _party_in(outer: Proposition, inner: Action) -> Term | None:
    """The grammatical object of a verb that takes a clause: "forced the retailer to ...", "asked Ada to ..."."""
    if isinstance(outer, Logic):
        return inner.object if inner.voice == "passive" else inner.subject
    cores = [term.core for term in slots(inner) if isinstance(term, Concept)]
    return next((one.concept for one in outer.complements if not one.marker and one.concept.core in cores), None)
