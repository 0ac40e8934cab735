"""A real PostgreSQL with pgvector and a real MinIO, installed from conda-forge and run on the loopback address."""

import asyncio
import itertools
import os
import secrets
import shutil
import socket
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

import httpx2
from filelock import FileLock

from hbrain.settings import Settings

PACKAGES = ["postgresql 18.*", "pgvector >=0.8", "minio-server"]
PASSWORD = f"pw{secrets.token_hex(8)}"
_USER = "nobody" if os.geteuid() == 0 else None  # PostgreSQL refuses root


@contextmanager
def installed() -> Iterator[Path]:
    """A folder that `nobody` can reach, with the programs in its `bin`. The downloads are cached between runs."""
    from rattler import VirtualPackage, install, solve

    async def fetch(prefix: Path) -> None:
        records = await solve([Settings().conda_channel], PACKAGES, virtual_packages=VirtualPackage.detect())
        await install(records, prefix, show_progress=False)

    with tempfile.TemporaryDirectory(prefix="hbrain-servers-") as folder:
        Path(folder).chmod(0o755)
        with FileLock(Settings().models.with_name("test-servers") / "team.lock"):
            asyncio.run(fetch(Path(folder)))
        yield Path(folder)


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as free:
        return free.getsockname()[1]


def eventually(condition: Callable[[], object], seconds: float = 180) -> None:
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "it never came to pass"
        time.sleep(0.1)


def answers(url: str) -> bool:
    try:
        return httpx2.get(url, trust_env=False).is_success
    except httpx2.HTTPError:
        return False


class Postgres:
    def __init__(self, prefix: Path) -> None:
        self._prefix, self._home = prefix, Path(tempfile.mkdtemp(dir=prefix))
        self.port, self._numbers = free_port(), itertools.count()
        (self._home / "password").write_text(PASSWORD)
        if _USER:
            shutil.chown(self._home, _USER)
        # A collation that is not the order of code points, as on most servers.
        options = "-U hbrain -A scram-sha-256 --pwfile password -E UTF8 --locale C --no-sync"
        self._run("initdb", "-D", "data", *options.split(), "--locale-provider", "icu", "--icu-locale", "en")
        self.start()

    def url(self, database: str) -> str:
        return f"postgresql://hbrain:{PASSWORD}@127.0.0.1:{self.port}/{database}"

    @contextmanager
    def database(self, options: str = "") -> Iterator[str]:
        name = f"test{next(self._numbers)}"
        self.sql(self.url("postgres"), f"CREATE DATABASE {name} {options}")
        yield self.url(name)
        self.sql(self.url("postgres"), f"DROP DATABASE {name} WITH (FORCE)")

    @staticmethod
    def sql(url: str, statement: str) -> list[tuple]:
        import psycopg

        with psycopg.connect(url, autocommit=True) as connection:
            cursor = connection.execute(statement)
            return cursor.fetchall() if cursor.description else []

    def start(self) -> None:
        # A crash of the server alone loses nothing that the system has been handed, so it needs no fsync.
        options = f"-h 127.0.0.1 -p {self.port} -k '' -c fsync=off"
        self._run("pg_ctl", "-D", "data", "-l", "log", "-t", "180", "-o", options, "start")

    def crash(self) -> None:
        """No checkpoint and no goodbye. The next start replays the write-ahead log."""
        self._run("pg_ctl", "-D", "data", "-m", "immediate", "stop")

    def _run(self, program: str, *arguments: str) -> None:
        command = [self._prefix / "bin" / program, *arguments]
        subprocess.run(command, cwd=self._home, user=_USER, check=True, stdout=subprocess.DEVNULL)


class Minio:
    def __init__(self, prefix: Path) -> None:
        self._program, self._home = prefix / "bin" / "minio", Path(tempfile.mkdtemp(dir=prefix))
        (self._home / "data" / "originals").mkdir(parents=True)
        self._address = f"127.0.0.1:{free_port()}"
        self.settings = {
            "bucket": "originals",
            "endpoint": f"http://{self._address}",
            "access_key": "hbrain",
            "secret_key": PASSWORD,
        }
        self.start()

    def start(self) -> None:
        variables = {"MINIO_ROOT_USER": "hbrain", "MINIO_ROOT_PASSWORD": PASSWORD, "HOME": str(self._home)}
        self._process = subprocess.Popen(
            [self._program, "server", "--quiet", "--address", self._address, self._home / "data"],
            env=variables | {"MINIO_UPDATE": "off", "MINIO_BROWSER": "off"},
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
        )
        eventually(lambda: answers(f"http://{self._address}/minio/health/cluster"))

    def crash(self) -> None:
        self._process.kill()
        self._process.wait()

    def objects(self, prefix: str) -> list[bytes]:
        from obstore.store import S3Store

        bucket = S3Store(
            "originals",
            endpoint=self.settings["endpoint"],
            access_key_id="hbrain",
            secret_access_key=PASSWORD,
            client_options={"allow_http": True},
        )
        return [bytes(bucket.get(entry["path"]).bytes()) for page in bucket.list(prefix) for entry in page]
