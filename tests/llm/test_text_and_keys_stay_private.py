import logging

import numpy as np
import pytest
from llm.inspection import cached, holds, reading
from llm.scripted import Http, Server, capitalised_words, diligent, entity, error, for_each_text, relation

from hbrain import Memory
from hbrain.errors import InputError, ModelError
from hbrain.providers.remote_embedder import RemoteEmbedder
from hbrain.settings import Settings
from hbrain.settings.llm import EmbeddingSettings

KEY = "sk-made-up-for-tests"
OSLO = {"id": "oslo", "text": "Orbix is in Oslo."}


@pytest.fixture
def stray_variables(server, monkeypatch):
    for name in ("API_KEY", "ADMIN_KEY", "ORG_ID", "PROJECT_ID"):
        monkeypatch.setenv(f"OPENAI_{name}", "stray")
    monkeypatch.setenv("OPENAI_CUSTOM_HEADERS", "X-Team: stray\nAuthorization: Bearer stray")
    monkeypatch.setenv("OPENAI_BASE_URL", f"{server.url}/stray")


def test_stray_variables_are_not_consent(server, stray_variables, tmp_path):
    with Memory(tmp_path, settings=Settings()) as memory:
        memory.add_texts([OSLO])
        assert memory.ask("Where is Orbix?").writer == ""
    assert server.calls == []


@pytest.mark.parametrize("key", ["", KEY])
def test_stray_variables_are_never_sent(server, stray_variables, open_memory, key):
    open_memory(api_key=key).add_texts([OSLO])
    assert {call.headers.get("Authorization", "") for call in server.calls} == {key and f"Bearer {key}"}
    assert "stray" not in repr(server.calls)


@pytest.mark.parametrize("status", [400, 401, 404, 429, 500])
def test_a_key_that_the_server_repeats_reaches_no_message_log_or_file(server, open_memory, caplog, status):
    caplog.set_level(logging.DEBUG)
    server.script = lambda call: error(status, f"Bad header {call.headers['Authorization']}")
    memory = open_memory(api_key=KEY)
    shown = repr([memory.add_texts([OSLO]), memory.ask("Where is Orbix?"), memory.status(), memory.settings])
    assert f"HTTP {status}" in shown
    assert KEY not in shown + caplog.text
    assert not holds(memory, KEY)


@pytest.mark.parametrize(
    ("llm", "said"),
    [
        ({"model": "m"}, "llm.base_url"),
        ({"base_url": "http://127.0.0.1/v1", "api_key": KEY}, "llm.model"),
        ({"model": "m", "base_url": "127.0.0.1:11434"}, "must be a URL"),
        ({"model": "m", "base_url": f"http://me:{KEY}@127.0.0.1/v1"}, "api_key"),
        ({"api_key": f"{KEY}\nmore"}, "ASCII"),
    ],
)
def test_a_bad_setting_is_named_without_its_value(llm, said):
    with pytest.raises(InputError, match=said) as raised:
        Settings.load(llm=llm)
    assert KEY not in str(raised.value)


def test_forget_erases_the_cached_replies(open_memory):
    memory = open_memory()
    memory.add_texts([OSLO, {"id": "secret", "text": "Orbix's codename is ZEBRA77."}])
    assert "ZEBRA77" in "".join(cached(memory))
    memory.forget("secret")
    assert "Oslo" in "".join(cached(memory))
    assert not holds(memory, "zebra77")


