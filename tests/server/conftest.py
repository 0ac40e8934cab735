import pytest
from server.running import running


@pytest.fixture
def server(tmp_path):
    """A server with no tokens, on the same store as the fixture `memory`."""
    with running(tmp_path / "store") as server:
        yield server
