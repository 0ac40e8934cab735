import json
import multiprocessing
import signal
import socket
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import httpx2
import pytest
from server.running import bearer, running

from hbrain.cli import run


@pytest.fixture
def hbrain(capsys, tmp_path):
    def hbrain(*arguments):
        code = run([*arguments, "--store", str(tmp_path / "store")])
        return code, *capsys.readouterr()

    return hbrain


def until(condition):
    deadline = time.monotonic() + 240
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.1)


def test_a_token_works_from_its_making_to_its_revoking(hbrain, server):
    token = hbrain("tokens", "create", "王芳", "--role", "editor", "--role", "人事=reader")[1].strip()
    hbrain("tokens", "create", "root", "--role", "*=owner")
    assert server.gateway.caller(token).roles == {"default": "editor", "人事": "reader"}
    listed = hbrain("tokens")[1]
    assert "editor in default, reader in 人事" in listed and "owner in every space" in listed and token not in listed
    assert server.http.get("/v1/models", headers=bearer(token)).status_code == 200
    assert json.loads(hbrain("tokens", "revoke", "王芳", "--json")[1])["name"] == "王芳"
    assert server.http.get("/v1/models", headers=bearer(token)).status_code == 401
    assert "last token" in hbrain("tokens", "revoke", "root")[2]


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        (("tokens", "create", "ann"), "is taken"),
        (("tokens", "create", "local"), "is taken"),
        (("tokens", "create", "bob", "--role", "boss"), "reader, editor, owner"),
        (("tokens", "create"), "tokens create NAME"),
        (("tokens", "revoke", "bob"), "No token has the name"),
        (("serve", "--port", "70000"), "server.port"),
    ],
)
def test_a_mistake_gets_one_line(hbrain, arguments, said):
    hbrain("tokens", "create", "ann")
    code, _, err = hbrain(*arguments)
    assert code == 1 and said in err and err.count("\n") == 1


def test_serve_refuses_other_addresses_without_tokens(hbrain, monkeypatch):
    monkeypatch.setattr(socket, "create_server", lambda *_, **__: pytest.fail("it would have listened"))
    code, _, err = hbrain("serve", "--host", "0.0.0.0")
    assert code == 1 and "hbrain tokens create" in err


def test_serve_says_that_a_port_is_taken(hbrain):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        code, _, err = hbrain("serve", "--port", str(taken.getsockname()[1]))
    assert code == 1 and "Cannot listen" in err


@pytest.mark.parametrize("command", ["serve", "mcp"])
def test_without_the_extra_the_install_command_is_named(command):
    lacking = "import sys; sys.modules.update(dict.fromkeys(['fastapi', 'mcp', 'uvicorn']))"
    lacking += "; from hbrain.cli import main; main()"
    ended = subprocess.run([sys.executable, "-c", lacking, command], capture_output=True, text=True, check=False)
    assert ended.returncode == 1 and ended.stderr.strip().endswith("pip install 'hbrain[server]'")


@pytest.mark.slow
@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_serve_reads_uploads_in_its_worker_and_leaves_no_process_behind(tmp_path, stop):
    command = [sys.executable, "-m", "hbrain", "serve", "--port", "0", "--store", tmp_path / "store", "--json"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        try:
            with httpx2.Client(
                base_url=json.loads(process.stdout.readline())["page"], timeout=240, trust_env=False
            ) as http:
                upload = http.post("/api/v1/spaces/default/add", files={"files": ("a.md", b"Ada founded Orbix.")})
                until(lambda: http.get(upload.headers["Location"]).json()["status"] == "understood")
        finally:
            process.send_signal(stop)
        _, complaints = process.communicate(timeout=240)  # its children hold the pipes open for as long as they live
    assert stop == signal.SIGKILL or (process.returncode, complaints) == (0, b"")


@pytest.mark.slow
def test_a_crowd_of_searches_spreads_over_processes_and_outlives_one(memory, tmp_path):
    memory.add_texts([{"id": str(n), "text": f"Acme supplies part {n}."} for n in range(8)])
    others = set(multiprocessing.active_children())
    with running(tmp_path / "store", workers=2, requests_per_second=10**6) as server, ThreadPoolExecutor(8) as clients:

        def helpers_after_a_crowd():
            replies = clients.map(lambda n: server.post("default", "search", question=f"part {n}").json(), range(8))
            assert [reply["evidence"][0]["document"] for reply in replies] == list("01234567")
            return set(multiprocessing.active_children()) - others

        until(helpers_after_a_crowd)
        (helper,) = helpers_after_a_crowd()
        helper.kill()
        until(lambda: helpers_after_a_crowd() - {helper})
    assert set(multiprocessing.active_children()) == others
