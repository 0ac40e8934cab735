"""What a `Memory` reports about its jobs, a dry run, an export and a restore."""

from typing import Literal

from hbrain.domain.llm_results import Estimate
from hbrain.domain.results import Failure, Result

ExportFormat = Literal["archive", "graphml", "csv", "markdown"]


class AddEstimate(Estimate):
    """What an `add` would read. Without an LLM there are no requests and no tokens."""

    unchanged: int = 0
    skipped: int = 0
    failed: list[Failure]


class JobStatus(Result):
    """Unfinished work."""

    id: str
    """The id of its document, which `retry` and `cancel` take. A scrub has none."""
    state: Literal["pending", "searchable", "scrub", "failed"]
    """A pending document is still to be stored, and a searchable one to be understood."""
    reason: str = ""
    running: bool = False
    """Whether a worker has claimed it, and has not yet been found dead."""


class CancelResult(Result):
    dropped: list[str]
    """Queued or failed work that is gone. An earlier version of such a document stays as it was."""
    stopped: list[str]
    """Documents that stay searchable but unread, until a `retry`."""


class ExportResult(Result):
    path: str
    format: ExportFormat
    counts: dict[str, int]
    """What was written, by kind."""
    warnings: list[str]


class RestoreResult(Result):
    space: str
    counts: dict[str, int]
    warnings: list[str]
