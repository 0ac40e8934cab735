"""How a store fails."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from hbrain.errors import StoreError

PATIENCE_SECONDS = 120
"""How long a writer waits for its turn."""


class UnavailableError(StoreError):
    """A server of the store is down or refuses us. No document is at fault, and a later try may succeed."""


@contextmanager
def failing_clearly(folder: Path) -> Iterator[None]:
    """Report a file of the store that cannot be used: the disk is full, say, or the folder is another user's."""
    try:
        yield
    except OSError as error:
        raise StoreError(f"Cannot use {folder} as a store's folder: {error.strerror or error}") from error


@contextmanager
def needing_the_team_extra() -> Iterator[None]:
    try:
        yield
    except ImportError as error:
        raise StoreError("A PostgreSQL store needs the team extra: pip install 'hbrain[team]'") from error
