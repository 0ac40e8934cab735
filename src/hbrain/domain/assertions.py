"""What a sentence puts forward in its own voice, as against what it reports, supposes, intends or asks."""

from collections.abc import Iterable, Iterator
from typing import Literal, NamedTuple

from hbrain.domain.propositions import ASKED, Action, Concept, Logic, Proposition, Term, nested, slots

Standing = Literal["asserted", "conditional", "supposed", "reported", "intended", "possible", "asked"]
"""`supposed` is the "if" of a condition and `conditional` is its "then"."""


class Claim(NamedTuple):
    proposition: Proposition
    standing: Standing
    conditions: tuple[Logic, ...] = ()
    """The conditions whose consequent holds it, outermost first."""


def claims(propositions: Iterable[Proposition]) -> Iterator[Claim]:
    """Each proposition of a sentence and all that it holds, with how far the text stands behind it."""
    for root in propositions:
        yield from _walk(root, "asked" if any(map(_asks, nested(root))) else "asserted", ())


def asserted(propositions: Iterable[Proposition]) -> Iterator[Proposition]:
    """Those that the text stands behind without condition. Denials and duties are among them."""
    return (claim.proposition for claim in claims(propositions) if claim.standing == "asserted")


def is_plain(proposition: Proposition) -> bool:
    """Whether it says that something is so, with no negation and no modal."""
    denied = isinstance(proposition, Action) and proposition.quantifier == "none"
    return proposition.polarity == 1 and proposition.modality is None and not denied


def _walk(term: Term | None, standing: Standing, conditions: tuple[Logic, ...]) -> Iterator[Claim]:
    if term is None or isinstance(term, Concept):
        return
    if term.modality == "might" and standing in ("asserted", "conditional"):
        standing = "possible"
    yield Claim(term, standing, conditions)
    first, second = slots(term)
    inner = _inner_standings(term)
    if standing not in ("asserted", "conditional"):
        inner = standing, standing
    first_standing, second_standing = (standing if its == "asserted" else its for its in inner)
    yield from _walk(first, first_standing, conditions)
    if isinstance(term, Logic) and term.kind == "condition":
        conditions = (*conditions, term)
    yield from _walk(second, second_standing, conditions)


def _inner_standings(proposition: Proposition) -> tuple[Standing, Standing]:
    """What an asserted proposition makes of the propositions in its two slots."""
    if isinstance(proposition, Action):
        return "reported", "reported"
    match proposition.kind:
        case "condition":
            return "supposed", "conditional"
        case "speech" | "cognition":
            return "reported", "reported"
        case "purpose" | "causative":  # to be urged or enabled to act is not yet to act
            return "asserted", "intended"
        case _:
            return ("asserted", "asserted") if is_plain(proposition) else ("possible", "possible")


def _asks(proposition: Proposition) -> bool:
    parties = list(slots(proposition))
    if isinstance(proposition, Action):
        parties += [Concept(proposition.verb), *(complement.concept for complement in proposition.complements)]
    return proposition.polarity is None or any(_is_unknown(party) for party in parties if isinstance(party, Concept))


def _is_unknown(concept: Concept) -> bool:
    return concept.core == ASKED or any(map(_is_unknown, concept.modifiers))
