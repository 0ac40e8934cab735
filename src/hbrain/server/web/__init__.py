"""STUB."""

from typing import Any


def mount_page(app: Any, gateway: Any) -> None:
    """Add the web page to the server's FastAPI app, after the API's routes."""
