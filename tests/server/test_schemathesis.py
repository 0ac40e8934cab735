import os
import subprocess
import sys
from pathlib import Path

import pytest
from server.running import running

EXAMPLES = os.environ.get("FUZZ_EXAMPLES", "10")
# Not response_schema_conformance: schemathesis 4.32 stumbles over the tuples in the result of `parse`.
CHECKS = "not_a_server_error,status_code_conformance,content_type_conformance"


@pytest.mark.slow
def test_generated_requests_cause_no_server_error(memory, tmp_path):
    """Every request goes to a space that has documents, so that it gets past the 404."""
    memory.add_texts([{"id": "0", "text": "Ada founded Orbix. Staff must not accept gifts over 50 euros. TODO: call."}])
    (tmp_path / "schemathesis.toml").write_text('[parameters]\n"path.space" = "default"\n')
    with running(tmp_path / "store", requests_per_second=10**6, workers=1) as server:
        command = [Path(sys.executable).with_name("schemathesis"), "run", f"{server.url}/openapi.json"]
        command += ["--checks", CHECKS, "--max-examples", EXAMPLES, "--phases", "examples,fuzzing"]
        command += [
            "--seed",
            os.environ.get("FUZZ_SEED", "1"),
            "--request-timeout",
            "240",
            "--suppress-health-check",
            "all",
        ]
        direct = os.environ | {"NO_PROXY": "127.0.0.1", "no_proxy": "127.0.0.1"}
        ended = subprocess.run(command, cwd=tmp_path, env=direct, capture_output=True, text=True, check=False)
    print(ended.stdout)
    assert ended.returncode == 0, ended.stderr
