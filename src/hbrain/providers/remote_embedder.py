"""Turn texts into int8 vectors with a model on an OpenAI-compatible server."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor

import msgspec
import numpy as np

from hbrain.domain.batching import batches
from hbrain.errors import ModelError
from hbrain.providers.embedder import Vectors, quantise
from hbrain.providers.llm.endpoint import Endpoint
from hbrain.providers.llm.errors import LlmError
from hbrain.settings.llm import EmbeddingSettings

_FOR_A_BLANK = "."  # servers refuse an empty input, which is what an untitled passage has for a heading


class _Row(msgspec.Struct):
    embedding: list[float]
    index: int = 0


class _Reply(msgspec.Struct):
    data: list[_Row]


class RemoteEmbedder:
    def __init__(self, name: str, settings: EmbeddingSettings) -> None:
        self.name = name
        self._settings = settings
        self._endpoint = Endpoint(settings)

    def embed(self, texts: Sequence[str], *, query: bool = False) -> Vectors:
        if not texts:
            return np.zeros((0, 0), np.int8)
        distinct = list(dict.fromkeys(texts))
        try:
            with ThreadPoolExecutor(self._settings.concurrency, thread_name_prefix="hbrain-embed") as threads:
                parts = threads.map(self._embed, batches(distinct, self._settings.batch))
                vector_of = dict(zip(distinct, (vector for part in parts for vector in part), strict=True))
            return np.stack([vector_of[text] for text in texts])
        except LlmError as error:
            raise ModelError(f"The embedder {self.name} failed: {error}") from None
        except (msgspec.DecodeError, ValueError):
            url = self._settings.base_url
            raise ModelError(f"The embedder {self.name} failed: {url} did not give one vector for each text") from None

    def close(self) -> None:
        self._endpoint.close()

    def _embed(self, texts: list[str]) -> Vectors:
        inputs = [text if text.strip() else _FOR_A_BLANK for text in texts]
        body = {"model": self.name, "input": inputs, "encoding_format": "float"}

        def attempt() -> bytes:
            with self._endpoint.post("/embeddings", body) as response:
                return response.read()

        rows = msgspec.json.decode(self._endpoint.retrying(attempt), type=_Reply).data
        if len(rows) != len(texts) or not rows[0].embedding:
            raise ValueError("a vector is missing")
        return quantise(np.array([row.embedding for row in sorted(rows, key=lambda row: row.index)]))
