"""STUB."""

from hbrain.domain.stored import StoredPassage
from hbrain.recall.index.layout import Layout, RowSink

PROPOSITION_TABLES: list[Layout] = []


def add_proposition_rows(sink: RowSink, passage: StoredPassage) -> None:
    pass
