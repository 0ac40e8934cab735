"""Every setting, from `HBRAIN_*` variables and the user's own config.yaml, never from the current folder."""

import codecs
import os
from pathlib import Path
from typing import Annotated, Any, Self

import platformdirs
from pydantic import Field, PlainSerializer, ValidationError, ValidationInfo, field_validator
from pydantic_settings import BaseSettings, EnvSettingsSource, SettingsConfigDict, SettingsError

from hbrain.errors import InputError
from hbrain.settings.files import FileSettings
from hbrain.settings.learning import Learning
from hbrain.settings.llm import EmbeddingSettings, LlmSettings
from hbrain.settings.mirror import MirrorSettings
from hbrain.settings.ranking import Ranking
from hbrain.settings.recall import Activation, EdgeWeight, Output
from hbrain.settings.section import at_home
from hbrain.settings.server import ServerSettings
from hbrain.settings.storage import SCHEMES, StorageSettings, Store, TeamStore


class Settings(BaseSettings):
    model_config = SettingsConfigDict(
        env_prefix="HBRAIN_",
        env_nested_delimiter="__",
        env_ignore_empty=True,
        coerce_numbers_to_str=True,
        frozen=True,
        hide_input_in_errors=True,
    )

    storage: StorageSettings = Field(default_factory=StorageSettings)  # before `store`, whose validator needs it
    store: Annotated[Store, PlainSerializer(str, when_used="json")] = Field(
        default_factory=lambda: platformdirs.user_data_path("hbrain") / "store"
    )
    space: str = "default"
    models: Path = Field(default_factory=lambda: platformdirs.user_cache_path("hbrain") / "models")
    embedder: str = Field("sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2", min_length=1)
    reranker: str = Field("cross-encoder/ms-marco-MiniLM-L6-v2", min_length=1)
    parser_en: str = "en_core_web_sm"
    parser_zh: str = "zh_core_web_md"
    conda_channel: str = "conda-forge"
    ranking: Ranking = Ranking()
    activation: Activation = Activation()
    edge_weight: EdgeWeight = EdgeWeight()
    output: Output = Output()
    learning: Learning = Learning()
    server: ServerSettings = ServerSettings()
    mirror: MirrorSettings = MirrorSettings()
    files: FileSettings = FileSettings()
    llm: LlmSettings = LlmSettings()
    embeddings: EmbeddingSettings = EmbeddingSettings()

    @field_validator("store", mode="before")
    @classmethod
    def _team_store(cls, store: object, known: ValidationInfo) -> object:
        url = store.url if isinstance(store, TeamStore) else store
        if isinstance(url, str) and url.startswith(SCHEMES):
            return TeamStore(url, known.data.get("storage") or StorageSettings())
        return store

    @field_validator("store", "models")
    @classmethod
    def _absolute(cls, place: Store, known: ValidationInfo) -> Store:
        if isinstance(place, TeamStore):
            return place
        if _is_url(str(place)):
            raise ValueError(f"must be a folder{' or a postgresql:// URL' if known.field_name == 'store' else ''}")
        return at_home(place).absolute()

    @classmethod
    def load(cls, config: str | os.PathLike[str] | None = None, **given: object) -> Self:
        """Given values come first, then variables, then the file: `config`, or the one in the user's config folder."""
        default = platformdirs.user_config_path("hbrain") / "config.yaml"
        # A relative XDG_CONFIG_HOME would point into the current folder.
        values = _read(Path(config or default)) if config or (default.is_absolute() and default.exists()) else {}
        try:
            values = _overlaid(values, EnvSettingsSource(cls)())
            return cls.model_validate(values | {name: value for name, value in given.items() if value is not None})
        except SettingsError as error:
            raise InputError(f"A HBRAIN_* variable cannot be used: {error}") from None
        except ValidationError as error:
            first = error.errors()[0]
            reason = "there is no such setting" if first["type"] == "extra_forbidden" else first["msg"]
            reason = reason.removeprefix("Value error, ")
            raise InputError(f"The setting {'.'.join(map(str, first['loc']))} cannot be used: {reason}") from None


def _read(path: Path) -> dict[str, Any]:
    import yaml

    path = at_home(path)
    try:
        values = yaml.safe_load(_decoded(path.read_bytes())) or {}
    except OSError as error:
        raise InputError(f"The settings in {path} cannot be read: {error.strerror}") from None
    except yaml.MarkedYAMLError as error:  # its own message would quote the line, which may hold a key
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        raise InputError(f"The settings in {path} are not YAML at line {line}: {error.problem}") from None
    except (yaml.YAMLError, UnicodeError):
        raise InputError(f"The settings in {path} cannot be read. Save the file as UTF-8") from None
    except ValueError as error:  # what looks like a date, but is none
        raise InputError(f"The settings in {path} are not YAML: {error}. Put the value in quotes") from None
    if not isinstance(values, dict):
        raise InputError(f"The settings in {path} must be lines of `name: value`")
    for section, name in ((values, "store"), (values, "models"), (values.get("storage"), "cache")):
        # Relative to the file, so that it means the same from every folder.
        if isinstance(section, dict) and isinstance(folder := section.get(name), str) and not _is_url(folder):
            section[name] = path.absolute().parent / at_home(folder)
    return _overlaid({}, values)


def _decoded(data: bytes) -> str:
    """Text as editors save it: PowerShell writes UTF-16, and Notepad on a Chinese Windows wrote GBK."""
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return data.decode("utf-16")
    try:
        return data.decode("utf-8-sig")
    except UnicodeDecodeError:
        return data.decode("gb18030")


def _is_url(location: str) -> bool:
    return ":/" in location[2:]  # past a drive letter


def _overlaid(under: dict[str, Any], over: dict[Any, Any]) -> dict[str, Any]:
    """Nested settings merge, and one that is left blank keeps its value."""
    merged = dict(under)
    for name, value in over.items():
        if isinstance(value, dict):
            below = merged.get(name)
            merged[str(name)] = _overlaid(below if isinstance(below, dict) else {}, value)
        elif value is not None:
            merged[str(name)] = value
    return merged
