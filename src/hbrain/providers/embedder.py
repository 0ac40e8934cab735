"""Turn texts into int8 vectors with a local model."""

import threading
from collections import defaultdict
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from pathlib import Path
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from hbrain.providers import bert

Vectors = NDArray[np.int8]

_TOKENS_PER_BATCH = 256
_loading = threading.Lock()


class Embedder(Protocol):
    """A text's vector depends on that text alone, never on those that it is embedded with."""

    name: str

    def embed(self, texts: Sequence[str], *, query: bool = False) -> Vectors:
        """One row for each text. Only a row's direction has meaning."""


def quantise(vectors: NDArray[np.floating]) -> Vectors:
    """Rows as int8. Their dot products are exact, so a ranking is the same on every machine and in any order."""
    largest = np.abs(vectors).max(axis=-1, keepdims=True, initial=1e-12)
    return np.asarray(np.rint(vectors * (127 / largest)), dtype=np.int8)


class LocalEmbedder:
    """A model that is fetched and loaded when it is first used, once in a process."""

    def __init__(self, name: str, models: Path) -> None:
        self.name = name
        self._models = models

    def embed(self, texts: Sequence[str], *, query: bool = False) -> Vectors:
        with _loading:
            encoder = _load(self.name, self._models)
        return encoder.embed(texts, query=query)


@cache
def _load(name: str, models: Path) -> "_Encoder":
    return _Encoder(bert.folder(name, models))


class _Encoder:
    """A BERT-family sentence encoder on CTranslate2, which runs on every core outside the GIL."""

    def __init__(self, folder: Path) -> None:
        import ctranslate2
        from tokenizers import Tokenizer

        cores = bert.cores()
        self._recipe = bert.Recipe.load(folder)
        self._tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json")).compile()
        self._model = ctranslate2.Encoder(str(folder), compute_type="int8", inter_threads=cores, intra_threads=1)
        self._threads = ThreadPoolExecutor(cores, thread_name_prefix="hbrain-embed")

    def embed(self, texts: Sequence[str], *, query: bool = False) -> Vectors:
        """One row for each text. A text longer than the model's window is embedded in parts and averaged."""
        prefix = self._recipe.query_prefix if query else self._recipe.text_prefix
        distinct = list(dict.fromkeys(texts))
        encodings = self._tokenizer.encode_batch([prefix + text for text in distinct], padding=None, truncation=None)
        windows = {text: self._windows(encoding.ids) for text, encoding in zip(distinct, encodings, strict=True)}
        pooled = self._pool({window for parts in windows.values() for window in parts})
        return quantise(np.array([sum(pooled[part] * len(part) for part in windows[text]) for text in texts]))

    def _windows(self, tokens: list[int]) -> list[tuple[int, ...]]:
        opening, *body, closing = tokens
        count = -(-len(body) // (self._recipe.max_tokens - 2)) or 1
        cuts = [len(body) * part // count for part in range(count + 1)]
        return [(opening, *body[cuts[part] : cuts[part + 1]], closing) for part in range(count)]

    def _pool(self, windows: set[tuple[int, ...]]) -> dict[tuple[int, ...], NDArray[np.float32]]:
        # Padding would waste time and shift the int8 results, so a batch holds windows of one length.
        by_length = defaultdict(list)
        for window in windows:
            by_length[len(window)].append(window)
        batches = [
            alike[start : start + size]
            for length, alike in by_length.items()
            for size in [max(1, _TOKENS_PER_BATCH // length)]
            for start in range(0, len(alike), size)
        ]
        results = self._threads.map(self._run, batches) if len(batches) > 1 else map(self._run, batches)
        return {
            w: v for batch, vectors in zip(batches, results, strict=True) for w, v in zip(batch, vectors, strict=True)
        }

    def _run(self, batch: list[tuple[int, ...]]) -> NDArray[np.float32]:
        states = np.array(self._model.forward_batch([list(window) for window in batch]).last_hidden_state)
        return np.asarray(states[:, 0] if self._recipe.pooling == "first" else states.mean(axis=1))
