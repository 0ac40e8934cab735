import pytest
from llm.scripted import Server, error

from hbrain import Memory
from hbrain.settings import Settings
from hbrain.settings.llm import LlmSettings
from hbrain.store import decisions

NOTES = {
    "a": "The kiln room has a skylight.",
    "b": "The kiln room does not have a skylight.",
    "c": "The Orbix van costs 900 euros.",
    "d": "The Orbix van costs 700 euros.",
}


def believe_only_the_kiln(call):
    return {"pairs": [{"id": id, "conflict": "kiln" in text} for id, text in call.texts.items()]}


@pytest.fixture
def server():
    server = Server()
    server.script = believe_only_the_kiln
    yield server
    server.stop()


@pytest.fixture
def memory(server, tmp_path):
    llm = LlmSettings(base_url=server.url, model="scripted", read=False)
    with Memory(tmp_path / "store", settings=Settings(llm=llm)) as memory:
        memory.add_texts([{"id": id, "text": text} for id, text in NOTES.items()])
        yield memory


def verdicts(memory):
    with memory._space.reading() as tx:
        return [one.documents for one in decisions.of_kind(tx, "conflict verdict")]


def test_it_is_asked_once_and_searches_heed_it_without_asking(memory, server):
    assert len(memory.search("What does the Orbix van cost?").conflicts) == 1
    assert not server.calls
    (found,) = memory.conflicts()
    assert (found.a.document, found.confirmed_by) == ("a", "scripted")
    assert memory.conflicts() == memory.search("Has the kiln room a skylight?").conflicts == [found]
    assert memory.search("What does the Orbix van cost?").conflicts == []
    assert len(memory.conflicts(confirm=False)) == 2
    assert len(server.calls) == 1


def test_a_verdict_goes_with_either_document(memory):
    memory.conflicts()
    memory.forget("b")
    assert verdicts(memory) == [("c", "d")]


def test_none_is_kept_on_a_document_that_is_forgotten_meanwhile(memory, server):
    server.script = lambda call: memory.forget("a") and believe_only_the_kiln(call)
    memory.conflicts()
    assert verdicts(memory) == [("c", "d")]


@pytest.mark.parametrize("reply", [error(401, "bad key"), "{}", {"pairs": [{"id": 7, "conflict": False}]}])
def test_when_it_fails_the_conflicts_stay_and_say_so(memory, server, reply):
    server.script = lambda call: reply
    found = memory.conflicts()
    assert len(found) == 2
    assert all("not confirmed: the LLM failed" in one.reason and not one.confirmed_by for one in found)
    assert verdicts(memory) == []
    server.script = believe_only_the_kiln
    assert len(memory.conflicts()) == 1


def test_requests_are_bounded(memory, server):
    trees = ["Alder", "Birch", "Cedar", "Damson", "Elm", "Fir", "Gorse", "Hazel", "Ivy", "Juniper", "Kauri"]
    memory.add_texts([{"text": f"The {tree} hall {verb} a stage."} for tree in trees for verb in ("has", "lacks")])
    memory.conflicts()
    assert [len(call.texts) for call in server.calls] == [10, 3]
