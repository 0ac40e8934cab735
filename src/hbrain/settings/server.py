"""Where the server listens, and how much it takes from a caller."""

import os
from ipaddress import ip_address

from pydantic import Field, PositiveFloat, PositiveInt

from hbrain.settings.section import Section


class ServerSettings(Section):
    host: str = Field(default="127.0.0.1", min_length=1)
    port: int = Field(default=8765, ge=0, le=65_535)
    workers: int | None = Field(default=None, ge=1, le=256)
    """The most processes that search, each on one core. By default one for each core, up to 4."""
    names: tuple[str, ...] = ()
    """The host names under which others reach the server, through a proxy for instance."""
    origins: tuple[str, ...] = ()
    """Other sites whose pages may call the API, such as `https://chat.example.com`."""
    max_body_megabytes: PositiveFloat = 16
    max_upload_megabytes: PositiveFloat = 500
    requests_per_second: PositiveFloat = 300
    """For each client address, with bursts of two seconds' worth."""
    open_spaces: PositiveInt = 16
    """How many idle spaces keep their index in memory."""
    reply_tokens: int = Field(default=2000, ge=200)
    """The most that an MCP tool's reply may cost, unless the call says otherwise."""

    @property
    def processes(self) -> int:
        cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
        return self.workers or min(cores, 4)

    @property
    def private(self) -> bool:
        """Whether only this machine's programs are meant to reach the server. Any other server needs tokens."""
        return is_loopback(self.host) and not self.names and not self.origins


def is_loopback(host: str) -> bool:
    try:
        return ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"
