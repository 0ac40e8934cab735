import json
from typing import NamedTuple

import pytest

from hbrain.cli import run


class Outcome(NamedTuple):
    code: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)


@pytest.fixture
def hbrain(capsys, monkeypatch, tmp_path):
    """Run a command line in this process, on the store that the `memory` fixture opens."""
    monkeypatch.setenv("HBRAIN_STORE", str(tmp_path / "store"))
    for name in ("COLUMNS", "FORCE_COLOR", "TTY_COMPATIBLE"):
        monkeypatch.delenv(name, raising=False)

    def hbrain(*arguments):
        capsys.readouterr()
        code = run([str(argument) for argument in arguments])
        return Outcome(code, *capsys.readouterr())

    return hbrain
