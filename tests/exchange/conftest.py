import pytest
from fixtures.make_store import fill

from hbrain import Memory


@pytest.fixture
def filled(memory):
    fill(memory)
    return memory


@pytest.fixture
def empty(tmp_path):
    with Memory(tmp_path / "other") as memory:
        yield memory
