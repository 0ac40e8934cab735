import pytest
from ingest.views import best, decide, decided, holds, notes, texts, write
from llm.inspection import cached

from hbrain import HBrainError, Memory, Settings
from hbrain.ingest import upkeep
from hbrain.settings.llm import LlmSettings
from hbrain.store.decisions import Decision

SECRET = "Orbix's codename is ZEBRA77."


def test_a_forgotten_word_is_in_no_answer_export_or_byte(memory, tmp_path):
    folder = write(tmp_path / "in", {"place.md": "Orbix is in Oslo.", "zebra77.md": SECRET})
    place, secret = memory.add(folder).added
    decide(memory, Decision("note", "n1", '"ZEBRA77 is a poor name"', (secret,)))
    decide(memory, Decision("note", "n2", '"Oslo is far"', (place,)))
    assert "ZEBRA77" in memory.ask("What is Orbix's codename?").text and holds(memory, "zebra77")

    assert memory.forget(folder / "zebra77.md").documents == [secret]

    assert not holds(memory, "zebra77")
    said = memory.ask("What is Orbix's codename?").model_dump_json() + memory.entity("Orbix").model_dump_json()
    memory.export(tmp_path / "graph.graphml")
    assert "zebra77" not in (said + (tmp_path / "graph.graphml").read_text()).lower()
    assert [decision.key for decision in decided(memory)] == ["n2"]


def test_earlier_versions_go_too_while_another_memory_has_the_store_open(memory):
    with Memory(memory.settings.store) as other:
        for text in (SECRET * 400, "It is OKAPI12 now."):
            memory.add_bytes(text.encode(), "a.md")
            other.search("codename")
        memory.forget("a.md")
        assert not holds(memory, "zebra77") and not holds(memory, "okapi12")
        assert other.search("codename").evidence == []


def test_cached_replies_go_with_their_document(server, store):
    with Memory(store, settings=Settings(llm=LlmSettings(base_url=server.url, model="m"))) as memory:
        memory.add_texts(notes(a="Orbix is in Oslo.", b=SECRET))
        assert "ZEBRA77" in str(cached(memory))
        memory.forget("b")
        assert cached(memory) and not holds(memory, "zebra77")


def test_an_entity_keeps_only_its_living_sources(memory):
    memory.add_texts(notes(kiln="Mira Chen owns a kiln."))
    memory.forget("kiln")
    memory.add_texts(notes(oboe="Mira Chen plays oboe."))
    mira = memory.entity("Mira Chen")
    assert {mention.document for mention in mira.mentions} == {"oboe"} and "kiln" not in mira.model_dump_json()


def test_queued_and_failed_documents_can_be_forgotten(memory, queue):
    memory.add_bytes(b"ZEBRA77, and no PDF", "a.pdf")
    queue(notes(b=SECRET))
    memory.forget("a.pdf", "b")
    assert (memory.documents(), memory.jobs()) == ([], []) and not holds(memory, "zebra77")


def test_one_unknown_name_forgets_nothing(memory):
    memory.add_texts(notes(a="Pears ripen in May."))
    for names in (("a", "b"), ("",), ()):
        with pytest.raises(HBrainError):
            memory.forget(*names)
    assert best(memory, "pears").document == "a"


def test_a_folder_is_forgotten_only_by_a_path_that_ends_in_a_slash(memory, tmp_path):
    folder = write(tmp_path / "in", {"a/1.md": "One.", "a/b/2.md": "Two.", "ab/3.md": "Three.", "A/4.md": "Four."})
    memory.add(folder)
    with pytest.raises(HBrainError, match="in that folder"):
        memory.forget(folder / "a")
    memory.forget(f"{folder}/a/")
    assert sorted(texts(memory).values()) == ["Four.", "Three."]


def test_forgetting_again_finishes_a_scrub_that_was_cut_short(memory):
    memory.add_bytes(SECRET.encode(), "a.md")
    upkeep.hide(memory._space, ["a.md"])
    assert holds(memory, "zebra77")
    with pytest.raises(HBrainError, match="No document"):
        memory.forget("a.md")
    assert not holds(memory, "zebra77")


def test_without_waiting_it_is_hidden_at_once_and_scrubbed_by_the_close(memory):
    memory.add_texts(notes(a=SECRET))
    assert not memory.forget("a", wait=False).scrubbed
    assert memory.search("codename").evidence == []
    memory.close()
    assert not holds(memory, "zebra77")
