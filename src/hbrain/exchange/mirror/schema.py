"""The mirror's tables, and the statements that fill and prune them."""

from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

from hbrain.domain.batching import batches
from hbrain.exchange.mirror.database import Statement

Row = tuple[object, ...]

_ROWS_AT_ONCE = 20_000


class Table(NamedTuple):
    name: str
    columns: str = ""
    ends: tuple[str, str] | None = None
    """An edge's tables. Its rows begin with the ids of its ends, and a node's with its own."""

    def create(self) -> Statement:
        keys = "FROM {} TO {}".format(*self.ends) if self.ends else "id STRING PRIMARY KEY"
        columns = ", ".join(filter(None, (keys, self.columns)))
        return f"CREATE {'REL' if self.ends else 'NODE'} TABLE {self.name}({columns})", {}

    def insert(self, rows: Sequence[Row]) -> Iterator[Statement]:
        for batch in batches(rows, _ROWS_AT_ONCE):
            fields = [f"c{at}" for at in range(len(batch[0]))]
            source = f"UNWIND $rows AS r RETURN {', '.join(f'r.{field}' for field in fields)}"
            yield f"COPY {self.name} FROM ({source})", {"rows": [dict(zip(fields, row, strict=True)) for row in batch]}

    def delete_nodes(self, column: str, values: Collection[str]) -> Iterator[Statement]:
        if values:
            yield f"MATCH (n:{self.name}) WHERE n.{column} IN $values DETACH DELETE n", {"values": list(values)}

    def delete_edges(self, ends: Collection[tuple[str, str]]) -> Iterator[Statement]:
        if ends:
            pairs = [source + target for source, target in ends]
            yield f"MATCH (a)-[r:{self.name}]->(b) WHERE a.id + b.id IN $pairs DELETE r", {"pairs": pairs}


_SPAN = "start_char INT64, end_char INT64"
_QUOTE = f"document STRING, {_SPAN}, quote STRING"

DOCUMENT = Table("Document", "title STRING, source STRING, date STRING, summary STRING, superseded_by STRING")
PASSAGE = Table("Passage", f"document STRING, section STRING, page INT64, {_SPAN}, text STRING")
ENTITY = Table("Entity", "name STRING, type STRING, summary STRING, aliases STRING[]")
DIGEST = Table("Digest", f"type STRING, text STRING, voice STRING, done BOOLEAN, {_QUOTE}")

HAS_PASSAGE = Table("HAS_PASSAGE", ends=("Document", "Passage"))
HAS_DIGEST = Table("HAS_DIGEST", ends=("Document", "Digest"))
MENTIONS = Table("MENTIONS", _QUOTE, ("Passage", "Entity"))
RELATION = Table(
    "RELATION",
    f"type STRING, wording STRING, weight DOUBLE, confidence DOUBLE, statements INT64, {_QUOTE}",
    ("Entity", "Entity"),
)
LINK = Table("LINK", "type STRING, weight DOUBLE", ("Digest", "Digest"))
NAMES = Table("NAMES", ends=("Digest", "Entity"))

TABLES = (DOCUMENT, PASSAGE, ENTITY, DIGEST, HAS_PASSAGE, HAS_DIGEST, MENTIONS, RELATION, LINK, NAMES)
"""Nodes come before the edges that need them."""
