"""The tables that only a PostgreSQL store has. No archive carries them."""

from sqlalchemy import BigInteger, Column, ForeignKey, Index, LargeBinary, MetaData, Table, Text
from sqlalchemy.types import UserDefinedType

from hbrain.store.schema import passages, spaces


class HalfVector(UserDefinedType[str]):
    """pgvector's 16-bit floats, which hold int8 exactly. They travel as text: [1,-2,3]."""

    cache_ok = True

    def get_col_spec(self, **_: object) -> str:
        return "halfvec"


metadata = MetaData()

# One row. The random name keeps stores apart in a shared bucket or cache.
identity = Table(
    "identity",
    metadata,
    Column("name", Text, primary_key=True),
    # Set by the first original. It is empty if the originals are in the table below.
    Column("bucket", Text),
)

originals = Table(
    "originals",
    metadata,
    Column("space", BigInteger, ForeignKey(spaces.c.id), primary_key=True),
    Column("key", Text, primary_key=True),
    Column("data", LargeBinary, nullable=False),
)

# A space's latest scrub. A machine that has not yet seen its random mark must purge its cache.
scrubs = Table(
    "scrubs",
    metadata,
    Column("space", BigInteger, ForeignKey(spaces.c.id), primary_key=True),
    Column("mark", Text, nullable=False),
)

# The vector of each passage of a large space. Each size of vector gets an HNSW index when it first comes.
neighbours = Table(
    "neighbours",
    metadata,
    Column("address", BigInteger, ForeignKey(passages.c.address, ondelete="CASCADE"), primary_key=True),
    Column("epoch", Text, nullable=False),
    Column("vector", HalfVector, nullable=False),
    Index("neighbours_by_epoch", "epoch", "address"),
)
