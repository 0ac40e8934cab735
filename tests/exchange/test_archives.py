import json
import random
import shutil
import zipfile

import pytest
from documents.builders import zip_with
from fixtures.make_store import fill
from ingest.views import decide, decided, notes, results, texts
from llm.inspection import cached, holds, spent
from llm.scripted import Server

from hbrain import HBrainError, Memory, Settings
from hbrain.exchange import exporting
from hbrain.settings.llm import LlmSettings
from hbrain.store import schema, transfer
from hbrain.store.decisions import Decision

QUESTIONS = ("Who founded Orbix?", "谁负责审批报销？", "How hot may a kiln be fired?", "天目釉")


@pytest.fixture(scope="module")
def sound(tmp_path_factory):
    """The entries of an archive."""
    folder = tmp_path_factory.mktemp("archive")
    with Memory(folder / "store", settings=Settings()) as memory:
        fill(memory)
        with zipfile.ZipFile(memory.export(folder / "a.zip").path) as archive:
            return {name: archive.read(name) for name in archive.namelist()}


def originals(memory):
    return {path.name: path.read_bytes() for path in (memory._space.folder / "originals").glob("*")}


def everything(memory):
    told = memory.entity("王伟"), memory.rules(), memory.conflicts(), results(memory, *QUESTIONS)
    return memory.documents(), texts(memory), memory.jobs(), decided(memory), originals(memory), told


@pytest.mark.parametrize("store", ["store", "other"])
def test_export_then_restore_gives_the_same_results(filled, tmp_path, store):
    decide(filled, Decision("test", "n", '"ZEBRA77"', ("rules",)))
    exported = filled.export(tmp_path / "a.zip")
    with Memory(tmp_path / store, "copy") as copy:
        assert copy.restore(exported.path).counts == exported.counts
        assert everything(copy) == everything(filled) and len(originals(copy)) == 3
        copy.forget("rules")
        assert (len(decided(copy)), len(decided(filled)), len(texts(filled))) == (1, 2, 3)


def test_what_an_llm_was_paid_for_comes_along(empty, tmp_path):
    server = Server()
    with Memory(tmp_path / "store", settings=Settings(llm=LlmSettings(base_url=server.url, model="m"))) as paid:
        paid.add_texts(notes(a="Ada founded Orbix."))
        server.stop()
        empty.restore(paid.export(tmp_path / "a.zip").path)
        assert cached(paid) and (cached(empty), spent(empty)) == (cached(paid), spent(paid))
        assert empty.entity("Orbix") == paid.entity("Orbix")


def test_every_table_is_carried_or_left_behind_on_purpose():
    assert sorted(schema.metadata.tables) == sorted(transfer.CARRIED + transfer.LEFT_BEHIND)


def test_a_space_with_documents_is_not_restored_into(filled, tmp_path):
    before = everything(filled)
    with pytest.raises(HBrainError, match="not empty"):
        filled.restore(filled.export(tmp_path / "a.zip").path)
    assert everything(filled) == before


def test_a_lost_original_does_not_prevent_a_backup(filled, empty, tmp_path):
    shutil.rmtree(filled._space.folder / "originals")
    assert "(3)" in filled.export(tmp_path / "a.zip").warnings[0]
    empty.restore(tmp_path / "a.zip")
    assert texts(empty) == texts(filled)


def edited(table, **values):
    def edit(entries):
        first, *rest = entries[f"tables/{table}.jsonl"].splitlines()
        return {f"tables/{table}.jsonl": b"\n".join([json.dumps(json.loads(first) | values).encode(), *rest])}

    return edit


def manifest(**values):
    return lambda entries: {"manifest.json": json.dumps(json.loads(entries["manifest.json"]) | values)}


