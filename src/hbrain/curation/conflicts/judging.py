"""Decide whether two statements about the same thing disagree, and say why."""

from collections.abc import Sequence

from hbrain.language.quantities import Quantity
from hbrain.recall.claims import Statement
from hbrain.recall.claims.clauses import words_in
from hbrain.recall.claims.values import Value
from hbrain.recall.claims.wording import CHANGES, ONCE, words_of

_CLASHES = {
    frozenset(("must", "must_not")): "one requires what the other forbids",
    frozenset(("must", "cannot")): "one requires what the other rules out",
    frozenset(("should", "must_not")): "one recommends what the other forbids",
    frozenset(("may", "must_not")): "one allows what the other forbids",
    frozenset(("may", "cannot")): "one allows what the other rules out",
    frozenset(("must", "need_not")): "one requires what the other leaves optional",
    frozenset(("may", "denied")): "one affirms what the other denies",
    frozenset(("must", "denied")): "one requires what the other denies",
    frozenset(("", "cannot")): "one affirms what the other denies",
    frozenset(("", "denied")): "one affirms what the other denies",
}


def disagreement(a: Statement, b: Statement) -> str:
    """Why both cannot hold. Empty if they can."""
    if ("partial" in a.marks and "partial" in b.marks) or _roles_swapped(a, b):
        return ""
    flipped = {scale for scale in a.words & b.words if a.signs.get(scale, 1) != b.signs.get(scale, 1)}
    if a.negative != b.negative:
        return "" if flipped else _gates_clash(a, b)
    if a.negative or "partial" in a.marks | b.marks:
        return ""
    if flipped:
        return _opposites(a, b, flipped)
    if a.office and b.office and words_of(a.holder) != words_of(b.holder):
        return _holders_differ(a, b)
    return _amounts_differ(a, b) or _dates_differ(a, b)


def _gate(statement: Statement) -> str:
    return "denied" if statement.denied else statement.modal


def _gates_clash(a: Statement, b: Statement) -> str:
    negative = a if a.negative else b
    if "partial" in negative.marks:
        return ""
    if (_amounts(negative) and not _same_amounts(a, b)) or _apart(a, b):
        return ""
    timeless = "never" in negative.marks or (negative.words & ONCE and not _dates(negative))
    if _fields(a).keys() != _fields(b).keys() and not timeless and not (_dates(a) and _dates(b)):
        return ""
    return _CLASHES.get(frozenset((_gate(a), _gate(b))), "")


def _opposites(a: Statement, b: Statement, flipped: set[str]) -> str:
    """Opposite words in the subjects name two things, and two pairs of opposites may well agree."""
    in_subject = all(flipped <= words_in(one.clause.subject) for one in (a, b))
    if len(flipped) > 1 or in_subject or not _same_period(a, b):
        return ""
    if {a.modal, b.modal} == {"may"} or not (flipped <= CHANGES or _same_amounts(a, b)):
        return ""
    return "they say opposite things"


def _holders_differ(a: Statement, b: Statement) -> str:
    x, y = words_of(a.holder), words_of(b.holder)
    if x <= y or y <= x or not _same_period(a, b) or not _same_amounts(a, b):
        return ""
    return f"different names where one is expected: {a.holder} and {b.holder}"


def _amounts_differ(a: Statement, b: Statement) -> str:
    pairs = _paired(_amounts(a), _amounts(b))
    if not pairs or not _same_period(a, b) or "shared" in a.marks | b.marks:
        return ""
    differing = [(x, y) for x, y in pairs if _quantity(x).differs(_quantity(y))]
    if len(differing) != 1 or any(value.attributive for value in differing[0]):  # two that differ are two cases
        return ""
    x, y = differing[0]
    if {_quantity(x).bound, _quantity(y).bound} & {"gt", "lt"} and not a.modal:  # over 100 and over 200 can both hold
        return ""
    if (x, y) != pairs[-1] and x.start < a.clause.span.start + 4:  # "2 tickets cost ..." opens with its case
        return ""
    return f"different amounts: {x.written} and {y.written}"


