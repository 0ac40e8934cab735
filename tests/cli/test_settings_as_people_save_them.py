import pytest

from hbrain import HBrainError, Settings

YAML = "# 设置\nspace: 质量部\nllm:\n  base_url: http://127.0.0.1:9/v1\n  model: small\n"


@pytest.fixture
def config(tmp_path, monkeypatch):
    """Where the user's own config.yaml belongs."""
    monkeypatch.setattr("platformdirs.user_config_path", lambda name: tmp_path / "config")
    (tmp_path / "config").mkdir()
    return tmp_path / "config" / "config.yaml"


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
@pytest.mark.parametrize(
    ("mark", "encoding"),
    [("", "utf-8"), ("\ufeff", "utf-8"), ("\ufeff", "utf-16-le"), ("\ufeff", "utf-16-be"), ("", "gb18030")],
)
def test_any_editors_encoding_is_read(config, mark, encoding, line_end):
    config.write_bytes((mark + YAML.replace("\n", line_end)).encode(encoding))
    settings = Settings.load()
    assert (settings.space, settings.llm.model) == ("质量部", "small")


@pytest.mark.parametrize("config_home", ["", "."])
def test_nothing_is_read_from_the_current_folder(tmp_path, monkeypatch, config_home):
    (tmp_path / "hbrain").mkdir()
    for name in ("config.yaml", "hbrain/config.yaml"):
        (tmp_path / name).write_text(YAML, "utf-8")
    (tmp_path / ".env").write_text("HBRAIN_SPACE=stranger\n")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("HOME", str(tmp_path / "home"))
    monkeypatch.setenv("XDG_CONFIG_HOME", config_home)
    settings = Settings.load()
    assert (settings.space, settings.llm.configured) == ("default", False)


def test_an_option_beats_a_variable_which_beats_the_file(hbrain, config, monkeypatch):
    config.write_text(YAML, "utf-8")
    assert hbrain("status", "--json").json["space"] == "质量部"
    monkeypatch.setenv("HBRAIN_SPACE", "variable")
    monkeypatch.setenv("HBRAIN_LLM__MODEL", "large")
    assert hbrain("status", "--json").json["space"] == "variable"
    assert hbrain("status", "--space", "option", "--json").json["space"] == "option"
    assert (Settings.load().llm.model, Settings.load().llm.base_url) == ("large", "http://127.0.0.1:9/v1")


def test_a_named_file_replaces_the_users_even_if_that_is_broken(hbrain, config, tmp_path):
    config.write_text("space: [")
    (tmp_path / "other.yaml").write_text("space: 2025")
    assert hbrain("status", "--config", tmp_path / "other.yaml", "--json").json["space"] == "2025"


def test_a_relative_folder_is_beside_the_file(config, monkeypatch):
    monkeypatch.delenv("HBRAIN_STORE")
    config.write_text("store: brain")
    assert Settings.load().store == config.parent / "brain"


@pytest.mark.parametrize("text", ["", "# nothing yet\n", "space:\nllm:\n  model:\n"])
def test_blanks_keep_the_defaults(config, text):
    config.write_text(text)
    assert Settings.load().space == "default"


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"spcae: home", "spcae cannot be used: there is no such setting"),
        (b"llm:\n  retries: many", "llm.retries"),
        (b"llm:\n\tmodel: small", "line 2"),
        (b'llm:\n  api_key: "sk-secret\n', "not YAML"),
        (b"space: 2025-13-45", "not YAML"),
        ("space：质量部".encode(), "name: value"),
        (b"\x81\xff\x00", "UTF-8"),
    ],
)
def test_a_mistake_is_named_without_quoting_a_key(config, data, cause):
    config.write_bytes(data)
    with pytest.raises(HBrainError, match=cause) as raised:
        Settings.load()
    assert "secret" not in str(raised.value)
