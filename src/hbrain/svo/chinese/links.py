"""Join a sentence's clauses by their conjunctions. The antecedent is the cause or condition, whatever the order."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice, product

from msgspec.structs import replace

from hbrain.domain.propositions import Concept, Connector, Logic, Term
from hbrain.svo.chinese.clauses import MOST_PROPOSITIONS
from hbrain.svo.chinese.vocabulary import CANONICAL, CONNECTORS, Link

# What each opening conjunction links by, and the closing ones that may answer it.
_PAIRS: dict[str, tuple[str, Connector, tuple[str, ...]]] = {
    "cause": ("because", "cause", ("so",)),
    "condition": ("if", "condition", ("then",)),
    "only_if": ("only_if", "condition", ("then",)),
    "unless": ("if", "condition", ("otherwise",)),
    "concession": ("although", "concession", ("but",)),
    "aim": ("in_order_to", "purpose", ()),
}
OPENING = frozenset(_PAIRS)


@dataclass(slots=True)
class Unit:
    """What one clause says, and how it is tied to its neighbours."""

    terms: list[Term]
    link: Link = ""
    connector: str = ""
    continues: bool = False
    """Whether it is plainly a further part of the clause before it: 并且…, or a verb in series."""
    absorbs: bool = False
    """Whether its terms already hold the clause before it, as in …，导致…"""


def linked(units: Sequence[Unit]) -> list[Term]:
    done: list[Term] = []
    latest: list[Term] = []
    place = 0
    while place < len(units):
        unit = units[place]
        if unit.link in OPENING:
            place, found, uses_latest = _opened(units, place, latest)
        elif unit.link in ("", "or", "explained") or not latest:
            place, found, uses_latest = place + 1, unit.terms, unit.absorbs
            if unit.continues and not uses_latest:
                found, uses_latest = latest + found, True
        else:
            end = _end_of_consequent(units, place + 1 if unit.terms else place + 2)
            found = _closed(unit, latest, linked([Unit(unit.terms), *units[place + 1 : end]]))
            place, uses_latest = end, bool(found)
        if found:
            done, latest = done if uses_latest else done + latest, found
    return done + latest


def _opened(units: Sequence[Unit], start: int, latest: list[Term]) -> tuple[int, list[Term], bool]:
    """Read the pair that opens at `start`: where it ends, its terms, and whether they hold the clause before."""
    opener = units[start]
    main = _start_of_main(units, start)
    parts = [Unit(opener.terms), *(_bare(unit, opener.link) for unit in units[start + 1 : main])]
    if main >= len(units):
        return main, _paired(opener.link, parts, latest) or linked(parts), bool(latest)
    end = _end_of_consequent(units, main + 1 + (units[main].link in OPENING or not units[main].terms))
    closer = units[main]
    is_answer = closer.link in _PAIRS[opener.link][2]
    consequents = linked([Unit(closer.terms) if is_answer else closer, *units[main + 1 : end]])
    if closer.absorbs:  # 由于大雪，导致航班取消
        return end, consequents, False
    return end, _paired(opener.link, parts, consequents) or linked(parts) + consequents, False


def _bare(unit: Unit, link: str) -> Unit:
    return Unit(unit.terms) if unit.link == link else unit


def _start_of_main(units: Sequence[Unit], start: int) -> int:
    link = units[start].link
    for place in range(start + 1, len(units)):
        if units[place].link in _PAIRS[link][2]:
            return place
        if units[place].link == link and not units[place].continues:
            break
    place = start + 1
    while place < len(units) and (units[place].continues or units[place].link in ("or", link)):
        place += 1
    # 如果下雨，也取消: a last clause that looks like a continuation is the main one.
    return place - 1 if place == len(units) > start + 1 and not start and units[-1].link != link else place


def _end_of_consequent(units: Sequence[Unit], place: int) -> int:
    while place < len(units) and units[place].link in ("", "or", "so_that", "lest"):
        place += 1
    return min(place, len(units))


def _paired(link: str, parts: list[Unit], consequents: list[Term]) -> list[Term]:
    name, kind, _ = _PAIRS[link]
    antecedents = linked(parts)
    if link == "aim":
        return _joined(consequents, CANONICAL[name], kind, antecedents)
    if link == "unless":
        return _joined([denied(term) for term in antecedents], CANONICAL[name], kind, consequents)
    if kind == "condition" and len(parts) > 1 and not any(part.link for part in parts):
        for part in reversed(parts):  # conditions that must all hold nest: A > 则 > (B > 则 > C)
            consequents = _joined(part.terms, CANONICAL[name], kind, consequents) or consequents
        return consequents
    return _joined(antecedents, CANONICAL[name], kind, consequents)


def _closed(unit: Unit, before: list[Term], after: list[Term]) -> list[Term]:
    """Two clauses of which only the second has a conjunction."""
    match unit.link:
        case "so":
            connector = unit.connector if unit.connector in CONNECTORS else CANONICAL["because"]
            return _joined(before, connector, CONNECTORS[connector], after)
        case "is_because":
            return _joined(after, CANONICAL["because"], "cause", before)
        case "but":
            return _joined(before, CANONICAL["although"], "concession", after)
        case "so_that" | "lest":
            aims = [denied(term) for term in after] if unit.link == "lest" else after
            return _joined(before, CANONICAL["in_order_to"], "purpose", aims)
        case "otherwise":
            duties = [term for term in before if not isinstance(term, Concept) and term.modality]
            return duties + _joined([denied(term) for term in before], CANONICAL["if"], "condition", after)
    return _joined(before, CANONICAL["if"], "condition", after)


def denied(term: Term) -> Term:
    """The case in which it does not hold, or in which the duty is broken."""
    if isinstance(term, Concept):
        return replace(term, modifiers=(Concept(CANONICAL["without"]), *term.modifiers))
    is_negative = term.polarity == -1 or term.modality == "must_not"
    return replace(term, polarity=1 if is_negative else -1, modality=None)


def _joined(sources: list[Term], connector: str, kind: Connector, targets: list[Term]) -> list[Term]:
    pairs = islice(product(sources, targets), MOST_PROPOSITIONS)
    return [Logic(source, connector, kind, target) for source, target in pairs]