def _dates_differ(a: Statement, b: Statement) -> str:
    apart = _apart(a, b)
    if not apart or not _same_amounts(a, b) or "shared" in a.marks | b.marks:
        return ""
    if not (_has_one_date(a) or _has_one_date(b)):
        return ""
    x, y = ([value for value in _dates(one) if apart & dict(value.date).keys()] for one in (a, b))
    if len(x) > 1 or len(y) > 1 or x[0].attributive or y[0].attributive or _amounts(a):
        return ""
    if apart <= {"year", "weekday", "quarter"} and len(_dates(a)) > 1:  # it says when the other date holds
        return ""
    return f"different dates: {x[0].written} and {y[0].written}"


def _has_one_date(statement: Statement) -> bool:
    """A founding or a concert has. A visit or a crash can happen again."""
    if statement.words & ONCE or "scheduling" in statement.marks or _fields(statement).keys() == {"day"}:
        return True
    if statement.clause.is_present and "day" in _fields(statement):
        return True
    rest = statement.words - words_in(statement.clause.subject)
    passive = any(action.voice == "passive" for action in statement.clause.actions)
    return not rest or (passive and len(rest) == 1 and "year" in _fields(statement) and not statement.signs)


def _roles_swapped(a: Statement, b: Statement) -> bool:
    """ "A owes B" has the words of "B owes A"."""
    if not (a.clause.actions and b.clause.actions):
        return False
    x, y = a.clause.actions[0], b.clause.actions[0]
    if x.verb != y.verb or not words_of(x.verb):  # "be" has no words, and no direction
        return False
    others = [words_in(one.object).union(*(words_in(c.concept) for c in one.complements)) for one in (x, y)]
    first, second = words_in(x.subject), words_in(y.subject)
    return (
        bool(first and second) and first != second and first <= others[1] and second <= others[0] and x.verb == y.verb
    )


def _amounts(statement: Statement) -> list[Value]:
    return [value for value in statement.values if value.amount]


def _dates(statement: Statement) -> list[Value]:
    return [value for value in statement.values if value.date]


def _quantity(value: Value) -> Quantity:
    assert value.amount
    return value.amount


def _paired(first: Sequence[Value], second: Sequence[Value]) -> list[tuple[Value, Value]] | None:
    """Each amount with the next one that measures the same. None if one is left over."""
    if len(first) == len(second) == 1:
        first, second = [_counting(first[0], second[0])], [_counting(second[0], first[0])]
    rest, pairs = list(second), []
    for value in first:
        if (match := next((other for other in rest if _quantity(value).comparable(_quantity(other))), None)) is None:
            return None
        rest.remove(match)
        pairs.append((value, match))
    return None if rest else pairs


def _counting(value: Value, other: Value) -> Value:
    """A bare number counts what the other side does: "seats 260" against "seats 200 people"."""
    bare, counted = _quantity(value), _quantity(other)
    if bare.unit or counted.unit != counted.dimension:
        return value
    return value._replace(amount=bare._replace(unit=counted.unit))


def _same_amounts(a: Statement, b: Statement) -> bool:
    pairs = _paired(_amounts(a), _amounts(b))
    return pairs is not None and not any(_quantity(x).differs(_quantity(y)) for x, y in pairs)


def _fields(statement: Statement) -> dict[str, list[int]]:
    found: dict[str, list[int]] = {}
    for field, number in (field for value in statement.values for field in value.date):
        found.setdefault(field, []).append(number)
    return found


def _apart(a: Statement, b: Statement) -> set[str]:
    """The fields of their dates in which they differ."""
    x, y = _fields(a), _fields(b)
    return {field for field in x.keys() & y.keys() if x[field] != y[field]}


def _same_period(a: Statement, b: Statement) -> bool:
    """A year may be left out of a date, but a year is not one of its months."""
    x, y = _fields(a).keys(), _fields(b).keys()
    return not _apart(a, b) and (x == y or (x ^ y == {"year"} and bool(x & y)))
