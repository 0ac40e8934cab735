import time
from concurrent.futures import ThreadPoolExecutor

import pytest
from ingest.views import best, notes, texts
from team.servers import PASSWORD, eventually

from hbrain import HBrainError, Memory, Settings
from hbrain.recall.index import cache
from hbrain.store import documents, jobs

pytestmark = pytest.mark.slow

SECRET = b"Orbix's codename is ZEBRA77."


@pytest.fixture
def machine(team_store, tmp_path):
    """Open the store as a machine would that has a cache of its own."""

    def machine(name, **storage):
        own = dict(Settings.load().storage) | {"cache": tmp_path / name} | storage
        return Memory(team_store, settings=Settings.load(storage=own))

    return machine


def cached_passages(memory):
    loaded = (cache.load(memory._space.folder / "index" / name) for name in ("base", "tail"))
    return sum(len(segment) for segment, _ in filter(None, loaded))


def test_forget_reaches_the_bucket_and_every_machines_cache(machine, minio):
    with machine("a") as a, machine("b") as running:
        a.add_bytes(SECRET, "secret.md")
        a.add_bytes(b"Orbix is in Oslo.", "place.md")
        with machine("c") as stopped:
            for other in (running, stopped):
                assert best(other, "codename").document == "secret.md" and cached_passages(other) == 2
        assert running.original("secret.md").data == SECRET and PASSWORD not in a.status().model_dump_json()

        a.forget("secret.md")

        assert minio.objects(a._space.database.folder.name) == [b"Orbix is in Oslo."]
        eventually(lambda: cached_passages(running) == 1)
    with machine("c") as started:
        assert best(started, "codename").document == "place.md"
    assert cached_passages(started) == 1


def test_without_a_bucket_originals_are_rows_and_other_settings_are_refused(machine, team_store, postgres, minio):
    with machine("a", s3=dict.fromkeys(minio.settings, "")) as plain, machine("b") as with_bucket:
        plain.add_bytes(SECRET, "secret.md")
        assert plain.original("secret.md").data == SECRET
        for call in (lambda: with_bucket.add_bytes(b"Figs.", "figs.md"), lambda: with_bucket.forget("secret.md")):
            with pytest.raises(HBrainError, match="keeps its originals in its database"):
                call()
        plain.retry()
        assert (postgres.sql(team_store, "SELECT key FROM originals"), plain.jobs()) == ([], [])


def test_an_outage_of_either_server_fails_no_document(machine, postgres, minio):
    with machine("a", queue_only=True) as memory:
        memory.add_bytes(b"Pears ripen in May.", "a.md", wait=False)
        for server, said in ((minio, "bucket originals"), (postgres, "postgresql://hbrain@")):
            server.crash()
            try:
                with pytest.raises(HBrainError, match=rf"^[^\n]*{said}[^\n]* cannot be used: [^\n]+$") as caught:
                    memory.add()
            finally:
                server.start()
            assert PASSWORD not in str(caught.value) and memory.status().jobs == {"pending": 1}
        memory.add()
        assert texts(memory) == {"a.md": "Pears ripen in May."}


def test_a_wrong_key_or_bucket_is_named_and_queues_nothing(machine, minio):
    for wrong, reason in (({"secret_key": "wrong-key"}, "signature"), ({"bucket": "absent"}, "does not exist")):
        with machine("a", s3=minio.settings | wrong) as memory:
            with pytest.raises(HBrainError, match=reason):
                memory.add_bytes(b"Pears.", "a.md")
            assert memory.documents() == []


def test_a_reading_is_one_snapshot(store):
    with Memory(store) as memory, memory._space.reading() as tx:
        before = tx.state()
        memory.add_texts(notes(a="Pears ripen in May."))
        assert (tx.state(), documents.entries(tx)) == (before, [])


def test_leases_go_by_the_databases_clock(machine, monkeypatch):
    with machine("a", queue_only=True) as memory:
        memory.add_texts(notes(a="Pears."), wait=False)
        with memory._space.writing() as tx, monkeypatch.context() as patch:
            assert jobs.claim(tx, "pending", "on time", 1)
            patch.setattr(time, "time", lambda now=time.time: now() + 3600)
            assert not jobs.claim(tx, "pending", "an hour fast", 1)


def test_many_may_open_a_new_store_at_once(machine):
    with ThreadPoolExecutor(4) as threads:
        opened = list(threads.map(machine, "abcd"))
    assert len({(memory._space.folder.name, memory._space.database.folder.name) for memory in opened}) == 1
    for memory in opened:
        memory.close()


def test_a_database_that_is_unfit_says_what_it_needs(postgres):
    with postgres.database("ENCODING 'LATIN1' TEMPLATE template0") as url, pytest.raises(HBrainError, match="UTF8"):
        Memory(url)
    postgres.sql(postgres.url("postgres"), f"CREATE ROLE plain LOGIN PASSWORD '{PASSWORD}'")
    with postgres.database("OWNER plain") as url:
        with pytest.raises(HBrainError, match=r"needs pgvector: permission denied.*CREATE EXTENSION vector"):
            Memory(url.replace("hbrain:", "plain:"))
        postgres.sql(url, "CREATE EXTENSION vector")
        with Memory(url.replace("hbrain:", "plain:")) as memory:
            assert memory.documents() == []
