"""A table of limits: each row's other cells say when the amounts in its limit columns apply."""

import re
from collections.abc import Iterator

from hbrain.domain.rules import Formula, Rule, Scope, Test
from hbrain.domain.stored import StoredPassage
from hbrain.language.quantities import OPPOSITE, levelled, quantities
from hbrain.language.script import language_of
from hbrain.language.sentences import plain
from hbrain.reading.rules.grammar import Grammar, grammar
from hbrain.reading.rules.logic import comparison, comparisons

_BAR = re.compile(r"(?<!\\)\|")


def table_rules(passage: StoredPassage) -> Iterator[Rule]:
    rows = list(enumerate(passage.sentences()))
    header = _cells((passage.lead or rows.pop(0)[1]).partition("\n")[0])
    words = grammar(language_of("".join(header)))
    operators = ["le" if words.ceiling.search(n) else "ge" if words.floor_column.search(n) else "" for n in header]
    for number, row in rows if any(operators) else ():
        cells = list(zip(header, _cells(row), operators, strict=False))
        conditions = tuple(test for name, cell, limit in cells if not limit for test in _selects(words, name, cell))
        for name, cell, operator in cells:
            field, measured = _with_unit(words, name, cell)
            if operator and field and len(amounts := quantities(measured)) == 1:
                limit = comparison(
                    words.core(field) or field,
                    amounts[0].bound if amounts[0].bound in OPPOSITE else operator,
                    amounts[0],
                )
                condition = Formula(all=conditions) if conditions else None
                yield Rule(
                    "limit", "must", limit, Scope(action=field), condition, sentence=number, lead=" | ".join(header)
                )


def _cells(row: str) -> list[str]:
    return [plain(cell) for cell in _BAR.split(row.strip().strip("|"))]


def _with_unit(words: Grammar, name: str, cell: str) -> tuple[str, str]:
    """The column's name without the unit in its brackets, and the cell with it."""
    if not (unit := words.unit_in_header.search(levelled(name))):
        return name, cell
    return name[: unit.start()].strip(), f"{cell} {unit['unit']}" if cell[-1:].isdigit() else cell


def _selects(words: Grammar, name: str, cell: str) -> Iterator[Test]:
    field, measured = _with_unit(words, name, cell)
    if not field or not cell or words.idle_column.search(field):
        return
    if bounds := [amount for amount in quantities(measured) if amount.bound in OPPOSITE or amount.upto]:
        yield from (test for amount in bounds for test in comparisons(field, amount, amount.bound))
    else:
        yield Formula(field, "eq", cell)
