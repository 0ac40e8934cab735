"""Score how well texts answer a question, with a local cross-encoder that reads the two together."""

import threading
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from pathlib import Path

import numpy as np

from hbrain.errors import ModelError
from hbrain.providers import bert

_MOST_TOKENS, _MOST_QUESTION_TOKENS = 384, 96
_loading = threading.Lock()


class Reranker:
    """The model is fetched and loaded when it is first used, once in a process."""

    def __init__(self, name: str, models: Path) -> None:
        self._name, self._models = name, models

    def scores(self, question: str, texts: Sequence[str]) -> list[float]:
        """Log odds, one for each text. Only the beginning of a long text is read."""
        with _loading:
            model = _load(self._name, self._models)
        return model.scores(question, texts)


@cache
def _load(name: str, models: Path) -> "_CrossEncoder":
    if not ((folder := bert.folder(name, models)) / "head.npz").exists():
        raise ModelError(f"The reranker {name} is not a cross-encoder")
    return _CrossEncoder(folder)


class _CrossEncoder:
    def __init__(self, folder: Path) -> None:
        import ctranslate2
        from tokenizers import Tokenizer

        self._tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json")).compile()
        self._model = ctranslate2.Encoder(str(folder), compute_type="int8", inter_threads=bert.cores(), intra_threads=1)
        self._threads = ThreadPoolExecutor(bert.cores(), thread_name_prefix="hbrain-rerank")
        with np.load(folder / "head.npz") as head:
            self._head = list(head.values())

    def scores(self, question: str, texts: Sequence[str]) -> list[float]:
        encodings = self._tokenizer.encode_batch([question, *texts], padding=None, truncation=None)
        asked, *others = (encoding.ids for encoding in encodings)
        first = [*asked[:-1][:_MOST_QUESTION_TOKENS], asked[-1]]
        seconds = [[*ids[1:-1][: _MOST_TOKENS - len(first) - 1], ids[-1]] for ids in others]
        return list(self._threads.map(lambda second: self._score(first, second), seconds))

    def _score(self, first: list[int], second: list[int]) -> float:
        output = self._model.forward_batch([first + second], token_type_ids=[[0] * len(first) + [1] * len(second)])
        pooler, pooler_bias, classifier, bias = self._head
        return float((classifier @ np.tanh(pooler @ np.array(output.last_hidden_state)[0, 0] + pooler_bias) + bias)[-1])
