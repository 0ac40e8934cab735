"""The options that every command takes: which memory to open, and how to print what it returns."""

import os
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, TypeVar

from cyclopts import Parameter
from rich.console import RenderableType

from hbrain.cli.terminal import echo, echo_json
from hbrain.errors import InputError, StoreError

if TYPE_CHECKING:
    from hbrain import Memory, Settings

R = TypeVar("R")


@Parameter(name="*", group="Common options")
@dataclass(frozen=True, kw_only=True)
class Options:
    store: str | None = None
    """The store's folder, or a postgresql:// URL. By default HBRAIN_STORE, else the user's data folder."""
    space: str | None = None
    """The space inside the store."""
    config: Path | None = None
    """A YAML file of settings, in place of the user's config.yaml."""
    json: bool = False
    """Print the result as JSON."""

    def settings(self) -> "Settings":
        from hbrain import Settings

        if self.store == "":  # an unset shell variable, which must not make a store of the current folder
            raise InputError("--store is empty")
        return Settings.load(self.config, store=self.store, space=self.space)

    def open(self, *, create: bool = False) -> "Memory":
        """The memory that the options name. Only with `create` is a missing `--store` made: it may be a typo."""
        from hbrain import Memory

        settings = self.settings()
        if self.store is not None and not create and not has_store(settings):
            raise StoreError(f"There is no store in {settings.store}. `hbrain add` makes one")
        return Memory(settings=settings, config=self.config)

    @contextmanager
    def trial(self, *, llm: bool) -> Iterator["Memory"]:
        """A memory in a temporary store, unless `--store` names one. Only with `llm` does it spend on an LLM."""
        from hbrain import Memory
        from hbrain.settings.llm import LlmSettings

        settings = self.settings()
        if llm and not settings.llm.configured:
            raise InputError("--llm needs the settings llm.base_url and llm.model")
        if not llm:
            settings = settings.model_copy(update={"llm": LlmSettings()})
        with (
            TemporaryDirectory(prefix="hbrain-") as temporary,
            Memory(self.store or temporary, settings=settings, config=self.config) as memory,
        ):
            yield memory

    def show(self, result: R, render: Callable[[R], Iterable[RenderableType]]) -> None:
        """Print a result (a model, or a list of them) as JSON, or else as the pieces that `render` yields."""
        if self.json:
            echo_json(result)
        else:
            echo(*render(result))


DEFAULTS = Options()


def has_store(settings: "Settings") -> bool:
    """A database that does not exist says so when it is opened."""
    store = settings.store
    return not isinstance(store, Path) or os.path.exists(store / "hbrain.db")  # noqa: PTH110 (a name may be too long)
