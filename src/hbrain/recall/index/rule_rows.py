"""STUB."""

from hbrain.domain.stored import StoredPassage
from hbrain.recall.index.layout import Layout, RowSink

RULE_TABLES: list[Layout] = []


def add_rule_rows(sink: RowSink, passage: StoredPassage) -> None:
    pass
