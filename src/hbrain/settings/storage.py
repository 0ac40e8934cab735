"""Where a team's store is: its PostgreSQL database, its bucket of originals, and this machine's cache."""

from pathlib import Path
from typing import Self
from urllib.parse import urlsplit

import platformdirs
from pydantic import ConfigDict, Field, NonNegativeInt, PositiveInt, SecretStr, field_validator, model_validator

from hbrain.settings.section import Section, at_home

SCHEMES = ("postgresql://", "postgres://")


class S3Settings(Section):
    """Any S3 service. Without a bucket, a PostgreSQL store keeps its originals in the database."""

    model_config = ConfigDict(hide_input_in_errors=True, str_strip_whitespace=True, coerce_numbers_to_str=True)

    bucket: str = Field(default="", pattern=r"^[\w.-]*$")
    endpoint: str = Field(default="", pattern=r"^(https?://[^@?#\s]+)?$")  # messages name it, so it holds no secret
    region: str = "us-east-1"
    access_key: str = ""
    secret_key: SecretStr = SecretStr("")

    @model_validator(mode="after")
    def _complete(self) -> Self:
        # Given less, the client would go looking for a cloud and for credentials by itself.
        given = (self.bucket, self.endpoint, self.access_key, self.secret_key.get_secret_value())
        if any(given) and not all(given):
            raise ValueError("it needs all of bucket, endpoint, access_key and secret_key")
        return self


class StorageSettings(Section):
    cache: Path = Field(default_factory=lambda: platformdirs.user_cache_path("hbrain") / "stores")
    """Where this machine keeps its index of a PostgreSQL store. It can be deleted while nothing runs."""
    connections: PositiveInt = 16
    """How many connections to PostgreSQL a process keeps open between uses."""
    scan_limit: NonNegativeInt = 1_000_000
    """On PostgreSQL, a space with more passages takes its vector candidates from pgvector."""
    queue_only: bool = False
    """Leave the adds that are not waited for to `hbrain worker`."""
    s3: S3Settings = S3Settings()

    @field_validator("cache")
    @classmethod
    def _absolute(cls, path: Path) -> Path:
        return at_home(path).absolute()


class TeamStore:
    """All that it takes to open a PostgreSQL store. It prints as its URL, without the password."""

    def __init__(self, url: str, storage: StorageSettings) -> None:
        self.url, self.storage = url, storage
        try:
            parts = urlsplit(url)
        except ValueError:  # its message may quote the password
            parts = None
        if parts is None or url.count("@") != min(1, parts.netloc.count("@")):
            raise ValueError("it is no valid URL. In a password, percent-encode signs such as @ / ? # [ and %")
        login, at, hosts = parts.netloc.rpartition("@")
        self._shown = f"postgresql://{login.partition(':')[0]}{at}{hosts}{parts.path}"

    def __repr__(self) -> str:
        return self._shown

    def __eq__(self, other: object) -> bool:
        return isinstance(other, TeamStore) and (self.url, self.storage) == (other.url, other.storage)

    def __hash__(self) -> int:
        return hash(self.url)


Store = Path | TeamStore
