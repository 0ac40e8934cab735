"""A segment as one file: a line of JSON that describes its arrays, then the arrays, which are memory-mapped."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from xxhash import xxh3_64

from hbrain.recall.index.layout import PASSAGE, VERSION
from hbrain.recall.index.segment import LAYOUTS, Segment
from hbrain.recall.index.table import Table
from hbrain.recall.index.vectors import VectorSet
from hbrain.recall.propositions.vocabulary import Vocabulary

_ALIGNMENT = 64
_VERSION = f"{VERSION} {PASSAGE} {LAYOUTS}"


class Label(NamedTuple):
    """What a cached segment is a copy of."""

    epoch: str
    revision: int
    stamp: int | None
    base: str
    """A random name for a base. A tail bears the name of the base that it continues."""


def save(path: Path, segment: Segment, label: Label) -> None:
    """Replace the file at one stroke. Only one process at a time may call this."""
    arrays = list(_arrays(segment))
    header = json.dumps({"version": _VERSION, "label": label, "shapes": [array.shape for array in arrays]}).encode()
    staged, checksum = path.with_suffix(".new"), xxh3_64()
    with staged.open("wb") as file:
        pieces = [np.ascontiguousarray(array).reshape(-1).view(np.uint8).data for array in arrays]
        for piece in (memoryview(header + b"\n"), *pieces):
            for written in (piece, memoryview(bytes(-len(piece) % _ALIGNMENT))):
                file.write(written)
                checksum.update(written)
        file.write(checksum.digest())
    staged.replace(path)


def label_of(path: Path) -> Label | None:
    try:
        with path.open("rb") as file:
            return Label(*json.loads(file.readline())["label"])
    except (OSError, ValueError, KeyError, TypeError):
        return None


def load(path: Path) -> tuple[Segment, Label] | None:
    """None if the file is missing, damaged or of another version."""
    try:
        with path.open("rb") as file:
            line, data = file.readline(), np.asarray(np.memmap(file, mode="r"))
    except (OSError, ValueError):
        return None
    if xxh3_64(data[:-8].data).digest() != data[-8:].tobytes() or (header := json.loads(line))["version"] != _VERSION:
        return None
    shapes, offset = iter(header["shapes"]), len(line)

    def take(dtype: Any) -> NDArray[Any]:
        nonlocal offset
        offset += -offset % _ALIGNMENT
        array: NDArray[Any] = np.ndarray(next(shapes), dtype, data.data, offset)
        offset += array.nbytes
        return array

    passages = take(PASSAGE)
    vectors, sentence_vectors, word_vectors = (VectorSet(take(np.int8), take(np.float64)) for _ in range(3))
    vocabulary = Vocabulary(take(np.uint64), take(np.uint64), word_vectors)
    tables = {name: Table(take(np.uint64), take(np.intp), take(row)) for name, row in LAYOUTS}
    return Segment(passages, vectors, sentence_vectors, tables, vocabulary), Label(*header["label"])


def _arrays(segment: Segment) -> Iterator[NDArray[Any]]:
    yield from (segment.passages, *segment.vectors, *segment.sentence_vectors)
    yield from (*segment.vocabulary.vectors, segment.vocabulary.keys, segment.vocabulary.stems)
    for layout in LAYOUTS:
        yield from segment.tables[layout.name]
