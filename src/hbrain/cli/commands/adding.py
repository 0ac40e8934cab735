"""add."""

import hashlib
import sys
from collections.abc import Iterator, Sized
from dataclasses import replace
from typing import TYPE_CHECKING, Annotated

from cyclopts import Parameter
from rich.console import RenderableType

from hbrain.cli import FAILED
from hbrain.cli.options import DEFAULTS, Options, has_store
from hbrain.cli.progress import following
from hbrain.cli.render import count, dim, short, styled
from hbrain.cli.terminal import echo, echo_json, warn
from hbrain.domain.library_results import AddEstimate
from hbrain.domain.results import AddResult, Failure
from hbrain.errors import InputError

if TYPE_CHECKING:
    from hbrain import Memory

STDIN = "-"
_MOST_LISTED = 12


def add(
    *paths: Annotated[str, Parameter(name="PATH")],
    name: str | None = None,
    encoding: str | None = None,
    sync: bool = False,
    watch: bool = False,
    dry_run: bool = False,
    options: Options = DEFAULTS,
) -> int:
    """
    Args:
        paths: Files and folders, or - for standard input. With none, it finishes an interrupted add.
        name: The id of standard input, whose suffix gives the format. By default Markdown, named by its content.
        encoding: The encoding of text files, where detection gets it wrong.
        sync: Also follow the moves and deletions of files in these folders.
        watch: Keep running, and follow the files as they change.
        dry_run: Add nothing, and estimate what an LLM would spend on reading.
    """
    if STDIN in paths and (sync or watch or dry_run):
        raise InputError("--sync, --watch and --dry-run work on files and folders, not on standard input")
    if name and STDIN not in paths:
        raise InputError("--name is for standard input, so give - as the path")
    if not paths and (sync or watch or dry_run):
        raise InputError("Name the files or folders to add")
    if dry_run and (sync or watch):
        raise InputError("--dry-run cannot go with --sync or --watch")
    if dry_run:
        return _estimate(paths, encoding, options)
    piped = sys.stdin.buffer.read() if STDIN in paths else None
    with options.open(create=bool(paths)) as memory:
        if not (paths or memory.status().jobs.keys() & {"pending", "searchable"}):
            raise InputError("Name the files or folders to add, or - for standard input")
        if watch:
            return _watch(memory, paths, encoding, options)
        with following(memory):
            result = memory.add(*(path for path in paths if path != STDIN), encoding=encoding, sync=sync)
            if piped is not None:
                result = _together(result, memory.add_bytes(piped, name or _named(piped), encoding=encoding))
    options.show(result, _added if paths else lambda _: ["Finished the queued work."])
    _report_trouble(result)
    return FAILED if result.failed else 0


def _estimate(paths: tuple[str, ...], encoding: str | None, options: Options) -> int:
    settings = options.settings()
    empty = replace(options, store=None).trial(llm=settings.llm.configured)  # so that a dry run makes no store
    with options.open() if has_store(settings) else empty as memory:
        estimate = memory.estimate(*paths, encoding=encoding)
    options.show(estimate, _estimated)
    _report_failures(estimate.failed)
    return FAILED if estimate.failed else 0


def _watch(memory: "Memory", paths: tuple[str, ...], encoding: str | None, options: Options) -> int:
    warn("Watching for changes. Ctrl-C stops.", "dim")
    for result in memory.watch(*paths, encoding=encoding):
        if options.json:
            echo_json(result, indent=None)
        else:
            echo(*_added(result))
        _report_trouble(result)
    return 0


def _named(data: bytes) -> str:
    """By content, so that one piped note does not replace another."""
    return f"stdin-{hashlib.sha256(data).hexdigest()[:8]}.md"


def _together(files: AddResult, piped: AddResult) -> AddResult:
    joined = {field: getattr(files, field) + items for field, items in piped if isinstance(items, list)}
    return files.model_copy(update=joined)


def _added(result: AddResult) -> Iterator[RenderableType]:
    moved = list(result.moved.values())
    changes = {"added": result.added, "updated": result.updated, "moved": moved, "removed": result.removed}
    changed = [(change, id) for change, ids in changes.items() for id in ids]
    for change, id in changed[:_MOST_LISTED]:
        yield styled((f"{change:<8}", "green"), short(id))
    if len(changed) > _MOST_LISTED:
        yield dim(f"and {len(changed) - _MOST_LISTED:,} more")
    tally: dict[str, Sized] = {**changes, "unchanged": result.unchanged, "failed": result.failed}
    summary = ", ".join(f"{len(items):,} {outcome}" for outcome, items in tally.items() if items) or "Nothing to add"
    skipped = f" Skipped {count(result.skipped, 'hidden or unsupported file')}." if result.skipped else ""
    yield styled((f"{summary}.", "bold"), skipped)


def _report_trouble(result: AddResult) -> None:
    for warning in result.warnings:
        warn(f"warning: {short(warning.source)}: {warning.reason}")
    _report_failures(result.failed)


def _report_failures(failures: list[Failure]) -> None:
    for failure in failures:
        warn(f"failed: {short(failure.source)}: {failure.reason}", "red")


def _estimated(estimate: AddEstimate) -> Iterator[RenderableType]:
    unchanged = f", and leave {estimate.unchanged:,} unchanged" if estimate.unchanged else ""
    size = f"{count(estimate.documents, 'document')} with {count(estimate.passages, 'passage')}"
    yield f"It would read {size}{unchanged}."
    if not estimate.requests:
        yield "Nothing would be sent to an LLM."
        return
    yield (
        f"The LLM would get about {count(estimate.requests, 'request')}, with {estimate.prompt_tokens:,} prompt "
        f"and {estimate.completion_tokens:,} completion tokens, not counting retries or thinking."
    )
