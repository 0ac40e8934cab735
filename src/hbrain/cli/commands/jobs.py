"""jobs, retry and cancel."""

from collections.abc import Iterator

from rich.console import RenderableType

from hbrain.cli import FAILED
from hbrain.cli.options import DEFAULTS, Options
from hbrain.cli.progress import following
from hbrain.cli.render import count, item, short, styled, table
from hbrain.domain.library_results import CancelResult, JobStatus
from hbrain.domain.results import AddResult

_TO_DO = {"pending": "to be stored", "searchable": "to be understood", "scrub": "to erase the bytes of deleted text"}


def jobs(*, options: Options = DEFAULTS) -> None:
    with options.open() as memory:
        options.show(memory.jobs(), _jobs)


def retry(*documents: str, options: Options = DEFAULTS) -> int:
    """
    Args:
        documents: Their ids, or the paths that they came from. With none, every job is run.
    """
    with options.open() as memory, following(memory):
        result = memory.retry(*documents)
    options.show(result, _retried)
    return FAILED if result.failed else 0


def cancel(*documents: str, options: Options = DEFAULTS) -> None:
    """
    Args:
        documents: Their ids, or the paths that they came from.
    """
    with options.open() as memory:
        options.show(memory.cancel(*documents), _cancelled)


def _jobs(unfinished: list[JobStatus]) -> Iterator[RenderableType]:
    if not unfinished:
        yield "There is no unfinished work."
        return
    yield table(("Document", "State", ""), [(short(job.id), _state(job), _detail(job)) for job in unfinished])
    yield "\n`hbrain retry` runs these now, and `hbrain cancel DOCUMENT` drops one."


def _state(job: JobStatus) -> RenderableType:
    return styled((job.state, "red" if job.state == "failed" else "yellow"))


def _detail(job: JobStatus) -> str:
    return job.reason or f"{'claimed' if job.running else 'waiting'} {_TO_DO.get(job.state, '')}"


def _retried(result: AddResult) -> Iterator[RenderableType]:
    yield f"Finished {count(len(result.added), 'document')}."
    for label, troubles in (("warning", result.warnings), ("failed", result.failed)):
        yield from (item(label, f"{short(trouble.source)}: {trouble.reason}") for trouble in troubles)


def _cancelled(result: CancelResult) -> Iterator[RenderableType]:
    yield from (item("dropped", short(id)) for id in result.dropped)
    yield from (item("stopped", f"{short(id)} stays searchable. `hbrain retry` reads it") for id in result.stopped)
