"""STUB."""

from collections.abc import Sequence
from typing import Any

from hbrain.domain.stored import StoredPassage
from hbrain.reading.llm.parts import Part
from hbrain.reading.llm.step import Step
from hbrain.reading.llm.survey import Survey


def deepened(survey: Survey, documents: list[list[StoredPassage]]) -> list[list[StoredPassage]]:
    return documents


def plan(documents: Sequence[Sequence[StoredPassage]]) -> list[tuple[Step[Any, Any], list[Part]]]:
    """For the estimate, from passages that have no reading yet."""
    return []
