"""The example documents, which the demo and the web page offer."""

from pathlib import Path


def examples() -> Path:
    """Their folder: inside the package in a wheel, and beside src/ in a checkout."""
    package = Path(__file__).parents[1]
    return package / "examples" if (package / "examples").is_dir() else package.parents[1] / "examples"
