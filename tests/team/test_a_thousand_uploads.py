import os
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import httpx2
import pytest
from team.servers import PASSWORD, answers, eventually, free_port

from hbrain import Memory

UPLOADS = 1000
SPACE = "api/v1/spaces/default"
SHORT_LEASES = "from hbrain import cli; from hbrain.store import jobs; jobs.LEASE_SECONDS = 20; cli.main()"


@pytest.fixture
def start(team_store, tmp_path):
    """Run a command as on a machine of its own, which shares no file with the others."""
    with ExitStack() as stack:

        def start(name, *arguments):
            own = {"STORE": team_store, "STORAGE__CACHE": str(tmp_path / name), "STORAGE__QUEUE_ONLY": "true"}
            process = subprocess.Popen(
                [sys.executable, "-c", SHORT_LEASES, *arguments],
                env=os.environ | {f"HBRAIN_{key}": value for key, value in own.items()},
                stdout=(log := stack.enter_context((tmp_path / f"{name}.log").open("w"))),
                stderr=log,
            )
            stack.enter_context(process)
            stack.callback(process.kill)
            return process

        yield start


def upload(client, servers, number):
    """As a client should: again after a 503, though the first try may have been stored."""

    def accepted():
        file = f"{number}.md", f"Crate {number} holds pears."
        reply = client.post(f"{servers[number % 2]}/{SPACE}/add", files={"files": file})
        assert reply.status_code in (202, 429, 503), reply.text
        return reply.status_code == 202

    eventually(accepted)


@pytest.mark.slow
def test_each_is_understood_once_though_a_worker_is_killed_and_the_database_crashes(
    start, team_store, postgres, minio, tmp_path
):
    def count(rows):
        return postgres.sql(team_store, f"SELECT count(*) FROM {rows}")[0][0]

    def killed_at_work():
        """Frozen first, to see that it holds jobs."""
        workers[0].send_signal(signal.SIGSTOP)
        owners = [sign.stem for sign in (tmp_path / "worker0").glob("*/spaces/*/workers/*")]
        busy = any(count(f"jobs WHERE owner = '{owner}'") for owner in owners)
        workers[0].send_signal(signal.SIGKILL if busy else signal.SIGCONT)
        return busy

    ports = free_port(), free_port()
    for port in ports:
        start(f"server{port}", "serve", "--port", str(port), "--workers", "1")
    workers = [start(f"worker{number}", "worker") for number in range(3)]
    servers = [f"http://127.0.0.1:{port}" for port in ports]
    eventually(lambda: all(answers(f"{server}/health") for server in servers))

    with httpx2.Client(trust_env=False, timeout=180) as client, ThreadPoolExecutor(8) as threads:
        first = threads.map(lambda number: upload(client, servers, number), range(UPLOADS // 2))
        eventually(killed_at_work)
        list(first)
        second = threads.map(lambda number: upload(client, servers, number), range(UPLOADS // 2, UPLOADS))
        eventually(lambda: count("jobs WHERE owner IS NOT NULL") and count("documents") > UPLOADS // 2, 600)
        postgres.crash()
        postgres.start()
        list(second)
        eventually(lambda: not count("jobs WHERE state != 'failed'"), 600)
        for server in servers:
            found = client.post(f"{server}/{SPACE}/search", json={"question": "What does crate 731 hold?"})
            assert found.json()["evidence"][0]["document"] == "731.md"

    with Memory(team_store) as memory:
        assert {(d.id, d.status) for d in memory.documents()} == {(f"{n}.md", "understood") for n in range(UPLOADS)}
        assert len(minio.objects(memory._space.database.folder.name)) == UPLOADS
    # The change log has a row for each commit about a document: one when it is stored, and one when it is understood.
    commits = postgres.sql(team_store, "SELECT count(*) FROM changes GROUP BY document")
    assert commits == [(2,)] * UPLOADS
    for survivor in workers[1:]:
        assert survivor.poll() is None
        survivor.terminate()
        assert survivor.wait() == 130
    assert not any(PASSWORD in log.read_text() for log in tmp_path.glob("*.log"))
