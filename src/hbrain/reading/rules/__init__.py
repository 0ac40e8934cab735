"""Rules, read from a document's modal words, amounts, lists and tables."""

from collections.abc import Sequence

from hbrain.domain.reading import Reading
from hbrain.domain.stored import StoredPassage
from hbrain.reading.rules.document import DocumentRules, may_hold_rules
from hbrain.reading.rules.graph import with_graph


def with_rules(passages: Sequence[StoredPassage], readings: list[Reading]) -> list[Reading]:
    """The readings of one document's passages, with their rules."""
    if not any(may_hold_rules(passage.text) or passage.layout.kind == "table" for passage in passages):
        return readings
    found = DocumentRules(passages, readings).read()
    return [with_graph(reading, found[place]) if place in found else reading for place, reading in enumerate(readings)]
