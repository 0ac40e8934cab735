"""Load a real server on 127.0.0.1: `python benchmarks/serving.py STORE BEIR_FOLDER`.

STORE is a folder that holds the set's corpus, and is filled if it is empty. The server gets a copy of it, so the run
leaves it as it was. The clients run in this process, on the same cores as the server, and each sends a bearer token.
"""

import argparse
import asyncio
import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import cycle
from pathlib import Path
from statistics import median, quantiles

import httpx2

from hbrain import Memory
from hbrain.documents import Record
from hbrain.evaluation import beir

SPACE = "/api/v1/spaces/default"
LONGEST_UPLOAD_SECONDS = 300


class Client:
    """One kept-alive connection. A general client would spend a tenth of a core that the server needs."""

    def __init__(self, port: int, token: str) -> None:
        self._port, self._streams = port, None
        self._head = f"POST {SPACE}/search HTTP/1.1\r\nHost: 127.0.0.1\r\nAuthorization: Bearer {token}\r\n"

    async def search(self, question: str) -> tuple[float, bool]:
        """The milliseconds that it took, and whether it returned evidence."""
        reader, writer = self._streams = self._streams or await asyncio.open_connection("127.0.0.1", self._port)
        body, start = json.dumps({"question": question}), time.perf_counter()
        writer.write(
            f"{self._head}Content-Type: application/json\r\nContent-Length: {len(body)}\r\n\r\n{body}".encode()
        )
        head = (await reader.readuntil(b"\r\n\r\n")).lower()
        reply = await reader.readexactly(int(head.partition(b"content-length:")[2].split()[0]))
        return (time.perf_counter() - start) * 1000, head.startswith(b"http/1.1 200") and b'"quote"' in reply

    def close(self) -> None:
        if self._streams:
            self._streams[1].close()


@contextmanager
def server(store: Path, workers: int | None) -> Iterator[httpx2.Client]:
    hbrain = [sys.executable, "-m", "hbrain"]
    made = subprocess.check_output(
        [*hbrain, "tokens", "create", "load", "--role", "editor", "--store", store, "--json"]
    )
    command = [*hbrain, "serve", "--host", "127.0.0.1", "--port", "0", "--store", store, "--json"]
    command += ["--workers", str(workers)] if workers else []
    uncapped = os.environ | {"HBRAIN_SERVER__REQUESTS_PER_SECOND": "100000"}
    with subprocess.Popen(command, stdout=subprocess.PIPE, env=uncapped) as process:
        try:
            url, bearer = json.loads(process.stdout.readline())["page"], f"Bearer {json.loads(made)['token']}"
            with httpx2.Client(base_url=url + SPACE, headers={"Authorization": bearer}, trust_env=False) as http:
                http.timeout = LONGEST_UPLOAD_SECONDS
                yield http
        finally:
            process.terminate()


def client_of(http: httpx2.Client) -> Client:
    return Client(http.base_url.port, http.headers["Authorization"].removeprefix("Bearer "))


async def load(http: httpx2.Client, questions: list[str], clients: int, going: Callable[[], bool]) -> str:
    """Each client asks again as soon as it has its answer."""
    asked, outcomes, start = cycle(questions), [], time.perf_counter()

    async def ask(client: Client) -> None:
        while going():
            outcomes.append(await client.search(next(asked)))
        client.close()

    await asyncio.gather(*(ask(client_of(http)) for _ in range(clients)))
    times, seconds = [took for took, _ in outcomes], time.perf_counter() - start
    return (
        f"{clients} clients: {len(times) / seconds:.0f} searches/s, p50 {median(times):.0f} ms, "
        f"p95 {quantiles(times, n=20)[-1]:.0f} ms, {sum(not ok for _, ok in outcomes)} errors in {len(times)}"
    )


def lasting(seconds: float) -> Callable[[], bool]:
    end = time.perf_counter() + seconds
    return lambda: time.perf_counter() < end


async def overhead(http: httpx2.Client, store: Path, questions: list[str]) -> str:
    """The same questions in turn through the library and over HTTP, twice, so that both sides' caches are warm."""
    client = client_of(http)
    with Memory(store) as memory:
        for _ in range(2):
            direct, remote = [], []
            for question in questions:
                start = time.perf_counter()
                memory.search(question)
                direct.append((time.perf_counter() - start) * 1000)
                remote.append((await client.search(question))[0])
    client.close()
    here, there = median(direct), median(remote)
    return f"p50 {here:.1f} ms in the library and {there:.1f} ms over HTTP, which adds {there - here:.1f} ms"


async def during_upload(http: httpx2.Client, questions: list[str], records: list[Record], clients: int) -> str:
    """Upload files to the space that is being searched, and search until all of them are understood."""

    def upload() -> float:
        start, patient = time.perf_counter(), lasting(LONGEST_UPLOAD_SECONDS)
        files = [("files", (f"{clients}-{n}.md", f"# {one.title}\n{one.text}")) for n, one in enumerate(records)]
        for first in range(0, len(files), 100):
            http.post("add", files=files[first : first + 100]).raise_for_status()
        while patient() and {"pending", "searchable"} & http.get("status").json()["jobs"].keys():
            time.sleep(1)
        return time.perf_counter() - start

    uploading = asyncio.ensure_future(asyncio.to_thread(upload))
    searched = await load(http, questions, clients, lambda: not uploading.done())
    return (
        f"{searched}; {len(records)} files in {uploading.result():.0f} s, jobs left {http.get('status').json()['jobs']}"
    )


async def measure(http: httpx2.Client, store: Path, data: beir.RetrievalSet, options: argparse.Namespace) -> None:
    questions = [question.text for question in data.questions]
    print("Overhead:  ", await overhead(http, store, questions[:200]), flush=True)
    print("Warming up:", await load(http, questions, options.clients, lasting(15)), flush=True)
    print("Load:      ", await load(http, questions, options.clients, lasting(options.seconds)), flush=True)
    for clients in (4, options.clients):
        print("Uploading: ", await during_upload(http, questions, data.corpus[: options.files], clients), flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("store", type=Path)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--clients", type=int, default=32)
    parser.add_argument("--seconds", type=float, default=30)
    parser.add_argument("--files", type=int, default=500)
    parser.add_argument("--workers", type=int)
    options = parser.parse_args()
    data = beir.load(options.folder)
    with Memory(options.store) as memory:
        if not memory.status().documents:
            memory.add(options.folder / "corpus.jsonl")
        memory.search(data.questions[0].text, learn=False)  # which leaves the index in its cache
    with tempfile.TemporaryDirectory(prefix="hbrain-") as scratch:
        store = Path(shutil.copytree(options.store, Path(scratch, "store")))
        with server(store, options.workers) as http:
            asyncio.run(measure(http, store, data, options))


if __name__ == "__main__":
    main()
