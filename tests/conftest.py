import os

import pytest

from hbrain import Memory
from hbrain.language.parser import Parser
from hbrain.settings import Settings


@pytest.fixture(scope="session")
def parser():
    return Parser(Settings())


@pytest.fixture(autouse=True)
def no_user_settings(monkeypatch, tmp_path_factory):
    """Keep the developer's own store, config.yaml and endpoints out of the tests."""
    for name in list(os.environ):
        if name.startswith("HBRAIN_") and name not in ("HBRAIN_MODELS", "HBRAIN_CONDA_CHANNEL"):
            monkeypatch.delenv(name)
    home = tmp_path_factory.mktemp("home")
    monkeypatch.setenv("XDG_CONFIG_HOME", str(home))
    monkeypatch.setenv("HBRAIN_STORE", str(home / "store"))


@pytest.fixture
def memory(tmp_path):
    with Memory(tmp_path / "store") as memory:
        yield memory
