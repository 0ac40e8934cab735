"""list, show, forget, status and reindex."""

from collections.abc import Iterator

from rich.console import RenderableType

from hbrain.cli import FAILED
from hbrain.cli.commands.mirror import mirror_fields
from hbrain.cli.options import DEFAULTS, Options
from hbrain.cli.progress import following
from hbrain.cli.render import count, fields, item, short, styled, table
from hbrain.cli.terminal import echo_json, write
from hbrain.domain.results import Document, ForgetResult, ReindexResult, Status

_STATUS_STYLES = {"understood": "green", "failed": "red"}


def list_(*, options: Options = DEFAULTS) -> None:
    with options.open() as memory:
        options.show(memory.documents(), _documents)


def show(document: str, /, *, options: Options = DEFAULTS) -> None:
    """
    Args:
        document: Its id, or the path that it came from.
    """
    with options.open() as memory:
        text = memory.text(document)
    if options.json:
        echo_json(text)
    else:
        write(text if text.endswith("\n") else f"{text}\n")


def forget(*documents: str, options: Options = DEFAULTS) -> None:
    """
    Args:
        documents: Their ids, the paths that they came from, or a folder's path that ends in a slash.
    """
    with options.open() as memory:
        options.show(memory.forget(*documents), _forgotten)


def status(*, options: Options = DEFAULTS) -> None:
    with options.open() as memory:
        options.show(memory.status(), _status)


def reindex(*, options: Options = DEFAULTS) -> int:
    with options.open() as memory, following(memory):
        result = memory.reindex()
    options.show(result, _reindexed)
    return FAILED if result.failed else 0


def _documents(documents: list[Document]) -> Iterator[RenderableType]:
    if not documents:
        yield "There are no documents yet. Add some with `hbrain add PATH`."
        return
    yield table(
        ("Document", "Title", "Date", "Passages", "Status"),
        [(short(d.id), d.title, d.date, d.passages, _state(d)) for d in documents],
    )


def _state(document: Document) -> RenderableType:
    style = _STATUS_STYLES.get(document.status, "yellow")
    return styled((document.status, style), f": {document.reason}" if document.reason else "")


def _forgotten(result: ForgetResult) -> Iterator[RenderableType]:
    yield f"Erased {count(len(result.documents), 'document')} with {count(result.passages, 'passage')}."
    yield from (item("-", short(id)) for id in result.documents)


def _status(status: Status) -> Iterator[RenderableType]:
    spent = [f"{number:,} {name.replace('_', ' ')}" for name, number in status.tokens.items() if number]
    yield fields(
        {
            "Store": status.store,
            "Space": status.space,
            "Documents": status.documents,
            "Passages": status.passages,
            "Jobs": ", ".join(f"{number:,} {state}" for state, number in status.jobs.items()) or "none",
            **{role.capitalize(): model for role, model in status.models.items()},
            "LLM use": ", ".join(spent),
            **mirror_fields(status.mirror),
        }
    )
    if status.outdated:
        yield f"\nAnother reader read {count(status.outdated, 'document')}. `hbrain reindex` reads them again."


def _reindexed(result: ReindexResult) -> Iterator[RenderableType]:
    yield f"Embedded {count(result.embedded, 'document')} again, and reread {result.reread:,}."
    yield from (item("failed", f"{short(failure.source)}: {failure.reason}") for failure in result.failed)
