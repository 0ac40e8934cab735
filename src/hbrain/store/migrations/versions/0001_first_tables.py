"""The first tables."""

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None


def upgrade() -> None:
    serial = sa.BigInteger().with_variant(sa.Integer, "sqlite")
    op.create_table(
        "spaces",
        sa.Column("id", serial, primary_key=True),
        sa.Column("name", sa.Text, nullable=False, unique=True),
        sa.Column("revision", sa.BigInteger, nullable=False),
        sa.Column("epoch", sa.Text, nullable=False),
        sa.Column("embedder", sa.Text),
    )
    op.create_table(
        "documents",
        sa.Column("serial", serial, primary_key=True),
        sa.Column("space", serial, sa.ForeignKey("spaces.id"), nullable=False),
        sa.Column("id", sa.Text, nullable=False),
        sa.Column("title", sa.Text, nullable=False),
        sa.Column("source", sa.Text, nullable=False),
        sa.Column("date", sa.Text, nullable=False),
        sa.Column("digest", sa.Text, nullable=False),
        sa.Column("blob", sa.Text),
        sa.Column("reader", sa.Text),
        sa.Column("passages", sa.Integer, nullable=False),
        sa.Column("warning", sa.Text, nullable=False),
        sa.Column("remark", sa.Text, nullable=False),
        sa.Column("markdown", sa.Text, nullable=False),
        sa.UniqueConstraint("space", "id"),
        sa.Index("documents_by_source", "space", "source"),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "passages",
        sa.Column("address", serial, primary_key=True, autoincrement=False),
        sa.Column(
            "document", serial, sa.ForeignKey("documents.serial", ondelete="CASCADE"), nullable=False, index=True
        ),
        sa.Column("layout", sa.Text, nullable=False),
        sa.Column("text", sa.Text, nullable=False),
        sa.Column("lead", sa.Text, nullable=False),
        sa.Column("reading", sa.Text, nullable=False),
    )
    op.create_table(
        "vectors",
        sa.Column("document", serial, sa.ForeignKey("documents.serial", ondelete="CASCADE"), primary_key=True),
        sa.Column("embedder", sa.Text, primary_key=True),
        sa.Column("dimensions", sa.Integer, nullable=False),
        sa.Column("data", sa.LargeBinary, nullable=False),
    )
    op.create_table(
        "changes",
        sa.Column("space", serial, sa.ForeignKey("spaces.id"), primary_key=True),
        sa.Column("revision", sa.BigInteger, primary_key=True),
        sa.Column("document", sa.BigInteger, primary_key=True),
        sa.Column("stamp", sa.Integer, nullable=False),
    )
    op.create_table(
        "jobs",
        sa.Column("serial", serial, primary_key=True),
        sa.Column("space", serial, sa.ForeignKey("spaces.id"), nullable=False),
        sa.Column("document", sa.Text),
        sa.Column("state", sa.Text, nullable=False),
        sa.Column("reason", sa.Text, nullable=False),
        sa.Column("attempts", sa.Integer, nullable=False),
        sa.Column("owner", sa.Text),
        sa.Column("held_until", sa.Double, nullable=False),
        sa.Column("source", sa.Text, nullable=False),
        sa.Column("digest", sa.Text, nullable=False),
        sa.Column("blob", sa.Text),
        sa.Column("payload", sa.Text, nullable=False),
        sa.UniqueConstraint("space", "document"),
        sa.Index("jobs_by_state", "space", "state", "serial"),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "replies",
        sa.Column("document", serial, sa.ForeignKey("documents.serial", ondelete="CASCADE"), primary_key=True),
        sa.Column("key", sa.Text, primary_key=True),
        sa.Column("reply", sa.Text, nullable=False),
    )
    op.create_table(
        "spending",
        sa.Column("space", serial, sa.ForeignKey("spaces.id"), primary_key=True),
        sa.Column("model", sa.Text, primary_key=True),
        sa.Column("calls", sa.BigInteger, nullable=False),
        sa.Column("prompt_tokens", sa.BigInteger, nullable=False),
        sa.Column("completion_tokens", sa.BigInteger, nullable=False),
    )
    op.create_table(
        "decisions",
        sa.Column("serial", serial, primary_key=True),
        sa.Column("space", serial, sa.ForeignKey("spaces.id"), nullable=False),
        sa.Column("kind", sa.Text, nullable=False),
        sa.Column("key", sa.Text, nullable=False),
        sa.Column("payload", sa.Text, nullable=False),
        sa.Column("made_at", sa.Double, nullable=False),
        sa.UniqueConstraint("space", "kind", "key"),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "decision_sources",
        sa.Column("decision", serial, sa.ForeignKey("decisions.serial", ondelete="CASCADE"), primary_key=True),
        sa.Column("document", sa.Text, primary_key=True, index=True),
    )
    op.create_table(
        "tokens",
        sa.Column("name", sa.Text, primary_key=True),
        sa.Column("digest", sa.Text, nullable=False, unique=True),
        sa.Column("made_at", sa.Double, nullable=False),
    )
    op.create_table(
        "grants",
        sa.Column("token", sa.Text, sa.ForeignKey("tokens.name", ondelete="CASCADE"), primary_key=True),
        sa.Column("space", sa.Text, primary_key=True),
        sa.Column("role", sa.Text, nullable=False),
    )
    op.create_table(
        "audit",
        sa.Column("serial", serial, primary_key=True),
        sa.Column("space", serial, sa.ForeignKey("spaces.id"), nullable=False, index=True),
        sa.Column("at", sa.Double, nullable=False),
        sa.Column("actor", sa.Text, nullable=False),
        sa.Column("verb", sa.Text, nullable=False),
        sa.Column("target", sa.Text, nullable=False),
        sqlite_autoincrement=True,
    )
    _create_learning_tables(serial)


