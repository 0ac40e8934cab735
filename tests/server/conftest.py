import pytest
from server.running import running


@pytest.fixture
def server(tmp_path):
    """A server with no tokens, on the same store as the fixture `memory`."""
    with running(tmp_path / "store") as server:
        yield server


@pytest.fixture(scope="module")
def idle_server(tmp_path_factory):
    """For tests that change nothing."""
    with running(tmp_path_factory.mktemp("idle")) as server:
        yield server
