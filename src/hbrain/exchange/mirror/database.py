"""Send statements to the graph database."""

import json
import os
import re
import subprocess
import sys
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryFile
from typing import Any

from hbrain.domain.mirror_results import CypherResult
from hbrain.errors import InputError, StoreError
from hbrain.exchange.mirror import runner

Statement = tuple[str, Mapping[str, object]]
Heed = Callable[[], None]
"""Called now and then during long work, which it ends by raising."""

# Read-only mode is not enough: there, COPY TO and EXPORT still write files, and CHECKPOINT can crash.
_READING = re.compile(
    r"(?:\s|//[^\r\n]*+)*+(?:(?:EXPLAIN|PROFILE)\s+)?(?:MATCH|OPTIONAL|UNWIND|WITH|RETURN|CALL)\b", re.IGNORECASE
)
_HEED_SECONDS = 0.1


def require_ladybug() -> None:
    if find_spec("ladybug") is None:
        raise InputError('The graph mirror needs Ladybug: run `pip install ".[graph]"` in the hbrain checkout')


def reading_statement(query: str, parameters: Mapping[str, object]) -> Statement:
    if not _READING.match(query):
        raise InputError("The mirror is read-only. Begin the query with MATCH, UNWIND, WITH, RETURN or CALL")
    try:
        json.dumps([query, dict(parameters)], ensure_ascii=False).encode()
    except (TypeError, ValueError) as error:
        raise InputError(f"A query takes valid text, and parameters that are JSON values: {error}") from None
    return query, dict(parameters)


def read(path: Path, statement: Statement, heed: Heed) -> CypherResult:
    reply = _run(path, "read", [statement], heed)
    if "error" in reply:
        raise InputError(f"The query failed: {' '.join(reply['error'].split())}")
    return CypherResult(**reply)


def write(path: Path, statements: Iterable[Statement], heed: Heed) -> None:
    if error := _run(path, "write", statements, heed).get("error"):
        raise StoreError(f"Ladybug refused a change: {error}")


def _run(path: Path, mode: str, statements: Iterable[Statement], heed: Heed) -> dict[str, Any]:
    command = [sys.executable, "-P", runner.__file__, str(path), mode, str(os.getpid())]
    with TemporaryFile(dir=path.parent) as script:
        for statement in statements:
            heed()
            script.write(f"{json.dumps(statement)}\n".encode())
        script.seek(0)
        with subprocess.Popen(command, stdin=script, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as child:
            try:
                output, complaint = _awaited(child, heed)
            finally:
                child.kill()
    if child.returncode:
        cause = complaint.decode(errors="replace").strip().rpartition("\n")[2] or f"exit code {child.returncode}"
        raise StoreError(
            f"Ladybug stopped: {cause.rstrip('.')}. If the mirror is damaged, run `hbrain cypher --rebuild`"
        )
    reply: dict[str, Any] = json.loads(output)
    return reply


def _awaited(child: subprocess.Popen[bytes], heed: Heed) -> tuple[bytes, bytes]:
    while True:
        heed()
        with suppress(subprocess.TimeoutExpired):
            return child.communicate(timeout=_HEED_SECONDS)
