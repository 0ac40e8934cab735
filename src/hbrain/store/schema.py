"""The tables. Everything derived from a document hangs off its row, so deleting that row deletes it all."""

from sqlalchemy import (
    BigInteger,
    Boolean,
    Column,
    Double,
    ForeignKey,
    Index,
    Integer,
    LargeBinary,
    MetaData,
    Table,
    Text,
    UniqueConstraint,
)

FORMAT = "0001"
"""The newest migration. Opening a store of this format does not load Alembic."""

metadata = MetaData()
Serial = BigInteger().with_variant(Integer, "sqlite")

spaces = Table(
    "spaces",
    metadata,
    Column("id", Serial, primary_key=True),
    Column("name", Text, nullable=False, unique=True),
    Column("revision", BigInteger, nullable=False),
    # Random, and drawn again when the embedder changes. A cached index of another epoch is of no use.
    Column("epoch", Text, nullable=False),
    Column("embedder", Text),
)

# The live version of each document. An edit is a new row, and serial numbers are never used twice.
documents = Table(
    "documents",
    metadata,
    Column("serial", Serial, primary_key=True),
    Column("space", ForeignKey("spaces.id"), nullable=False),
    Column("id", Text, nullable=False),
    Column("title", Text, nullable=False),
    Column("source", Text, nullable=False),
    Column("date", Text, nullable=False),
    Column("digest", Text, nullable=False),
    Column("blob", Text),
    Column("reader", Text),
    Column("passages", Integer, nullable=False),
    Column("warning", Text, nullable=False),
    Column("remark", Text, nullable=False),
    Column("markdown", Text, nullable=False),
    UniqueConstraint("space", "id"),
    Index("documents_by_source", "space", "source"),
    sqlite_autoincrement=True,
)

passages = Table(
    "passages",
    metadata,
    Column("address", Serial, primary_key=True, autoincrement=False),
    Column("document", ForeignKey("documents.serial", ondelete="CASCADE"), nullable=False, index=True),
    Column("layout", Text, nullable=False),
    # A copy, because cutting a passage out of a long document in SQL reads all that comes before it.
    Column("text", Text, nullable=False),
    Column("lead", Text, nullable=False),
    Column("reading", Text, nullable=False),
)

# For each passage in turn, its heading's int8 vector and then its sentences'. Two embedders coexist during `reindex`.
vectors = Table(
    "vectors",
    metadata,
    Column("document", ForeignKey("documents.serial", ondelete="CASCADE"), primary_key=True),
    Column("embedder", Text, primary_key=True),
    Column("dimensions", Integer, nullable=False),
    Column("data", LargeBinary, nullable=False),
)

# Serial numbers only, so that the log keeps nothing of a forgotten document.
changes = Table(
    "changes",
    metadata,
    Column("space", ForeignKey("spaces.id"), primary_key=True),
    Column("revision", BigInteger, primary_key=True),
    Column("document", BigInteger, primary_key=True),
    # Random. It tells a revision from one of the same number that followed the restoring of a backup.
    Column("stamp", Integer, nullable=False),
)

# Unfinished work. A document has at most one job, and a scrub has no document.
jobs = Table(
    "jobs",
    metadata,
    Column("serial", Serial, primary_key=True),
    Column("space", ForeignKey("spaces.id"), nullable=False),
    Column("document", Text),
    Column("state", Text, nullable=False),
    Column("reason", Text, nullable=False),
    Column("attempts", Integer, nullable=False),
    Column("owner", Text),
    # The end of the lease if there is an owner, and otherwise the time before which it must not start.
    Column("held_until", Double, nullable=False),
    Column("source", Text, nullable=False),
    Column("digest", Text, nullable=False),
    Column("blob", Text),
    Column("payload", Text, nullable=False),
    UniqueConstraint("space", "document"),
    Index("jobs_by_state", "space", "state", "serial"),
    sqlite_autoincrement=True,
)

# An LLM's checked replies, under the document that they are about, so that they go when it does.
replies = Table(
    "replies",
    metadata,
    Column("document", ForeignKey("documents.serial", ondelete="CASCADE"), primary_key=True),
    Column("key", Text, primary_key=True),
    Column("reply", Text, nullable=False),
)

spending = Table(
    "spending",
    metadata,
    Column("space", ForeignKey("spaces.id"), primary_key=True),
    Column("model", Text, primary_key=True),
    Column("calls", BigInteger, nullable=False),
    Column("prompt_tokens", BigInteger, nullable=False),
    Column("completion_tokens", BigInteger, nullable=False),
)

# What people have decided: merges, corrections, dismissals. They name things by content, so they outlast a reading.
decisions = Table(
    "decisions",
    metadata,
    Column("serial", Serial, primary_key=True),
    Column("space", ForeignKey("spaces.id"), nullable=False),
    Column("kind", Text, nullable=False),
    Column("key", Text, nullable=False),
    Column("payload", Text, nullable=False),
    Column("made_at", Double, nullable=False),
    UniqueConstraint("space", "kind", "key"),
    sqlite_autoincrement=True,
)

