import json
import os
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest

from hbrain.errors import ModelError
from hbrain.providers.downloads import cached, spacy_model


@pytest.fixture
def empty_mirror(tmp_path):
    """The URL of a server that has no model."""
    (channel := tmp_path / "mirror" / "noarch").mkdir(parents=True)
    (channel / "repodata.json").write_text(json.dumps({"info": {"subdir": "noarch"}, "packages": {}}))
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=channel.parent)) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


def test_a_failed_download_gets_one_line_that_says_what_to_do(tmp_path, empty_mirror):
    environment = {"HF_ENDPOINT": empty_mirror, "HF_HOME": str(tmp_path / "hub"), "HBRAIN_MODELS": str(tmp_path / "m")}
    run = subprocess.run([sys.executable, "-m", "hbrain", "models"], env=os.environ | environment, capture_output=True)
    (line,) = run.stderr.decode().splitlines()
    assert run.returncode == 1
    assert all(words in line for words in ("MiniLM", "HF_ENDPOINT", "hbrain models", str(tmp_path / "m")))
    assert not [path for path in (tmp_path / "m").iterdir() if path.is_dir()]


def test_a_channel_without_the_parser_is_named(tmp_path, empty_mirror):
    with pytest.raises(ModelError, match=r"en_core_web_sm .*no such spaCy 3\.8 pipeline.*HBRAIN_CONDA_CHANNEL"):
        spacy_model("en_core_web_sm", tmp_path / "models", empty_mirror)


def test_a_download_that_breaks_off_leaves_nothing_and_can_be_repeated(tmp_path):
    def break_off(target):
        (target / "weights").write_text("half")
        raise ConnectionError("reset")

    (killed := tmp_path / "hbrain-unfinished-1").mkdir()
    (killed / "weights").touch()
    with pytest.raises(ModelError, match="reset"):
        cached(tmp_path / "model", "model", break_off)
    assert not list(tmp_path.rglob("weights"))
    assert cached(tmp_path / "model", "model", lambda target: (target / "weights").touch()).joinpath("weights").exists()


def test_a_model_is_fetched_once_however_many_ask(tmp_path):
    fetches = []
    with ThreadPoolExecutor(4) as threads:
        folders = set(threads.map(lambda _: cached(tmp_path / "model", "model", fetches.append), range(8)))
    assert (len(fetches), folders) == (1, {tmp_path / "model"})
