"""The endpoints that text may be sent to. With none named, no text leaves the machine."""

from typing import Self
from urllib.parse import urlsplit

from pydantic import (
    ConfigDict,
    Field,
    JsonValue,
    NonNegativeInt,
    PositiveFloat,
    PositiveInt,
    SecretStr,
    field_validator,
    model_validator,
)

from hbrain.domain.reading import LOCAL_READER
from hbrain.settings.section import Section

_LLM_READER = "llm-1"
"""Raise the number when the prompts or the checks change, so that `reindex` reads stored documents again."""


class EndpointSettings(Section):
    """An OpenAI-compatible server."""

    model_config = ConfigDict(hide_input_in_errors=True, str_strip_whitespace=True, coerce_numbers_to_str=True)

    base_url: str = ""
    api_key: SecretStr = SecretStr("")
    concurrency: int = Field(4, ge=1, le=256)
    timeout: PositiveFloat = Field(120, le=86_400)
    """The seconds that the server may take to begin a reply, or to go on with it."""
    retries: NonNegativeInt = 3

    @property
    def configured(self) -> bool:
        return bool(self.base_url)

    @field_validator("base_url")
    @classmethod
    def _plain_url(cls, url: str) -> str:
        parts = urlsplit(url)
        if "@" in url or parts.query or parts.fragment:  # messages name the URL, so it must hold no secret
            raise ValueError("it must hold no user, password or query. Put the key in api_key")
        if url and (parts.scheme not in ("http", "https") or not parts.hostname or parts.port == 0):
            raise ValueError("it must be a URL such as http://localhost:11434/v1")
        return url.rstrip("/").removesuffix("/chat/completions").removesuffix("/embeddings")

    @field_validator("api_key")
    @classmethod
    def _fit_for_a_header(cls, key: SecretStr) -> SecretStr:
        text = key.get_secret_value().strip()
        if not (text.isascii() and text.isprintable()):
            raise ValueError("a key holds only ASCII letters, digits and signs")
        return SecretStr(text)


class EmbeddingSettings(EndpointSettings):
    """With a `base_url`, the setting `embedder` names a model of that server."""

    batch: PositiveInt = 10
    """Texts in one request. DashScope takes no more than 10."""


class LlmSettings(EndpointSettings):
    model: str = ""
    read: bool = True
    """Whether the LLM reads documents. If not, it only writes answers."""
    svo: bool = False
    """Whether it also writes each sentence's propositions, at about half as much again."""
    max_tokens_spent: PositiveInt | None = None
    """The cap on prompt and completion tokens together, for one `add`, `reindex` or `ask`."""
    context: int = Field(16_384, ge=2048)
    """The tokens that the server holds for one request, prompt and reply together."""
    max_reply_tokens: int = Field(8192, ge=256)
    evidence_tokens: int = Field(6000, ge=200)
    """The most evidence that an answer is written from."""
    extra_body: dict[str, JsonValue] = Field(default_factory=dict)
    """Added to every request, for what only some servers know: `{"enable_thinking": false}`."""

    @property
    def reads(self) -> bool:
        return self.configured and self.read

    @property
    def reader(self) -> str:
        """The name of the reader that these settings choose."""
        if not self.reads:
            return LOCAL_READER
        return f"{LOCAL_READER}+{_LLM_READER}{'+svo' if self.svo else ''}:{self.model}"

    @model_validator(mode="after")
    def _both_or_neither(self) -> Self:
        if bool(self.base_url) != bool(self.model):
            given, missing = ("base_url", "model") if self.base_url else ("model", "base_url")
            raise ValueError(f"llm.{given} is set, so llm.{missing} (HBRAIN_LLM__{missing.upper()}) must be too")
        return self
