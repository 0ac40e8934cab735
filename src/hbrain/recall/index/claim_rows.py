"""STUB."""

from hbrain.domain.stored import StoredPassage
from hbrain.recall.index.layout import Layout, RowSink

CLAIM_TABLES: list[Layout] = []


def add_claim_rows(sink: RowSink, passage: StoredPassage) -> None:
    pass
