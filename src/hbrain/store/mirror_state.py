"""STUB."""

from hbrain.domain.mirror_results import MirrorStatus
from hbrain.settings import Settings
from hbrain.store.space import Space, Transaction


def mirror_status(space: Space, tx: Transaction, settings: Settings) -> MirrorStatus | None:
    return None
