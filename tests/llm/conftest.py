from contextlib import ExitStack

import pytest
from llm.scripted import Server

from hbrain import Memory
from hbrain.providers.llm import Llm, endpoint
from hbrain.settings import Settings
from hbrain.settings.llm import LlmSettings


@pytest.fixture(autouse=True)
def short_pauses(monkeypatch):
    monkeypatch.setattr(endpoint, "FIRST_PAUSE_SECONDS", 0.001)


@pytest.fixture
def server():
    server = Server()
    yield server
    server.stop()


@pytest.fixture
def connect(server):
    """Make an `Llm` for the scripted server."""
    with ExitStack() as stack:

        def connect(on_spent=lambda *_: None, **settings):
            llm = Llm(LlmSettings(**{"base_url": server.url, "model": "scripted"} | settings), on_spent)
            stack.callback(llm.close)
            return llm

        yield connect


@pytest.fixture
def open_memory(server, tmp_path):
    """Open the test's store, with the scripted server as its LLM."""
    with ExitStack() as stack:

        def open_memory(space="default", **settings):
            llm = LlmSettings(**{"base_url": server.url, "model": "scripted"} | settings)
            return stack.enter_context(Memory(tmp_path / "store", space, settings=Settings(llm=llm)))

        yield open_memory