# The documents that a decision quotes. They are named by id, so it outlasts an edit, but goes when one is forgotten.
decision_sources = Table(
    "decision_sources",
    metadata,
    Column("decision", ForeignKey("decisions.serial", ondelete="CASCADE"), primary_key=True),
    Column("document", Text, primary_key=True, index=True),
)

# A token is shown once, when it is made. Only its hash is kept.
tokens = Table(
    "tokens",
    metadata,
    Column("name", Text, primary_key=True),
    Column("digest", Text, nullable=False, unique=True),
    Column("made_at", Double, nullable=False),
)

# A token's role in a space, which is named because it may not exist yet.
grants = Table(
    "grants",
    metadata,
    Column("token", ForeignKey("tokens.name", ondelete="CASCADE"), primary_key=True),
    Column("space", Text, primary_key=True),
    Column("role", Text, nullable=False),
)

# Who changed what through a server. The target is a hash, so that the record keeps nothing of a forgotten document.
audit = Table(
    "audit",
    metadata,
    Column("serial", Serial, primary_key=True),
    Column("space", ForeignKey("spaces.id"), nullable=False, index=True),
    Column("at", Double, nullable=False),
    Column("actor", Text, nullable=False),
    Column("verb", Text, nullable=False),
    Column("target", Text, nullable=False),
    sqlite_autoincrement=True,
)

# What use has taught names a passage by its document's id and a hash of its text, so it outlasts an edit elsewhere.

# A run of `consolidate` or `tune`. What is in force is the sum of those that are not undone.
learning_revisions = Table(
    "learning_revisions",
    metadata,
    Column("serial", Serial, primary_key=True),
    Column("space", ForeignKey("spaces.id"), nullable=False),
    Column("number", Integer, nullable=False),
    Column("kind", Text, nullable=False),
    Column("made_at", Double, nullable=False),
    Column("undone", Boolean, nullable=False),
    # Random, and drawn again for all of a space's revisions when anything that they hold changes.
    Column("stamp", Integer, nullable=False),
    Column("counts", Text, nullable=False),
    Column("tuning", LargeBinary),
    UniqueConstraint("space", "number"),
    sqlite_autoincrement=True,
)

# The documents that a tuning was fitted on.
tuning_sources = Table(
    "tuning_sources",
    metadata,
    Column("revision", ForeignKey("learning_revisions.serial", ondelete="CASCADE"), primary_key=True),
    Column("document", Text, primary_key=True, index=True),
)

searches = Table(
    "searches",
    metadata,
    Column("serial", Serial, primary_key=True),
    Column("space", ForeignKey("spaces.id"), nullable=False),
    Column("id", Text, nullable=False),
    Column("at", Double, nullable=False),
    Column("question", Text, nullable=False),
    Column("terms", LargeBinary, nullable=False),
    Column("embedder", Text, nullable=False),
    Column("vector", LargeBinary, nullable=False),
    Column("replayed", Boolean, nullable=False),
    UniqueConstraint("space", "id"),
    sqlite_autoincrement=True,
)

search_results = Table(
    "search_results",
    metadata,
    Column("search", ForeignKey("searches.serial", ondelete="CASCADE"), primary_key=True),
    Column("rank", Integer, primary_key=True),
    Column("document", Text, nullable=False, index=True),
    Column("passage", BigInteger, nullable=False),
    Column("ordinal", Integer, nullable=False),
    Column("energy", Double, nullable=False),
    # The rank of the result from which a path of two or more links led to this one.
    Column("origin", Integer),
    Column("cited", Boolean, nullable=False),
)

# Feedback. It has no revision until it is consolidated, and a later word on a passage overrules an earlier.
judgements = Table(
    "judgements",
    metadata,
    Column("serial", Serial, primary_key=True),
    Column("search", ForeignKey("searches.serial", ondelete="CASCADE"), nullable=False, index=True),
    Column("document", Text, nullable=False, index=True),
    Column("passage", BigInteger, nullable=False),
    Column("useful", Boolean, nullable=False),
    Column("revision", ForeignKey("learning_revisions.serial", ondelete="CASCADE"), index=True),
    sqlite_autoincrement=True,
)

# What one revision added to the edge from one passage to another.
associations = Table(
    "associations",
    metadata,
    Column("revision", ForeignKey("learning_revisions.serial", ondelete="CASCADE"), primary_key=True),
    Column("source_document", Text, primary_key=True, index=True),
    Column("source", BigInteger, primary_key=True),
    Column("target_document", Text, primary_key=True, index=True),
    Column("target", BigInteger, primary_key=True),
    Column("weight", Double, nullable=False),
    Column("shortcut", Boolean, nullable=False),
)

# The times of a passage's last few hits, as doubles.
hits = Table(
    "hits",
    metadata,
    Column("space", ForeignKey("spaces.id"), primary_key=True),
    Column("passage", BigInteger, primary_key=True),
    Column("document", Text, primary_key=True, index=True),
    Column("times", LargeBinary, nullable=False),
)
