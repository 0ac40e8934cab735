"""export and restore."""

from collections.abc import Iterator

from rich.console import RenderableType

from hbrain.cli.options import DEFAULTS, Options
from hbrain.cli.render import fields, short
from hbrain.cli.terminal import warn
from hbrain.domain.library_results import ExportFormat, ExportResult, RestoreResult


def export(
    path: str, /, *, format: ExportFormat | None = None, overwrite: bool = False, options: Options = DEFAULTS
) -> None:
    """
    Args:
        path: The file to write, or for csv and markdown a new folder.
        format: By default an archive, which `restore` reads, unless the path ends in .graphml, .csv or .md.
        overwrite: Replace a file that is already there.
    """
    with options.open() as memory:
        result = memory.export(path, format, overwrite=overwrite)
    _show(result, f"Wrote {short(result.path)} ({result.format}).", options)


def restore(archive: str, /, *, options: Options = DEFAULTS) -> None:
    """
    Args:
        archive: A file that `export` wrote. The space must be empty.
    """
    with options.open(create=True) as memory:
        result = memory.restore(archive)
    _show(result, f"Restored the space {result.space}.", options)


def _show(result: ExportResult | RestoreResult, headline: str, options: Options) -> None:
    def render(_: object) -> Iterator[RenderableType]:
        yield headline
        yield fields({kind.replace("_", " ").capitalize(): number for kind, number in result.counts.items()})

    options.show(result, render)
    for warning in result.warnings:
        warn(f"warning: {warning}")
