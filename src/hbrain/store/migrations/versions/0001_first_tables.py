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
