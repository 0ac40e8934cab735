import json
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from hbrain import Memory, Settings
from hbrain.cli import run
from hbrain.errors import InputError, StoreError
from hbrain.exchange.mirror import database, follower, runner

pytest.importorskip("ladybug")

NOTES = [
    {"id": "orbix", "text": "Ada Quill founded Orbix. Orbix uses Kafka. TODO: move the billing queue to Kafka."},
    {"id": "gpu", "title": "周会", "text": "张伟负责GPU集群。我发现夜间训练更便宜。下一步需要把GPU集群迁到杭州。"},
]
SECRET = {"id": "secret", "text": "Orbix's codename is ZEBRA77."}
IDS = "MATCH (d:Document) RETURN d.id ORDER BY d.id"


@pytest.fixture
def filled(memory):
    memory.add_texts(NOTES)
    return memory


@pytest.fixture
def no_ladybug(monkeypatch):
    return lambda: monkeypatch.setitem(sys.modules, "ladybug", None)


def opened(tmp_path, **mirror):
    return Memory(tmp_path / "store", settings=Settings(mirror={"linger": 600} | mirror))


def contents(memory):
    """Every node and edge with its properties, less Ladybug's own numbers."""
    found = memory.cypher("MATCH (a) OPTIONAL MATCH (a)-[r]->(b) RETURN a, r, b.id").rows
    plain = [
        [{k: v for k, v in (x or {}).items() if k not in ("_ID", "_SRC", "_DST")} for x in row[:2]] for row in found
    ]
    return sorted(json.dumps([*own, row[2]], ensure_ascii=False) for own, row in zip(plain, found, strict=True))


def holding(folder, word):
    return [path for path in folder.rglob("*") if path.is_file() and word in path.read_bytes().lower()]


def until(condition):
    deadline = time.monotonic() + 120
    while not (result := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.02)
    return result


def test_the_first_query_turns_it_on_and_finds_what_the_memory_tells(filled):
    assert filled.status().mirror is None
    orbix, digest = filled.entity("Orbix"), filled.digest("gpu")
    around = "MATCH (e:Entity {name: $name})-[r:RELATION]-(o) RETURN e.summary, r.type, o.name, r.quote"
    assert len(orbix.relations) == 2
    assert sorted(filled.cypher(around, {"name": "Orbix"}).rows) == sorted(
        [orbix.summary, its.type, its.other, its.citation.quote] for its in orbix.relations
    )
    links = filled.cypher("MATCH (a:Digest {document: 'gpu'})-[r:LINK]->(b) RETURN a.id, r.type, b.id").rows
    assert links
    assert sorted(links) == sorted([link.source, link.type, link.target] for link in digest.links)
    across = "MATCH (:Digest)-[:NAMES]->(:Entity {name: '张伟'})<-[:MENTIONS]-(p)<--(d) RETURN d.title, p.text"
    assert filled.cypher(across).rows == [["周会", NOTES[1]["text"]]]
    assert (filled.status().mirror.state, filled.status().mirror.lag) == ("current", 0)


@pytest.mark.slow
def test_following_changes_gives_what_a_rebuild_gives_and_writes_only_those(filled, monkeypatch):
    filled.add_texts([{"id": "kiln", "text": "Mira Holt owns a kiln."}])
    before, written, write = contents(filled), [], database.write
    monkeypatch.setattr(database, "write", lambda path, its, heed: write(path, kept(its), heed))

    def kept(statements):
        written.extend(statements := list(statements))
        return statements

    edit = {"id": "orbix", "text": NOTES[0]["text"].replace("Ada Quill", "Noor Vale")}
    filled.add_texts([edit, {"id": "wei", "text": "Wei Zhang joined Orbix. Should the billing queue move to Kafka?"}])
    filled.merge("张伟", "Wei Zhang")
    filled.done(filled.digest("gpu").actions[0].key)
    filled.note("I think the billing queue is too slow.", about="orbix")
    followed = contents(filled)
    assert "Mira Holt" not in str(written)
    assert "Ada Quill" in str(before)
    assert "Ada Quill" not in str(followed)
    filled.rebuild_mirror()
    assert followed == contents(filled)


