"""An `openai` client that takes nothing from the OPENAI_* variables. Importing it takes most of a second."""

import re
from urllib.parse import urlsplit

import httpx2
import openai

from hbrain.errors import InputError
from hbrain.settings.llm import EndpointSettings

_LOOPBACK = re.compile(r"localhost|127(\.\d+){3}|::1|0\.0\.0\.0")


class _Client(openai.OpenAI):
    @property
    def default_headers(self) -> dict[str, str | openai.Omit]:
        """The base class would add the organisation, the project and any headers that the environment names."""
        return {"Content-Type": "application/json", "User-Agent": "hbrain", "Authorization": f"Bearer {self.api_key}"}


def connect(settings: EndpointSettings) -> openai.OpenAI:
    if not settings.configured:
        raise InputError("No endpoint is named in the settings, so no text may be sent")
    # Text goes to the named server alone: it follows no redirect, and takes no proxy on its way to this machine.
    local = _LOOPBACK.fullmatch(urlsplit(settings.base_url).hostname or "")
    return _Client(
        base_url=settings.base_url,
        api_key=settings.api_key.get_secret_value() or "none",
        admin_api_key="",
        timeout=httpx2.Timeout(settings.timeout, connect=min(settings.timeout, 10)),
        max_retries=0,
        http_client=httpx2.Client(
            follow_redirects=False, trust_env=not local, limits=httpx2.Limits(max_connections=settings.concurrency)
        ),
    )
