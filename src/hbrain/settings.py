"""Every setting, from `HBRAIN_*` variables and the user's own config.yaml, never from the current folder."""

from pathlib import Path

import platformdirs
from pydantic import Field
from pydantic_settings import BaseSettings, SettingsConfigDict


class Settings(BaseSettings):
    model_config = SettingsConfigDict(env_prefix="HBRAIN_", env_nested_delimiter="__", frozen=True)

    models: Path = Field(default_factory=lambda: platformdirs.user_cache_path("hbrain") / "models")
    embedder: str = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
    parser_en: str = "en_core_web_sm"
    parser_zh: str = "zh_core_web_md"
    conda_channel: str = "conda-forge"
