"""Word lists, which are TOML files beside the code that uses them."""

import re
import tomllib
from collections.abc import Iterable
from pathlib import Path
from typing import Any


def lexicon(module_file: str, name: str) -> dict[str, Any]:
    """The file `name`.toml in the folder of a module: `lexicon(__file__, "stop_words")`."""
    return tomllib.loads(Path(module_file).with_name(f"{name}.toml").read_text("utf-8"))


def any_of(words: Iterable[str]) -> str:
    """A regular expression that matches the longest of the words."""
    return f"(?:{'|'.join(map(re.escape, sorted(words, key=lambda word: (-len(word), word))))})"
