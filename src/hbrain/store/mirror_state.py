"""How far the graph-database mirror has come. `status` reads this, so it loads no heavy module."""

from typing import NamedTuple

import msgspec

from hbrain.domain.mirror_results import MirrorStatus
from hbrain.settings import Settings
from hbrain.store import decisions, documents
from hbrain.store.space import Space, Transaction


class Position(NamedTuple):
    """A moment in a space's history."""

    epoch: str
    revision: int
    stamp: int | None
    decisions: tuple[int, int]

    @classmethod
    def of(cls, tx: Transaction) -> "Position":
        state = tx.state()
        return cls(state.epoch, state.revision, tx.stamp(state.revision), decisions.version(tx))

    def is_in_history(self, tx: Transaction) -> bool:
        """Not so once the embedder has changed, or a backup has been put back."""
        return (self.epoch, self.stamp) == (tx.state().epoch, tx.stamp(self.revision))


class Progress(NamedTuple):
    position: Position | None = None
    failures: int = 0
    error: str = ""


class MirrorFolder:
    def __init__(self, space: Space) -> None:
        self.root = space.folder / "mirror"
        self.data = self.root / "data"
        """All that can hold a document's words. The locks are outside it."""

    def is_on(self, settings: Settings) -> bool:
        return self.root.is_dir() if settings.mirror.enabled is None else settings.mirror.enabled

    def progress(self) -> Progress:
        try:
            return msgspec.json.decode((self.data / "progress.json").read_bytes(), type=Progress)
        except (OSError, msgspec.DecodeError):
            return Progress()

    def record(self, progress: Progress) -> None:
        """Only the holder of the mirror's lock may call this."""
        self.data.mkdir(exist_ok=True)
        staged = self.data / "progress.new"
        staged.write_bytes(msgspec.json.encode(progress))
        staged.replace(self.data / "progress.json")


def mirror_status(space: Space, tx: Transaction, settings: Settings) -> MirrorStatus | None:
    """None if the mirror is off."""
    folder = MirrorFolder(space)
    if not folder.is_on(settings):
        return None
    position, failures, error = folder.progress()
    if position and position.is_in_history(tx):
        revision, lag = position.revision, len(tx.changed_since(position.revision))
    else:
        revision, lag = None, sum(count for count, _ in documents.totals(tx).values())
    return MirrorStatus(
        state="failing" if failures else "current" if position == Position.of(tx) else "behind",
        revision=revision,
        lag=lag,
        failures=failures,
        error=error,
    )
