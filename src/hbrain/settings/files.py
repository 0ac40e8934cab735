"""The limits on files, and the parsers that read them."""

from pydantic import Field, PositiveFloat, PositiveInt

from hbrain.settings.llm import EndpointSettings
from hbrain.settings.section import Section


class MineruSettings(EndpointSettings):
    """A MinerU service. Naming one is consent to send it every PDF and image."""

    timeout: PositiveFloat = Field(default=1800, le=86_400)
    """The seconds to wait for one file."""

    @property
    def hosted(self) -> bool:
        """The hosted service has an API of its own, which its URL ends with."""
        return self.base_url.endswith("/api/v4")


class FileSettings(Section):
    max_megabytes: PositiveInt = 500
    max_unpacked_megabytes: PositiveInt = 2000
    """Office files and EPUB are ZIP archives."""
    max_pages: PositiveInt = 5000
    parser_timeout: PositiveFloat = Field(default=300, le=86_400)
    """The seconds that a parser may go without progress."""
    mineru: MineruSettings = MineruSettings.model_validate({})
