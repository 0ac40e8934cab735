import pytest
from llm.scripted import Server

from hbrain import Memory


@pytest.fixture
def memory(store):
    """The tests in this folder run on both databases."""
    with Memory(store) as memory:
        yield memory


@pytest.fixture
def server():
    server = Server()
    yield server
    server.stop()


@pytest.fixture
def queue(memory, monkeypatch):
    """Queue texts as a process would that died before it could work on them."""

    def queue(texts):
        with monkeypatch.context() as patch:
            patch.setattr(memory._engine.librarian, "_work", lambda *_, **__: None)
            memory.add_texts(texts)

    return queue
