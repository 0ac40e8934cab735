"""Keep a space level with some folders for as long as a caller listens."""

import os
import threading
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from hbrain.domain.results import AddResult
from hbrain.errors import InputError

_TICK_MILLISECONDS = 500
_TICKS_BETWEEN_SCANS = 60
"""A drive that is mounted again, or a share that another machine changes, sends no event."""


def watch(
    paths: Sequence[Path], sync: Callable[[], AddResult], store: Path, stop: threading.Event | None
) -> Iterator[AddResult]:
    """The result of a first sync, and then of each one that has news."""
    if not paths:
        raise InputError("Name at least one folder to watch")
    for path in paths:
        if not os.path.exists(path):  # noqa: PTH110 (Path.exists raises on a name that is too long)
            raise InputError(f"Cannot watch {path}: there is no such folder or file")
    yield (last := sync())
    for _ in _occasions(paths, store, stop):
        result = sync()
        known = [*last.failed, *last.warnings]
        problems = [problem for problem in (*result.failed, *result.warnings) if problem not in known]
        if result.added or result.updated or result.moved or result.removed or problems:
            yield result
        last = result


def _occasions(paths: Sequence[Path], store: Path, stop: threading.Event | None) -> Iterator[None]:
    """Each time that something may have changed. The first covers the gap between the first sync and the watch."""
    import watchfiles

    try:
        events = watchfiles.watch(
            *paths,
            watch_filter=lambda _, path: not Path(path).is_relative_to(store),
            step=200,  # both halves of a move, and an editor's save by renaming, then come as one change
            rust_timeout=_TICK_MILLISECONDS,
            yield_on_timeout=True,
            stop_event=stop,
            ignore_permission_denied=True,
            force_polling=True if any(path.is_file() for path in paths) else None,  # saving replaces a file
        )
        for tick, changes in enumerate(events):
            if changes or tick % _TICKS_BETWEEN_SCANS == 0:
                yield
    except OSError as error:
        raise InputError(f"Cannot watch {', '.join(map(str, paths))}: {error}") from error
