"""What a caller may choose about the reading of a file."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Options:
    encoding: str | None = None
    """Of text files. By default it is detected."""
    max_pages: int = 5_000
