"""From the ids that a user gives to the passages that they mean."""

from collections.abc import Callable, Iterable, Sequence

from hbrain.domain.learning_results import FeedbackResult
from hbrain.domain.stored import ORDINAL_BITS
from hbrain.errors import InputError, NotFoundError
from hbrain.store import usage
from hbrain.store.ids import path_id, storable
from hbrain.store.space import Transaction
from hbrain.store.usage import Ref, Search

Closest = Callable[[str, Sequence[int]], int]
"""Of some passages' addresses, the one that best matches a question."""


def verdicts_of(
    tx: Transaction, search: Search, useful: Sequence[str], useless: Sequence[str], closest: Closest
) -> tuple[dict[Ref, bool], FeedbackResult]:
    good: dict[Ref, int] = {}
    bad: dict[Ref, int] = {}
    for name in useful:
        good |= _meant(tx, search, name, closest)[:1]
    for name in useless:
        bad |= _meant(tx, search, name, closest)
    if both := [ref for ref in good if ref in bad]:
        raise InputError(f"{both[0].document}#{good[both[0]]} cannot be both useful and useless")
    named = ([f"{ref.document}#{ordinal}" for ref, ordinal in own.items()] for own in (good, bad))
    result = FeedbackResult(search=search.id, question=search.question, useful=next(named), useless=next(named))
    return dict.fromkeys(good, True) | dict.fromkeys(bad, False), result


def ids_of(given: Iterable[str]) -> list[str]:
    ids = [given] if isinstance(given, str) else list(given)
    if not all(isinstance(id, str) for id in ids):
        raise InputError("Feedback takes ids, as text: those of evidence, or of documents")
    return [storable(id).replace("\0", "") for id in ids]


def ordinal_of(address: int) -> int:
    return address % (1 << ORDINAL_BITS)


def _meant(tx: Transaction, search: Search, name: str, closest: Closest) -> list[tuple[Ref, int]]:
    """Passages with their ordinals. A document stands for those that the search returned, else for its closest."""
    stem, _, number = name.rpartition("#")
    readings: list[tuple[str, int | None]] = [(name, None), (path_id(name), None)]
    if number.isdecimal() and len(number) < 10:
        readings += [(stem, int(number)), (path_id(stem), int(number))]
    held = usage.held(tx, (id for id, _ in readings))
    if name.isdecimal() and not held:  # a place in the list, unless it is some document's id
        readings += [(r.document, r.ordinal) for place, r in enumerate(search.results, 1) if str(place) == name]
        held = usage.held(tx, (id for id, _ in readings))
    for id, ordinal in (reading for reading in readings if reading[0] in held):
        if returned := [
            (r.ref, r.ordinal) for r in search.results if r.document == id and ordinal in (None, r.ordinal)
        ]:
            return returned
        keys = {address: key for key, address in usage.addresses(tx, [held[id]])[held[id]].items()}
        if own := [address for address in keys if ordinal in (None, ordinal_of(address))]:
            address = closest(search.question, own) if len(own) > 1 else own[0]
            return [(Ref(id, keys[address]), ordinal_of(address))]
    raise NotFoundError(f"No evidence or document has the id {name[:200]!r}, so no feedback was recorded")
