import json
import os
import shutil
import threading
from pathlib import Path

import pytest
from ingest.views import best, decide, decided, results, texts, write

from hbrain import HBrainError, Memory
from hbrain.store.decisions import Decision

FILES = {"pears.md": "Pears ripen in May.", "figs.md": "Figs ripen in July.", "shed/kiln.md": "Mira owns a kiln."}


@pytest.fixture
def folder(memory, tmp_path):
    memory.add(write(tmp_path / "in", FILES))
    return tmp_path / "in"


def test_edits_moves_and_deletions_follow(memory, folder, tmp_path):
    write(folder, {"pears.md": "Pears ripen in June."})
    (folder / "figs.md").unlink()
    (folder / "shed/kiln.md").rename(folder / "oven.md")
    assert not memory.estimate(folder).failed and len(memory.documents()) == 3
    result = memory.add(folder, sync=True)
    assert (result.added, result.updated, result.removed) == ([], [f"{folder}/pears.md"], [f"{folder}/figs.md"])
    assert result.moved == {f"{folder}/shed/kiln.md": f"{folder}/oven.md"}
    with Memory(tmp_path / "fresh") as fresh:
        fresh.add(folder)
        assert (memory.documents(), results(memory, "kiln")) == (fresh.documents(), results(fresh, "kiln"))


def test_without_sync_nothing_is_removed(memory, folder):
    (folder / "figs.md").unlink()
    assert memory.add(folder).removed == [] and len(texts(memory)) == 3


def test_a_move_keeps_the_decisions_and_is_not_read_again(memory, folder, monkeypatch):
    old, new = f"{folder}/shed/kiln.md", f"{folder}/barn/kiln.md"
    decide(memory, Decision("note", old, json.dumps({"about": old, "other": f"/x{old}"}), (old,), 7))
    monkeypatch.setattr(memory._engine.reader, "read", None)
    (folder / "shed").rename(folder / "barn")
    assert not memory.add(folder, sync=True).failed
    assert decided(memory) == [Decision("note", new, json.dumps({"about": new, "other": f"/x{old}"}), (new,), 7)]
    assert best(memory, "kiln").document == new
    assert memory.forget(new).documents == [new] and not decided(memory)


def test_a_copy_is_no_move(memory, folder):
    shutil.copy(folder / "figs.md", folder / "copy.md")
    result = memory.add(folder, sync=True)
    assert (result.added, result.moved) == ([f"{folder}/copy.md"], {})


def test_a_missing_folder_keeps_its_documents(memory, folder):
    shutil.rmtree(folder)
    assert memory.add(folder, sync=True).failed and len(texts(memory)) == 3


@pytest.mark.parametrize("mount", ["", "shed"])
def test_an_empty_folder_may_be_unmounted_and_keeps_its_documents(memory, folder, mount):
    shutil.rmtree(folder / mount)
    write(folder / mount, {".DS_Store": ""})
    (warning,) = memory.add(folder, sync=True).warnings
    assert warning.source == str(folder / mount) and len(texts(memory)) == 3


def test_an_unreadable_folder_keeps_its_documents(memory, folder, monkeypatch):
    def denied(method):
        def call(path):
            if "shed" in (path.name, path.parent.name):
                raise PermissionError(13, "Permission denied")
            return method(path)

        return call

    for name in ("iterdir", "lstat"):  # by hand, since modes do not bind root
        monkeypatch.setattr(Path, name, denied(getattr(Path, name)))
    assert memory.add(folder, sync=True).failed[0].reason == "Permission denied" and len(texts(memory)) == 3


def test_a_deleted_subfolder_goes_and_other_folders_are_left_alone(memory, folder, tmp_path):
    memory.add(write(tmp_path / "in2", {"a.md": "Plums."}))
    shutil.rmtree(tmp_path / "in2")
    shutil.rmtree(folder / "shed")
    assert memory.add(folder, sync=True).removed == [f"{folder}/shed/kiln.md"]


def test_a_name_that_is_not_utf8_is_not_taken_for_deleted(memory, folder):
    write(folder, {os.fsdecode(b"caf\xe9.md"): "Plums.", "a\\xe9.md": "Dates."})
    assert len(memory.add(folder).added) == 2
    assert memory.add(folder, sync=True).removed == []


def test_records_follow_their_file(memory, folder):
    first, second = '{"id": "a", "text": "Plums."}\n', '{"id": "b", "text": "Dates."}\n'
    memory.add(write(folder, {"log.jsonl": first + second}))
    (folder / "log.jsonl").rename(folder / "old.jsonl")
    assert memory.add(folder, sync=True).removed == []
    assert memory.add(write(folder, {"old.jsonl": first + "{broken"}), sync=True).removed == []
    assert memory.add(write(folder, {"old.jsonl": first}), sync=True).removed == ["b"]
    assert memory.forget(folder / "old.jsonl").documents == ["a"]


def test_watch_reports_each_change_until_it_is_stopped(memory, folder):
    stop = threading.Event()
    deadline = threading.Timer(60, stop.set)
    deadline.start()
    changes = memory.watch(folder, stop=stop)
    try:
        assert len(next(changes).unchanged) == 3
        write(folder, {"pears.md": "Pears ripen in June."})
        assert next(changes).updated == [f"{folder}/pears.md"]
        (folder / "figs.md").rename(folder / "shed/figs.md")
        assert next(changes).moved == {f"{folder}/figs.md": f"{folder}/shed/figs.md"}
        (folder / "pears.md").unlink()
        assert next(changes).removed == [f"{folder}/pears.md"]
        shutil.rmtree(folder)
        assert next(changes).failed and len(texts(memory)) == 2
    finally:
        deadline.cancel()
        stop.set()
    assert list(changes) == []


def test_watch_refuses_a_folder_that_is_not_there(memory, tmp_path):
    with pytest.raises(HBrainError, match="no such folder"):
        next(memory.watch(tmp_path / "typo"))
