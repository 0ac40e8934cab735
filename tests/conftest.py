import os

import pytest
from team import servers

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
    monkeypatch.setenv("HBRAIN_STORAGE__CACHE", str(home / "cache"))


@pytest.fixture
def memory(tmp_path):
    with Memory(tmp_path / "store") as memory:
        yield memory


@pytest.fixture(scope="session")
def programs():
    with servers.installed() as prefix:
        yield prefix


@pytest.fixture(scope="session")
def postgres(programs):
    server = servers.Postgres(programs)
    yield server
    server.crash()


@pytest.fixture(scope="session")
def minio(programs):
    server = servers.Minio(programs)
    yield server
    server.crash()


@pytest.fixture
def team_store(postgres, minio, no_user_settings, monkeypatch):
    """The URL of a new PostgreSQL store, whose originals go to MinIO."""
    for name, value in minio.settings.items():
        monkeypatch.setenv(f"HBRAIN_STORAGE__S3__{name.upper()}", value)
    monkeypatch.setenv("NO_PROXY", "127.0.0.1")
    with postgres.database() as url:
        yield url


@pytest.fixture(params=["sqlite", pytest.param("postgresql", marks=pytest.mark.slow)])
def store(request, tmp_path):
    """A new store of each kind in turn."""
    return tmp_path / "store" if request.param == "sqlite" else request.getfixturevalue("team_store")