@pytest.mark.parametrize("gone", ["nothing", "extra and setting"])
def test_forget_reaches_its_bytes(tmp_path, no_ladybug, gone):
    with opened(tmp_path, enabled=True) as memory:
        memory.add_texts([*NOTES, SECRET])
    assert any("mirror" in path.parts for path in holding(tmp_path / "store", b"zebra77"))
    if gone != "nothing":
        no_ladybug()
    with opened(tmp_path, enabled=gone == "nothing") as memory:
        memory.forget("secret")
        assert holding(tmp_path / "store", b"zebra77") == []
        if gone == "nothing":
            assert memory.cypher(IDS).rows == [["gpu"], ["orbix"]]


@pytest.mark.slow
def test_forget_does_not_wait_for_a_pass_nor_is_it_undone_by_one(filled, tmp_path, monkeypatch):
    filled.add_texts([SECRET])
    writing, write = threading.Event(), database.write

    def stuck_once(path, statements, heed):
        if not writing.is_set():
            write(path, statements, heed)
            writing.set()
            until(heed)
        write(path, statements, heed)

    monkeypatch.setattr(database, "write", stuck_once)
    with opened(tmp_path) as other, ThreadPoolExecutor(1) as pool:
        asked = pool.submit(other.cypher, IDS)
        assert writing.wait(120)
        filled.forget("secret")
        assert asked.result().rows == [["gpu"], ["orbix"]]
    assert holding(tmp_path / "store", b"zebra77") == []


@pytest.mark.slow
def test_a_crash_of_ladybug_blocks_no_write_shows_in_status_and_is_retried(tmp_path, monkeypatch):
    (crashing := tmp_path / "crashing.py").write_text("import os; os._exit(9)")
    monkeypatch.setattr(follower, "POLL_SECONDS", 0.01)
    monkeypatch.setattr(follower, "LONGEST_PAUSE", 0.05)
    with opened(tmp_path, enabled=True) as memory:
        with monkeypatch.context() as broken:
            broken.setattr(runner, "__file__", str(crashing))
            assert memory.add_texts(NOTES).failed == []
            status = until(lambda: (its := memory.status().mirror).failures > 1 and its)
            assert (status.state, status.lag) == ("failing", 2)
            assert "exit code 9" in status.error
        until(lambda: memory.status().mirror.state == "current")


def test_a_query_cannot_change_it(filled, tmp_path):
    before = contents(filled)
    for query, cause in {
        "MATCH (n) DETACH DELETE n": "read-only",
        "DROP TABLE LINK": "read-only",
        "CHECKPOINT": "read-only",
        f"// a copy\nPROFILE COPY (RETURN 1) TO '{tmp_path}/out.csv'": "read-only",
        f"RETURN 1; COPY (RETURN 1) TO '{tmp_path}/out.csv'": "multiple statements",
        "": "Begin the query",
    }.items():
        with pytest.raises(InputError, match=cause):
            filled.cypher(query)
    assert not (tmp_path / "out.csv").exists()
    assert contents(filled) == before


def test_without_the_extra_the_error_says_how_to_install_it(memory, no_ladybug):
    no_ladybug()
    with pytest.raises(InputError, match=r'pip install "\.\[graph\]"'):
        memory.cypher(IDS)
    assert memory.status().mirror is None


def test_the_setting_turns_it_off(tmp_path):
    with opened(tmp_path, enabled=False) as memory, pytest.raises(InputError, match=r"mirror\.enabled"):
        memory.cypher(IDS)


def test_the_command_queries_and_repairs_it(filled, tmp_path, capsys):
    store = ["--store", str(tmp_path / "store")]
    query = "MATCH (e:Entity {name: $name}) RETURN e.name AS name, e.type AS type"
    assert run(["cypher", "--param", "name=张伟", query, *store]) == 0
    assert capsys.readouterr().out.split() == ["name", "type", "张伟", "Agent", "1", "row"]
    next(tmp_path.rglob("graph.lbug")).write_bytes(b"damaged")
    with pytest.raises(StoreError, match="--rebuild"):
        filled.cypher(IDS)
    assert run(["cypher", "--rebuild", "--json", *store]) == 0
    assert json.loads(capsys.readouterr().out)["state"] == "current"
    assert run(["cypher", *store]) == 1


@pytest.mark.slow
def test_several_processes_share_it(filled, tmp_path):
    command = [sys.executable, "-m", "hbrain", "cypher", IDS, "--json", "--store", str(tmp_path / "store")]
    with ThreadPoolExecutor(3) as pool:
        outputs = list(pool.map(subprocess.check_output, [command] * 3))
    assert [json.loads(output)["rows"] for output in outputs] == [[["gpu"], ["orbix"]]] * 3