@pytest.mark.parametrize(
    ("edit", "reason"),
    [
        (manifest(format="9999", rows=None), "newer format"),
        (manifest(rows={"spaces": 1}), "unknown table"),
        (manifest(rows={"documents": 3}), "do not match"),
        (manifest(embedder=None), "do not match"),
        (manifest(originals=["../../a"]), "originals"),
        (lambda _: {"manifest.json": "[" * 100_000}, "damaged"),
        (lambda _: {"tables/decisions.jsonl": ""}, "not as many"),
        (lambda entries: {"tables/documents.jsonl": entries["tables/documents.jsonl"] * 2}, "twice"),
        (edited("documents", blob="../../hbrain.db"), "blob"),
        (edited("documents", markdown="Other words."), "do not match its text"),
        (edited("documents", passages=10**30), "passages"),
        (edited("passages", document=999), "belongs to nothing"),
        (edited("passages", layout="{}"), "cannot be indexed"),
        (edited("passages", reading='{"entities":[{"name":"A","type":"Agent","sentence":99}]}'), "do not match"),
        (edited("vectors", dimensions=0), "cannot be indexed"),
        (edited("vectors", dimensions=1), "vectors"),
        (edited("jobs", state="scrub"), "state"),
        (edited("decisions", payload="{"), "damaged"),
    ],
)
def test_an_unsound_archive_restores_nothing(sound, empty, tmp_path, edit, reason):
    (tmp_path / "a.zip").write_bytes(zip_with(sound | edit(sound)))
    with pytest.raises(HBrainError, match=reason):
        empty.restore(tmp_path / "a.zip")
    assert (empty.documents(), decided(empty), originals(empty)) == ([], [], {})


def test_damaged_bytes_restore_all_or_nothing(sound, tmp_path):
    data, chance = zip_with(sound), random.Random(0)
    for space in range(40):
        at = chance.choice([chance.randrange(len(data)), len(data) - 1 - chance.randrange(1000)])
        (tmp_path / "a.zip").write_bytes(data[:at] + bytes([data[at] ^ 0x41]) + (data[at + 1 :] if space % 8 else b""))
        with Memory(tmp_path / "other", str(space)) as memory:
            try:
                memory.restore(tmp_path / "a.zip")
            except HBrainError:
                assert (memory.documents(), originals(memory)) == ([], {})
            else:
                assert (len(texts(memory)), len(originals(memory))) == (3, 3)


def test_stray_entries_are_ignored_and_sizes_are_bounded(sound, tmp_path, monkeypatch):
    monkeypatch.setenv("HBRAIN_FILES__MAX_UNPACKED_MEGABYTES", "1")
    archive = tmp_path / "a.zip"
    with Memory(tmp_path / "deep/store") as memory:
        for name in (max(name for name in sound if name.startswith("originals/")), "tables/jobs.jsonl"):
            archive.write_bytes(zip_with(sound | {name: b" " * 2_000_000}))
            with pytest.raises(HBrainError, match="max_unpacked_megabytes"):
                memory.restore(archive)
            assert not originals(memory)
        archive.write_bytes(zip_with(sound | {"originals/../../../../stray": "ZEBRA77"}))
        memory.restore(archive)
        assert not holds(memory, "zebra77") and not list(tmp_path.rglob("stray"))


def test_an_export_replaces_nothing_unasked_and_leaves_no_half(memory, tmp_path, monkeypatch):
    out = tmp_path / "out"
    path = out / "a.zip"
    memory.export(path)
    before = path.read_bytes()
    refusals = [
        (path, None, "exists"),
        (out, None, "not a file"),
        (out, "csv", "in the way"),
        (path, "pdf", "no export"),
    ]
    for target, format, reason in [*refusals, (memory.settings.store / "a.zip", None, "inside"), ("", None, "empty")]:
        with pytest.raises(HBrainError, match=reason):
            memory.export(target, format)

    def full_disk(_space, staged):
        staged.write_text("half")
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(exporting, "write_archive", full_disk)
    with pytest.raises(HBrainError, match="No space left"):
        memory.export(path, overwrite=True)
    assert (list(out.iterdir()), path.read_bytes(), path.stat().st_mode & 0o777) == ([path], before, 0o600)