def _create_learning_tables(serial: sa.BigInteger) -> None:
    def revision_key() -> sa.ForeignKey:
        return sa.ForeignKey("learning_revisions.serial", ondelete="CASCADE")

    op.create_table(
        "learning_revisions",
        sa.Column("serial", serial, primary_key=True),
        sa.Column("space", serial, sa.ForeignKey("spaces.id"), nullable=False),
        sa.Column("number", sa.Integer, nullable=False),
        sa.Column("kind", sa.Text, nullable=False),
        sa.Column("made_at", sa.Double, nullable=False),
        sa.Column("undone", sa.Boolean, nullable=False),
        sa.Column("stamp", sa.Integer, nullable=False),
        sa.Column("counts", sa.Text, nullable=False),
        sa.Column("tuning", sa.LargeBinary),
        sa.UniqueConstraint("space", "number"),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "tuning_sources",
        sa.Column("revision", serial, revision_key(), primary_key=True),
        sa.Column("document", sa.Text, primary_key=True, index=True),
    )
    op.create_table(
        "searches",
        sa.Column("serial", serial, primary_key=True),
        sa.Column("space", serial, sa.ForeignKey("spaces.id"), nullable=False),
        sa.Column("id", sa.Text, nullable=False),
        sa.Column("at", sa.Double, nullable=False),
        sa.Column("question", sa.Text, nullable=False),
        sa.Column("terms", sa.LargeBinary, nullable=False),
        sa.Column("embedder", sa.Text, nullable=False),
        sa.Column("vector", sa.LargeBinary, nullable=False),
        sa.Column("replayed", sa.Boolean, nullable=False),
        sa.UniqueConstraint("space", "id"),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "search_results",
        sa.Column("search", serial, sa.ForeignKey("searches.serial", ondelete="CASCADE"), primary_key=True),
        sa.Column("rank", sa.Integer, primary_key=True),
        sa.Column("document", sa.Text, nullable=False, index=True),
        sa.Column("passage", sa.BigInteger, nullable=False),
        sa.Column("ordinal", sa.Integer, nullable=False),
        sa.Column("energy", sa.Double, nullable=False),
        sa.Column("origin", sa.Integer),
        sa.Column("cited", sa.Boolean, nullable=False),
    )
    op.create_table(
        "judgements",
        sa.Column("serial", serial, primary_key=True),
        sa.Column("search", serial, sa.ForeignKey("searches.serial", ondelete="CASCADE"), nullable=False, index=True),
        sa.Column("document", sa.Text, nullable=False, index=True),
        sa.Column("passage", sa.BigInteger, nullable=False),
        sa.Column("useful", sa.Boolean, nullable=False),
        sa.Column("revision", serial, revision_key(), index=True),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "associations",
        sa.Column("revision", serial, revision_key(), primary_key=True),
        sa.Column("source_document", sa.Text, primary_key=True, index=True),
        sa.Column("source", sa.BigInteger, primary_key=True),
        sa.Column("target_document", sa.Text, primary_key=True, index=True),
        sa.Column("target", sa.BigInteger, primary_key=True),
        sa.Column("weight", sa.Double, nullable=False),
        sa.Column("shortcut", sa.Boolean, nullable=False),
    )
    op.create_table(
        "hits",
        sa.Column("space", serial, sa.ForeignKey("spaces.id"), primary_key=True),
        sa.Column("passage", sa.BigInteger, primary_key=True),
        sa.Column("document", sa.Text, primary_key=True, index=True),
        sa.Column("times", sa.LargeBinary, nullable=False),
    )