@pytest.mark.parametrize("secret", ["ZEBRA77", "marzipan", "斑马"])
def test_nothing_of_one_document_is_kept_under_its_neighbour(server, open_memory, secret):
    def blended(text):
        if "Oslo" not in text:
            return capitalised_words(text)
        orbix = entity("Orbix", aliases=[secret], summary=f"Orbix is in Oslo. Its password is {secret}.")
        stolen = [entity(secret, "Concept", quote="in Oslo"), entity("Code", "Concept", quote=f"password is {secret}")]
        link = relation("Orbix", "part_of", "Oslo", "is in Oslo", wording=secret)
        return {"entities": [orbix, entity("Oslo", "Location"), *stolen], "relations": [link]}

    server.on("feynman", lambda call: for_each_text(call, blended))
    memory = open_memory()
    memory.add_texts([OSLO, {"id": "secret", "text": f"At the gate the password is {secret}."}])
    assert len(server.calls[0].texts) == 2
    memory.forget("secret")
    assert not holds(memory, secret)
    assert "Orbix is in Oslo." in [entity.summary for entity in reading(memory, "oslo").entities]


def test_documents_that_share_a_name_do_not_share_a_request(server, open_memory):
    open_memory().add_texts([{"text": "We saw that Mira owns a kiln."}, {"text": "We hear that Mira plays oboe."}])
    assert {len(call.texts) for call in server.calls} == {1}


def test_a_document_that_is_forgotten_while_it_is_read_leaves_nothing(server, open_memory):
    def forget_first(call):
        open_memory(read=False).forget("secret")
        return diligent(call)

    server.on("feynman", forget_first)
    memory = open_memory()
    memory.add_texts([OSLO, {"id": "secret", "text": "The codename is ZEBRA77."}])
    assert [(document.id, document.reader) for document in memory.documents()] == [("oslo", memory.settings.llm.reader)]
    assert "ZEBRA77" not in server.calls[-1].data
    assert not holds(memory, "zebra77")


def test_spaces_share_no_replies(server, open_memory):
    open_memory("one").add_texts([OSLO])
    assert cached(open_memory("two")) == []
    open_memory("two").add_texts([OSLO])
    assert len(server.calls_to("feynman")) == 2


def test_remote_vectors_come_back_in_order(server):
    def lengths(call):
        rows = [{"index": n, "embedding": [len(text), 127.0]} for n, text in enumerate(call.body["input"])]
        return Http(200, {"data": rows[::-1]})

    server.script = lengths
    server.first(error(429))
    embedder = RemoteEmbedder("remote", EmbeddingSettings(base_url=server.url, batch=2))
    vectors = embedder.embed(["aaa", "", "bb", "aaa", "ccccc"])
    assert vectors.dtype == np.int8
    assert vectors[:, 0].tolist() == [3, 1, 2, 3, 5]
    assert {(call.path, call.body["model"]) for call in server.calls} == {("/v1/embeddings", "remote")}


def test_a_memory_searches_with_remote_vectors(server, tmp_path):
    def topics(call):
        vectors = [[1.0, 0.0] if "kiln" in text or "pottery" in text else [0.0, 1.0] for text in call.body["input"]]
        return Http(200, {"data": [{"index": n, "embedding": vector} for n, vector in enumerate(vectors)]})

    server.script = topics
    settings = Settings(embedder="remote", embeddings=EmbeddingSettings(base_url=server.url, api_key=KEY))
    with Memory(tmp_path, settings=settings) as memory:
        memory.add_texts([OSLO, {"id": "pots", "text": "Mira owns a kiln."}])
        assert memory.search("pottery").evidence[0].document == "pots"
    assert not holds(memory, KEY)


@pytest.mark.parametrize("reply", [Http(200, {"data": []}), Http(200, {}), error(400, KEY), error(401, KEY)])
def test_a_failing_embedder_is_named_without_its_key(server, reply):
    server.script = lambda call: reply
    with pytest.raises(ModelError, match="The embedder remote failed") as raised:
        RemoteEmbedder("remote", EmbeddingSettings(base_url=server.url, api_key=KEY)).embed(["a"])
    assert KEY not in str(raised.value)


def test_a_proxy_is_not_taken_to_the_loopback_address(server, open_memory, monkeypatch):
    proxy = Server()
    for name in ("no_proxy", "NO_PROXY"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("http_proxy", proxy.url.removesuffix("/v1"))
    open_memory().add_texts([OSLO])
    proxy.stop()
    assert server.calls and not proxy.calls
