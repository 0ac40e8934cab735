"""A semantic memory for Chinese and English documents."""

from importlib import import_module
from typing import TYPE_CHECKING

from hbrain.errors import HBrainError

if TYPE_CHECKING:
    from hbrain.memory import Memory, parse
    from hbrain.settings import Settings

__all__ = ["HBrainError", "Memory", "Settings", "parse"]

_HOMES = {"Memory": "memory", "parse": "memory", "Settings": "settings"}


def __getattr__(name: str) -> object:
    """Import on first use, so that `hbrain --help` does not wait for the database and the arrays."""
    if name not in _HOMES:
        raise AttributeError(f"module 'hbrain' has no attribute {name!r}")
    return getattr(import_module(f"hbrain.{_HOMES[name]}"), name)
