"""STUB."""

from hbrain.domain.stored import StoredPassage
from hbrain.recall.index.layout import Layout, RowSink

DIGEST_TABLES: list[Layout] = []


def add_digest_rows(sink: RowSink, passage: StoredPassage) -> None:
    pass
