"""conflicts, dismiss, duplicates, merge, unmerge and split."""

from collections.abc import Iterator
from typing import Annotated

from cyclopts import Parameter
from rich.console import RenderableType

from hbrain.cli.options import DEFAULTS, Options
from hbrain.cli.render import cited, conflict, count, dim, item, short, styled, table
from hbrain.domain.curation_results import Dismissal, Duplicate, Identification
from hbrain.domain.results import Conflict
from hbrain.errors import InputError

_EXCERPT = 160


def conflicts(*, unconfirmed: bool = False, options: Options = DEFAULTS) -> None:
    """
    Args:
        unconfirmed: Ask no LLM, and also show the pairs that one has rejected.
    """
    with options.open() as memory:
        options.show(memory.conflicts(confirm=not unconfirmed), _conflicts)


def dismiss(key: str, /, *, undo: bool = False, options: Options = DEFAULTS) -> None:
    """
    Args:
        key: As `conflicts`, `duplicates`, `digest` or `rules` shows it.
        undo: Show it again.
    """
    with options.open() as memory:
        options.show(memory.dismiss(key, undo=undo), _dismissal)


def duplicates(*, limit: int = 20, options: Options = DEFAULTS) -> None:
    """
    Args:
        limit: How many suggestions to show.
    """
    with options.open() as memory:
        options.show(memory.duplicates(limit), _duplicates)


def merge(*names: str, listing: Annotated[bool, Parameter(name="--list")] = False, options: Options = DEFAULTS) -> None:
    """
    Args:
        names: The two entities.
        listing: List the merges and splits in force.
    """
    if len(names) != (0 if listing else 2):
        raise InputError("merge takes two names, or --list alone. Put a name that has spaces in quotes")
    with options.open() as memory:
        if listing:
            options.show(memory.merges(), _in_force)
        else:
            options.show(memory.merge(*names), _decided)


def unmerge(id: str, /, *, options: Options = DEFAULTS) -> None:
    """
    Args:
        id: Of a merge or a split, as `merge --list` shows it.
    """
    with options.open() as memory:
        options.show(memory.unmerge(id), lambda undone: [f"Undid the {undone.kind} of {_names(undone)}."])


def split(name: str, /, *documents: str, label: str = "", options: Options = DEFAULTS) -> None:
    """
    Args:
        name: The name that stands for more than one.
        documents: The ids or paths of those that mean the namesake. With none, they are grouped by what else they name.
        label: What tells the namesake apart, as in "Jo Park (surgeon)". By default a number.
    """
    with options.open() as memory:
        options.show(memory.split(name, documents, label), _decided)


def _conflicts(found: list[Conflict]) -> Iterator[RenderableType]:
    if not found:
        yield "No statements were found to disagree."
        return
    for one in found:
        yield from (conflict(one), "")
    judges = sorted({one.confirmed_by for one in found} - {""})
    confirmed = f", {sum(bool(one.confirmed_by) for one in found):,} confirmed by {', '.join(judges)}" if judges else ""
    yield dim(f"{count(len(found), 'conflict')}{confirmed}. `hbrain dismiss KEY` hides a false one.")


def _dismissal(result: Dismissal) -> Iterator[RenderableType]:
    if result.dismissed:
        yield f"Dismissed the {result.kind}. `hbrain dismiss {result.key} --undo` brings it back."
    else:
        yield f"The {result.kind} is no longer dismissed."


def _duplicates(found: list[Duplicate]) -> Iterator[RenderableType]:
    if not found:
        yield "No entities look like duplicates."
        return
    for one in found:
        names = styled((one.a, "bold"), " = ", (one.b, "bold"), (f" · {one.type} · {one.key}", "dim"))
        sources = (cited(source, limit=_EXCERPT) for source in (one.a_source, one.b_source))
        yield from (item(f"{one.score:.2f}", names, styled(("; ".join(one.reasons), "yellow")), *sources), "")
    yield dim("`hbrain merge A B` joins two, and `hbrain dismiss KEY` hides a suggestion.")


def _decided(result: Identification) -> Iterator[RenderableType]:
    yield f"{'Merged' if result.kind == 'merge' else 'Split off'} {_names(result)}."
    yield from (item("-", short(id)) for id in result.documents)
    yield dim(f"`hbrain unmerge {result.id}` undoes it.")


def _in_force(found: list[Identification]) -> Iterator[RenderableType]:
    if not found:
        yield "Nothing has been merged or split."
        return
    rows = [(one.id, one.kind, _names(one), ", ".join(map(short, one.documents))) for one in found]
    yield table(("Id", "Kind", "Names", "Documents"), rows)


def _names(result: Identification) -> str:
    lacking = (2 if result.kind == "merge" else 1) - len(result.names)
    return " and ".join([*result.names, *["a name that no document holds now"] * lacking])
