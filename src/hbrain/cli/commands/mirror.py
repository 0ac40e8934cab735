"""cypher, and the mirror's lines in `status`."""

import json
from collections.abc import Iterator
from typing import Annotated

from cyclopts import Parameter
from rich.console import RenderableType

from hbrain.cli.options import DEFAULTS, Options
from hbrain.cli.render import Cell, count, dim, fields, styled, table
from hbrain.domain.mirror_results import CypherResult, MirrorStatus
from hbrain.errors import InputError


def cypher(
    query: str | None = None,
    /,
    *,
    param: Annotated[tuple[str, ...], Parameter(consume_multiple=False)] = (),
    rebuild: bool = False,
    options: Options = DEFAULTS,
) -> None:
    """
    Args:
        query: One read-only query, such as "MATCH (e:Entity) RETURN e.name LIMIT 10".
        param: NAME=TEXT, for $NAME in the query. It may be repeated.
        rebuild: First drop the mirror and build it again. No query is then needed.
    """
    if query is None and not rebuild:
        raise InputError('Give a query, such as "MATCH (e:Entity) RETURN e.name LIMIT 10", or --rebuild')
    parameters = dict(map(_parameter, param))
    with options.open() as memory:
        if rebuild:
            memory.rebuild_mirror()
        if query is None:
            options.show(memory.status().mirror, lambda status: [fields(mirror_fields(status))])
        else:
            options.show(memory.cypher(query, parameters), _rows)


def mirror_fields(status: MirrorStatus | None) -> dict[str, Cell]:
    """Nothing while the mirror is off."""
    if status is None:
        return {}
    if status.state == "current":
        return {"Mirror": "current"}
    lag = f"{count(status.lag, 'document')} behind" if status.lag else "behind"
    failure = f"{status.error} ({count(status.failures, 'attempt')})" if status.failures else ""
    return {"Mirror": styled((lag, "yellow")), "Mirror error": styled((failure, "red")) if failure else None}


def _parameter(given: str) -> tuple[str, str]:
    name, equals, text = given.partition("=")
    if not name or not equals:
        raise InputError(f"--param takes NAME=TEXT, not {given!r}")
    return name, text


def _rows(result: CypherResult) -> Iterator[RenderableType]:
    if result.rows:
        yield table(result.columns, ([_cell(value) for value in row] for row in result.rows))
    yield dim(count(len(result.rows), "row"))


def _cell(value: object) -> str:
    return "" if value is None else value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
