"""What only a real process shows: its locale, its pipes, its signals and its imports."""

import json
import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

from hbrain import Memory

HBRAIN = [sys.executable, "-m", "hbrain"]
TEXT = "温度≤5℃ 𠮷😀"

pytestmark = pytest.mark.skipif(os.name != "posix", reason="POSIX locales and signals")


@pytest.fixture(autouse=True)
def store(monkeypatch, tmp_path):
    monkeypatch.setenv("HBRAIN_STORE", str(tmp_path / "store"))


def output(*arguments, **environment):
    return subprocess.run([*HBRAIN, *arguments], env=os.environ | environment, capture_output=True, check=True).stdout


def imports(*arguments):
    log = subprocess.run([sys.executable, "-X", "importtime", *HBRAIN[1:], *arguments], capture_output=True, check=True)
    return {line.rpartition("|")[2].strip() for line in log.stderr.decode().splitlines()}


def wait_for(condition, process):
    while not condition():
        assert process.poll() is None
        time.sleep(0.05)


def test_chinese_passes_through_any_locale(memory):
    memory.add_texts([{"id": "质检", "text": TEXT}])
    ascii_locale = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    assert output("show", "质检", **ascii_locale).decode() == f"{TEXT}\n"
    assert output("show", "质检", PYTHONIOENCODING="cp1252").decode() == f"{TEXT}\n"
    assert output("show", "质检", PYTHONIOENCODING="gbk").decode("gbk").startswith("温度≤5℃")
    assert json.loads(output("show", "质检", "--json", PYTHONIOENCODING="gbk")) == TEXT


@pytest.mark.parametrize("arguments", [["status"], ["status", "--json"], ["--help"]], ids=" ".join)
def test_a_closed_pipe_ends_it_quietly(arguments):
    reader, writer = os.pipe()
    os.close(reader)
    with os.fdopen(writer) as closed:
        assert subprocess.run([*HBRAIN, *arguments], stdout=closed, stderr=subprocess.PIPE).stderr == b""


@pytest.mark.skipif(sys.platform != "linux", reason="needs /dev/full")
def test_a_full_disk_gets_one_line():
    with Path("/dev/full").open("w") as full:
        run = subprocess.run([*HBRAIN, "status"], stdout=full, stderr=subprocess.PIPE, text=True)
    assert (run.returncode, run.stderr) == (1, "hbrain: [Errno 28] No space left on device\n")


def test_quick_commands_load_no_model(memory):
    assert not imports("--help") & {"pydantic", "sqlalchemy", "numpy"}
    assert not imports("list") & {"hbrain.engine", "hbrain.language", "alembic", "spacy", "ctranslate2", "httpx2"}


@pytest.mark.slow
def test_ctrl_c_leaves_without_finishing_and_the_next_add_resumes(tmp_path):
    notes = tmp_path / "notes.jsonl"
    records = ({"id": number, "text": f"Acme supplies part {number} to Orbix. " * 10} for number in range(200))
    notes.write_text("\n".join(map(json.dumps, records)))
    with Memory() as memory, subprocess.Popen([*HBRAIN, "add", notes], stderr=subprocess.PIPE) as process:
        wait_for(lambda: memory.status().documents, process)
        process.send_signal(signal.SIGINT)
        assert (process.wait(), process.stderr.read()) == (130, b"")
        assert memory.status().jobs
        output("add")
        assert [document.status for document in memory.documents()] == ["understood"] * 200


@pytest.mark.slow
def test_ctrl_c_removes_a_temporary_store(tmp_path):
    with subprocess.Popen([*HBRAIN, "demo"], env=os.environ | {"TMPDIR": str(tmp_path)}) as process:
        wait_for(lambda: list(tmp_path.glob("hbrain-*/spaces/*/workers/*")), process)
        process.send_signal(signal.SIGINT)
        assert process.wait() == 130
    assert not list(tmp_path.glob("hbrain-*"))


@pytest.mark.slow
def test_watch_prints_a_line_of_json_for_each_change(tmp_path):
    (notes := tmp_path / "notes").mkdir()
    (notes / "kiln.md").write_text("Mira owns a kiln.")
    with subprocess.Popen([*HBRAIN, "add", notes, "--watch", "--json"], stdout=subprocess.PIPE) as process:
        try:
            assert len(json.loads(process.stdout.readline())["added"]) == 1
            (notes / "kiln.md").write_text("Mira sold her kiln.")
            assert len(json.loads(process.stdout.readline())["updated"]) == 1
        finally:
            process.send_signal(signal.SIGINT)
        assert process.wait() == 130
