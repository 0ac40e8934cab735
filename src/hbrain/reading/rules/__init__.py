"""STUB."""

from collections.abc import Sequence

from hbrain.domain.reading import Reading
from hbrain.domain.stored import StoredPassage


def with_rules(passages: Sequence[StoredPassage], readings: list[Reading]) -> list[Reading]:
    return readings
