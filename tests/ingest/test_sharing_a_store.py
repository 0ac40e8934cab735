import json
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
from ingest.views import best, notes, results, texts, write
from llm.scripted import Http

from hbrain import HBrainError, Memory, Settings
from hbrain.settings.llm import EmbeddingSettings

ORCHARD = notes(a="Ada founded Orbix.", b="Orbix is in Oslo.", c="Orbix is in Oslo.", d="张伟把GPU集群迁到了杭州。")


@pytest.mark.slow
def test_a_hundred_uploads_at_once_all_end_and_search_answers_meanwhile(memory):
    memory.add_texts(notes(first="Ada founded Orbix."))
    with ThreadPoolExecutor(16) as threads:
        adds = [threads.submit(memory.add_bytes, f"Crate {n} is full.".encode(), f"{n}.md") for n in range(100)]
        for add in adds[::10]:
            assert best(memory, "Who founded Orbix?").document == "first"
            add.result()
    assert [add.result().added for add in adds] == [[f"{n}.md"] for n in range(100)]
    assert (memory.status().documents, memory.jobs()) == (101, [])


def test_spaces_see_nothing_of_each_other(store, tmp_path):
    def fill(space):
        with Memory(store, space) as memory:
            for number in range(50):
                memory.add_bytes(f"The {space} crate {number} is full.".encode(), f"{number}.md", wait=False)
            memory.forget("0.md" if space == "amber" else "1.md")

    with ThreadPoolExecutor() as threads:
        list(threads.map(fill, ("amber", "cobalt")))
    for space, other in (("amber", "cobalt"), ("cobalt", "amber")):
        with Memory(store, space) as memory, Memory(tmp_path / space) as copy:
            exported = memory.export(tmp_path / f"{space}.zip")
            copy.restore(exported.path)
            assert len(texts(memory)) == exported.counts["originals"] == 49
            assert other not in str([texts(copy), [one["evidence"] for one in results(memory, f"{other} crate")]])


@pytest.mark.slow
def test_processes_that_share_a_new_store_store_each_document_once_and_rank_alike(store, tmp_path):
    folder = write(tmp_path / "in", {f"{n}.md": f"Orbix sent crate {n % 7} to Oslo." for n in range(150)})
    script = """if True:
        import json, sys, hbrain
        with hbrain.Memory(sys.argv[1]) as memory:
            assert not memory.add(sys.argv[2]).failed
            searches = (memory.search("Who sent a crate to Oslo?", learn=False) for _ in range(5))
            print(json.dumps([found.model_dump(mode="json", exclude={"id"}) for found in searches]))
    """
    command = [sys.executable, "-c", script, store, folder]
    runs = [subprocess.Popen(command, stdout=subprocess.PIPE, env=os.environ | {"PYTHONHASHSEED": s}) for s in "12"]
    rankings = [ranking for run in runs for ranking in json.loads(run.communicate()[0])]
    assert rankings == rankings[:1] * 10 and len(rankings[0]["evidence"]) == 10
    with Memory(store) as memory:
        assert (memory.status().passages, memory.jobs()) == (150, [])


@pytest.mark.parametrize("size", [8, 384])
def test_another_embedder_is_refused_until_reindex(memory, server, size):
    def embeddings(call):
        vectors = ([1 + text.count(chr(97 + n % 26)) for n in range(size)] for text in call.body["input"])
        return Http(200, {"data": [{"index": n, "embedding": vector} for n, vector in enumerate(vectors)]})

    server.script = embeddings
    memory.add_texts(ORCHARD)
    before = results(memory, "Who founded Orbix?")
    settings = Settings(embedder="other", embeddings=EmbeddingSettings(base_url=server.url))
    with Memory(memory.settings.store, settings=settings) as changed:
        for call in (lambda: changed.search("Orbix"), lambda: changed.add_texts(notes(e="Pears."))):
            with pytest.raises(HBrainError, match=r"MiniLM.*other.*reindex"):
                call()
        assert changed.reindex().embedded == 4 and best(changed, "Who founded Orbix?").document == "a"
        with pytest.raises(HBrainError, match=r"other.*MiniLM.*reindex"):
            memory.search("Orbix")
    memory.reindex()
    assert results(memory, "Who founded Orbix?") == before


def test_reindex_reads_again_what_an_older_reader_read(memory, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(memory._engine.reader, "name", "local-0")
        memory.add_texts(ORCHARD)
    assert memory.status().outdated == 4
    assert (memory.reindex().reread, memory.status().outdated, memory.reindex().reread) == (4, 0, 0)
