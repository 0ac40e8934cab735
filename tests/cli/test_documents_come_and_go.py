import io
import sys

import pytest

from hbrain import Memory


@pytest.fixture
def notes(tmp_path, monkeypatch):
    """A folder of two notes, inside the current one."""
    monkeypatch.chdir(tmp_path)
    folder = tmp_path / "notes"
    folder.mkdir()
    (folder / "kiln.md").write_text("# Kiln\n\nMira owns a kiln.\n", "utf-8")
    (folder / "oboe.md").write_text("# Oboe\n\nNoor plays the oboe.\n", "utf-8")
    return folder


@pytest.fixture
def pipe(monkeypatch):
    return lambda data: monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(data)))


def test_a_folder_is_added_listed_shown_and_forgotten(hbrain, notes):
    assert hbrain("add", "notes") == (0, "added   notes/kiln.md\nadded   notes/oboe.md\n2 added.\n", "")
    assert hbrain("add", "notes").out == "2 unchanged.\n"
    assert hbrain("list").out.splitlines()[1].split() == ["notes/kiln.md", "Kiln", "1", "understood"]
    assert hbrain("show", "notes/kiln.md").out == "# Kiln\n\nMira owns a kiln.\n"
    assert hbrain("forget", "notes/kiln.md").out.startswith("Erased 1 document with 1 passage.")
    assert [document["title"] for document in hbrain("list", "--json").json] == ["Oboe"]
    assert hbrain("status", "--json").json["documents"] == 1
    assert hbrain("reindex").out == "Embedded 0 documents again, and reread 0.\n"


def test_the_exit_code_says_that_some_failed_and_the_rest_are_added(hbrain, notes):
    (notes / "blank.md").write_text("   \n")
    code, out, err = hbrain("add", "notes", "missing.md")
    assert code == 1
    assert out.endswith("2 added, 2 failed.\n")
    assert "failed: missing.md: No such file" in err
    assert "failed: notes/blank.md: it holds no text" in err
    assert len(hbrain("add", "notes", "--json").json["failed"]) == 1


def test_piped_notes_do_not_replace_each_other_unless_they_share_a_name(hbrain, notes, pipe):
    pipe(b"Ada founded Orbix.")
    assert len(hbrain("add", "-", "notes", "--json").json["added"]) == 3
    pipe(b"Orbix is in Oslo.")
    assert len(hbrain("add", "-", "--json").json["added"]) == 1
    for text, outcome in ((b"Buy clay.", "added"), (b"Buy glaze.", "updated")):
        pipe(text)
        assert hbrain("add", "-", "--name", "todo.md", "--json").json[outcome] == ["todo.md"]


def test_a_named_encoding_is_used(hbrain, pipe):
    pipe("Привет from Orbix.".encode("koi8-r"))
    hbrain("add", "-", "--name", "hello.txt", "--encoding", "koi8-r")
    assert hbrain("show", "hello.txt", "--json").json == "Привет from Orbix."


def test_a_dry_run_makes_no_store(hbrain, notes, tmp_path):
    assert hbrain("add", "notes", "--dry-run").out.startswith("It would read 2 documents with 2 passages.")
    assert not (tmp_path / "store").exists()


def test_sync_follows_a_rename_and_a_deletion(hbrain, notes):
    hbrain("add", "notes")
    (notes / "kiln.md").rename(notes / "pottery.md")
    (notes / "oboe.md").unlink()
    assert hbrain("add", "notes", "--sync").out.splitlines()[:2] == [
        "moved   notes/pottery.md",
        "removed notes/oboe.md",
    ]


def test_add_alone_finishes_queued_work(hbrain, notes, tmp_path, monkeypatch):
    with monkeypatch.context() as patch, Memory(tmp_path / "store") as memory:
        patch.setattr("hbrain.ingest.worker.Worker._drain", lambda *_: None)  # as if killed after the queueing
        memory.add(notes, wait=False)
    assert hbrain("status", "--json").json["jobs"] == {"pending": 2}
    assert hbrain("add").code == 0
    assert {document["status"] for document in hbrain("list", "--json").json} == {"understood"}


def test_spaces_are_apart(hbrain, notes):
    hbrain("add", "notes", "--space", "home")
    assert hbrain("list", "--json").json == []
    assert len(hbrain("list", "--space", "home", "--json").json) == 2


@pytest.mark.parametrize(
    "command", [["list"], ["status"], ["show", "a"], ["forget", "a"], ["ask", "a"], ["search", "a"]]
)
def test_a_mistyped_store_is_refused_and_not_made(hbrain, tmp_path, command):
    code, out, err = hbrain(*command, "--store", tmp_path / "typo")
    assert (code, out) == (1, "")
    assert "There is no store" in err
    assert not (tmp_path / "typo").exists()


@pytest.mark.parametrize(
    ("arguments", "code", "cause"),
    [
        (["lst"], 2, '"list"'),
        (["list", "--colour"], 2, "--colour"),
        (["search", "kiln", "-k", "many"], 2, "many"),
        (["--json", "list"], 2, "command first"),
        (["search", "kiln", "-k", "0"], 2, ">= 1"),
        (["add", "a.md", "--store", ""], 1, "--store is empty"),
        (["show"], 2, "DOCUMENT"),
        (["show", "nothing.md"], 1, "nothing.md"),
        (["forget"], 1, "at least one"),
        (["add"], 1, "Name the files"),
        (["add", "-", "--watch"], 1, "standard input"),
        (["add", "a.md", "--name", "b.md"], 1, "--name"),
        (["ask"], 1, "question is missing"),
        (["ask", "\udcd6\udcd0"], 1, "encoding"),
        (["status", "--config", "nowhere.yaml"], 1, "nowhere.yaml"),
        (["demo", "--llm"], 1, "llm.base_url"),
    ],
)
def test_a_mistake_gets_one_line_that_names_it(hbrain, arguments, code, cause):
    outcome = hbrain(*arguments)
    assert (outcome.code, outcome.out) == (code, "")
    assert cause in outcome.err
    assert outcome.err.count("\n") == 1
