"""What `parse` and `facts` return."""

from typing import Literal

from hbrain.domain.propositions import Connector, Role
from hbrain.domain.results import Citation, Result

GateConflict = Literal["polarity", "quantifier", "modality", "voice", "connector_class", "role"]


class Parse(Result):
    canonical: str
    """The propositions in the SVO notation, one on a line. Empty if nothing was understood."""
    fingerprint: str
    """Equal for equal meaning."""
    triples: list[tuple[str, str, str]]
    """Subject, verb and object core words as written, in active order, of each action that has all three."""


class Conclusion(Citation):
    """A sentence that activation reached."""

    canonical: str
    energy: float
    """The sum over its propositions."""
    fit: float
    """From 0 to 1: how much of the question it holds, gates aside."""
    conflicts: list[GateConflict]
    """Where it differs from the question."""


class Atom(Result):
    """A node that activation reached."""

    kind: Literal["concept", "action", "logic"]
    role: Role | None
    """A concept's."""
    canonical: str
    energy: float
    path: str
    """The way by which most energy came: `Ada -(subject)-> Ada > found > Orbix -(object)-> Orbix`."""
    document: str
    """One that holds it."""


class ChainLink(Citation):
    """A logical proposition, with the sentence that states it."""

    antecedent: str
    connector: str
    kind: Connector
    consequent: str


class Chain(Result):
    """Logical propositions, each of which starts from what the one before leads to."""

    links: list[ChainLink]

    def __str__(self) -> str:
        return self.links[0].antecedent + "".join(f" -({link.kind})-> {link.consequent}" for link in self.links)


class Binding(Citation):
    """What a sentence has in the place of the question's `?`."""

    value: str
    """In the notation."""


class Facts(Result):
    question: str
    pattern: str
    """The question in the notation. Empty if it was taken as bare words."""
    whole_sentence: bool = False
    """Its concepts reached nothing, so it entered by the vector of its whole text."""
    conclusions: list[Conclusion]
    atoms: list[Atom]
    chains: list[Chain]
    bindings: list[Binding]
    suppressed: list[Conclusion]
    """Sentences that say the opposite of what the question takes as given."""

    def as_strings(self) -> tuple[str, str, str]:
        """Conclusions, atoms and chains, a line for each, as context for a prompt."""
        return (
            "\n".join(" ".join(f"{one.quote} [{one.canonical}]".split()) for one in self.conclusions),
            "\n".join(f"{atom.energy:.2f} {atom.path}" for atom in self.atoms),
            "\n".join(map(str, self.chains)),
        )
