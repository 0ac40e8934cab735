import inspect
import re
from fnmatch import fnmatch
from importlib import import_module
from pathlib import Path

import pytest
from pydantic import BaseModel

from hbrain import Settings
from hbrain.cli.app import COMMANDS

DOCS = Path(__file__).parents[2] / "docs"
TARGETS = [target.split(":") for commands in COMMANDS.values() for target in commands]


def setting_names(model, prefix=""):
    for name, field in model.model_fields.items():
        if isinstance(field.annotation, type) and issubclass(field.annotation, BaseModel):
            yield from setting_names(field.annotation, f"{prefix}{name}.")
        else:
            yield prefix + name


@pytest.mark.parametrize(("module", "function"), TARGETS)
def test_a_command_has_help_and_a_row_with_all_its_options(hbrain, module, function):
    name = function.rstrip("_")
    code, help, _ = hbrain(name, "--help")
    assert code == 0
    assert "options" in inspect.signature(getattr(import_module(f"hbrain.cli.commands.{module}"), function)).parameters
    row = re.search(rf"^\| `{name}[ `].*", (DOCS / "commands.md").read_text("utf-8"), re.MULTILINE)
    assert row, f"docs/commands.md has no row for {name}"
    own = set(re.findall(r"^│[ *]+(?:[A-Z-]+ )?(--?[a-z][\w-]*) ", help, re.MULTILINE))
    listed = row[0] + row[0].replace("--no-", "--")  # a switch that is on by default is listed by its opposite
    assert {option for option in own if option not in listed} <= {"--store", "--space", "--config", "--json"}


def test_the_documented_settings_are_those_that_exist():
    rows = re.findall(r"^\| (`[a-z].*?) \|", (DOCS / "settings.md").read_text("utf-8"), re.MULTILINE)
    documented = [name for row in rows for name in re.findall("`(.*?)`", row)]  # `ranking.link.*` covers a group
    existing = list(setting_names(Settings))
    assert [name for name in existing if not any(fnmatch(name, pattern) for pattern in documented)] == []
    assert [pattern for pattern in documented if not any(fnmatch(name, pattern) for name in existing)] == []


def test_the_version_is_printed(hbrain):
    assert re.fullmatch(r"hbrain \d+\.\d+\S*\n", hbrain("--version").out)
