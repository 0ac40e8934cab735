"""What a caller may choose about the reading of a file."""

from dataclasses import dataclass, field

from hbrain.errors import DocumentError

MEGABYTE = 1 << 20


@dataclass(frozen=True)
class MinerU:
    """A MinerU service. Naming one is consent to send it every PDF and image."""

    url: str
    """The root of its API: up to `/api/v4` for the hosted service, and without `/v1` for a server of your own."""
    token: str | None = field(default=None, repr=False)
    hosted: bool = False
    timeout: float = 1_800
    """Seconds to wait for one file."""
    poll_interval: float = 2


@dataclass(frozen=True)
class Options:
    encoding: str | None = None
    """Of text files. By default it is detected."""
    mineru: MinerU | None = None
    max_megabytes: int = 500
    max_unpacked_megabytes: int = 2_000
    """Office files and EPUB are ZIP archives."""
    max_pages: int = 5_000
    parser_timeout: float = 300
    """Seconds that a parser may spend on one step, such as a batch of pages, before it counts as hung."""

    def check_size(self, size: int) -> None:
        """Refuse a file by its size in bytes, which can be known without reading it."""
        if size > self.max_megabytes * MEGABYTE:
            raise DocumentError(f"it is larger than the limit of {self.max_megabytes} MB; split it or raise the limit")

    def check_pages(self, count: int) -> None:
        if count > self.max_pages:
            raise DocumentError(f"its {count:,} pages are over the limit of {self.max_pages:,}; split it or raise it")
