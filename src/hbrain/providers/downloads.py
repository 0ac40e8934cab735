"""Fetch models on first use, into a cache that later runs use without the network."""

import shutil
import tempfile
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from filelock import FileLock

from hbrain.errors import ModelError
from hbrain.providers.progress import showing

_ENCODER_FILES = ["*.json", "model.safetensors"]
_SCRATCH = "hbrain-unfinished-"


def cached(folder: Path, name: str, fill: Callable[[Path], None]) -> Path:
    """The folder that holds a model. `fill` makes it if it is missing, and a killed download leaves no half of it."""
    if folder.is_dir():
        return folder
    try:
        folder.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(folder.parent / "download.lock"):
            if not folder.is_dir():
                _fetch(folder, name, fill)
    except ModelError:
        raise
    except Exception as error:  # each hub's client has errors of its own
        cause = " ".join(str(error).split())[:200]
        raise ModelError(
            f"Could not fetch the model {name} ({cause}). Check the name and the connection, set HF_ENDPOINT or "
            f"HBRAIN_CONDA_CHANNEL to a mirror, or run `hbrain models` elsewhere and copy its folder to {folder.parent}"
        ) from error
    return folder


def download_encoder(name: str, target: Path) -> None:
    """Put the weights and configuration of a Hugging Face model in `target`."""
    from huggingface_hub import snapshot_download
    from huggingface_hub.utils.tqdm import disable_progress_bars

    with disable_progress_bars():  # they would draw over ours
        snapshot_download(name, allow_patterns=_ENCODER_FILES, local_dir=target, headers={"user-agent": "hbrain"})


def spacy_model(name: str, models: Path, channel: str) -> Path:
    """The folder of a spaCy pipeline: `name` itself if it is one, else conda-forge's package of that name."""
    if Path(name).is_absolute():
        return Path(name)
    return cached(models / name, name, lambda target: _download_spacy(name, channel, target))


def _fetch(folder: Path, name: str, fill: Callable[[Path], None]) -> None:
    for killed in folder.parent.glob(f"{_SCRATCH}*"):
        shutil.rmtree(killed, ignore_errors=True)
    with tempfile.TemporaryDirectory(prefix=_SCRATCH, dir=folder.parent) as scratch:
        staged = Path(scratch) / "model"
        staged.mkdir()
        with showing(lambda: (f"Fetching {name}: {_megabytes(Path(scratch)):,} MB", None)):
            fill(staged)
        staged.rename(folder)


def _megabytes(folder: Path) -> int:
    size = 0
    for path in folder.rglob("*"):
        with suppress(OSError):  # files are renamed as they finish
            size += path.stat().st_size
    return size // 1_000_000


def _download_spacy(name: str, channel: str, target: Path) -> None:
    import asyncio
    from concurrent.futures import ThreadPoolExecutor

    from rattler import Client, Gateway
    from rattler.package_streaming import download_and_extract

    package = target.with_name("package")

    async def fetch() -> None:
        gateway = Gateway(cache_dir=target.with_name("repodata"))
        found = await gateway.query([channel], ["noarch"], [f"spacy-model-{name}=3.8"], recursive=False)
        if not found[0]:
            raise LookupError(f"{channel} has no such spaCy 3.8 pipeline")
        newest = max(found[0], key=lambda record: (record.version, record.build_number))
        await download_and_extract(Client(), newest.url, package, newest.sha256)

    # A thread of its own, because a notebook already runs an event loop in this one.
    with ThreadPoolExecutor(1) as thread:
        thread.submit(asyncio.run, fetch()).result()
    shutil.copytree(next(package.rglob("config.cfg")).parent, target, dirs_exist_ok=True)
