import pytest
from cli.conftest import hbrain  # noqa: F401
from llm.conftest import open_memory, server  # noqa: F401
from rules.texts import DOCUMENTS

from hbrain import Memory


@pytest.fixture(scope="session")
def ruled(tmp_path_factory):
    """A memory of three sets of rules, which tests only read."""
    with Memory(tmp_path_factory.mktemp("ruled")) as memory:
        memory.add_texts([{"id": id, "text": text} for id, text in DOCUMENTS.items()])
        yield memory
