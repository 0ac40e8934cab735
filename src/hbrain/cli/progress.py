"""Show how far the queued work has come."""

from contextlib import AbstractContextManager
from typing import TYPE_CHECKING

from hbrain.providers.progress import showing

if TYPE_CHECKING:
    from hbrain import Memory


def following(memory: "Memory") -> AbstractContextManager[None]:
    """A bar that follows the jobs table. A document takes two steps: to searchable, and on to understood."""
    total = 0

    def poll() -> tuple[str, float | None]:
        nonlocal total
        jobs = memory.status().jobs
        pending, searchable = jobs.get("pending", 0), jobs.get("searchable", 0)
        if not (total := max(total, pending + searchable)):
            return "Working", None
        stored, understood = total - pending, total - pending - searchable
        return f"{stored:,} of {total:,} searchable, {understood:,} understood", (stored + understood) / (2 * total)

    return showing(poll)
