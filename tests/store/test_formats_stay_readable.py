import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from sqlalchemy import create_engine, inspect

from hbrain import HBrainError, Memory
from hbrain.store.database import Database
from hbrain.store.schema import FORMAT, metadata

STORES = Path(__file__).parents[1] / "fixtures" / "stores"


def test_the_migrations_build_the_schema(tmp_path):
    def keys(connection):
        """What Alembic does not compare."""
        tables = inspect(connection)
        counted = connection.exec_driver_sql("SELECT name FROM sqlite_master WHERE sql LIKE '%AUTOINCREMENT%'")
        return sorted(counted), {name: tables.get_pk_constraint(name) for name in metadata.tables}

    with closing(Database(tmp_path)) as database, database.reading() as migrated:
        context = MigrationContext.configure(migrated)
        assert (context.get_current_revision(), compare_metadata(context, metadata)) == (FORMAT, [])
        with create_engine("sqlite://").connect() as declared:
            metadata.create_all(declared)
            assert keys(migrated) == keys(declared)


def test_the_current_format_has_its_fixtures():
    assert {path.name for path in STORES.glob(f"{FORMAT}.*")} == {f"{FORMAT}.store.zip", f"{FORMAT}.archive.zip"}


@pytest.mark.parametrize("name", sorted(path.name for path in STORES.glob("*.zip")))
def test_stores_and_archives_of_every_format_still_open(tmp_path, name):
    if ".store." in name:
        shutil.unpack_archive(STORES / name, tmp_path)
    with Memory(tmp_path) as memory:
        if ".archive." in name:
            memory.restore(STORES / name)
        states = {document.id: document.status for document in memory.documents()}
        assert states == {"broken.pdf": "failed"} | dict.fromkeys(("handbook.md", "rules", "stock.csv"), "understood")
        assert "Ada Byrne" in memory.ask("Who founded Orbix?").text
        assert memory.search("天目釉").evidence[0].last_row == 3
        assert {mention.document for mention in memory.entity("王伟").mentions} == {"handbook.md", "rules"}
        assert "not a PDF" in memory.retry().failed[0].reason
        memory.forget("rules")
        assert memory.add_bytes(b"Pears ripen in May.", "stock.csv").updated == ["stock.csv"]


def test_a_newer_store_is_refused_and_left_as_it_is(tmp_path):
    Memory(tmp_path).close()
    with closing(sqlite3.connect(tmp_path / "hbrain.db")) as database, database:
        database.execute("UPDATE alembic_version SET version_num = '9999'")
    before = (tmp_path / "hbrain.db").read_bytes()
    with pytest.raises(HBrainError, match=r"newer format 9999\. Upgrade hbrain"):
        Memory(tmp_path)
    assert (tmp_path / "hbrain.db").read_bytes() == before


def test_what_is_no_store_is_refused(tmp_path):
    (tmp_path / "hbrain.db").write_text("A letter. " * 100)
    with pytest.raises(HBrainError, match="not a database"):
        Memory(tmp_path)
    with pytest.raises(HBrainError, match="as a store's folder"):
        Memory(tmp_path / "hbrain.db")


def test_a_space_name_is_no_path_and_the_folder_is_private(tmp_path):
    with Memory(tmp_path / "store", "../../研发") as memory:
        memory.add_bytes(b"Pears.", "../../a.md")
    assert [(path.name, path.stat().st_mode & 0o777) for path in tmp_path.iterdir()] == [("store", 0o700)]
    with pytest.raises(HBrainError, match="printable name"):
        Memory(tmp_path / "store", "a\nb")
