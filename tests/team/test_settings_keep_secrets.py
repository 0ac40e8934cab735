import sys

import pytest
from team.servers import free_port

from hbrain import HBrainError, Memory, Settings
from hbrain.cli import run


@pytest.mark.parametrize(
    "url", ["postgresql://ada:s3cret@127.0.0.1/brain", "postgres://ada@127.0.0.1/brain?password=s3cret"]
)
def test_a_store_prints_without_its_password(url):
    settings = Settings.load(store=url)
    assert str(settings.store) == "postgresql://ada@127.0.0.1/brain"
    assert "s3cret" not in f"{settings!r} {settings.model_dump()} {settings.model_dump_json()}"


@pytest.mark.parametrize(
    ("url", "reason"),
    [
        ("postgresql://ada:s3cret@{}/brain", "cannot be used: connection failed"),
        ("postgresql://ada:a@s3cret@{}/brain", "percent-encode"),
        ("postgresql://ada:s3cret/a@{}/brain", "percent-encode"),
        ("postgresql://ada:[s3cret@{}/brain", "percent-encode"),
        ("postgresql://ada:s3cret%zz@{}/brain", "write % as %25"),
        ("mysql://ada:s3cret@{}/brain", "a folder or a postgresql:// URL"),
    ],
)
def test_a_url_that_fails_gets_one_line_without_its_password(capsys, url, reason):
    assert run(["status", "--store", url.format(f"127.0.0.1:{free_port()}")]) == 1
    (line,) = capsys.readouterr().err.splitlines()
    assert reason in line and "s3cret" not in line


def test_without_the_extra_the_error_says_how_to_install_it(monkeypatch):
    monkeypatch.delitem(sys.modules, "hbrain.store.postgres", raising=False)
    monkeypatch.setitem(sys.modules, "psycopg", None)
    with pytest.raises(HBrainError, match=r"pip install 'hbrain\[team\]'"):
        Memory(f"postgresql://127.0.0.1:{free_port()}/brain")


def test_a_bucket_needs_its_endpoint_and_keys():
    with pytest.raises(HBrainError, match=r"storage\.s3 .* needs all of"):
        Settings.load(storage={"s3": {"bucket": "originals"}})


def test_a_config_file_names_a_store_and_a_cache_beside_itself(tmp_path):
    (tmp_path / "team.yaml").write_text("store: postgresql://127.0.0.1/brain\nstorage:\n  cache: near\n")
    with pytest.MonkeyPatch.context() as patch:
        patch.delenv("HBRAIN_STORE")
        patch.delenv("HBRAIN_STORAGE__CACHE")
        store = Settings.load(tmp_path / "team.yaml").store
    assert (store.url, store.storage.cache) == ("postgresql://127.0.0.1/brain", tmp_path / "near")
