"""Check that rows which came from outside keep the promises that search and citations rely on."""

from collections.abc import Iterator

import msgspec
import numpy as np

from hbrain.documents.text import clean
from hbrain.domain.batching import batches
from hbrain.domain.stored import StoredPassage
from hbrain.errors import StoreError
from hbrain.recall.index.segment import Segment
from hbrain.store import decisions, documents
from hbrain.store.documents import Entry
from hbrain.store.space import Transaction


class DamageError(Exception):
    """What is wrong with an archive."""


def inspect_space(tx: Transaction, embedder: str) -> None:
    for decision in decisions.of_kind(tx):
        msgspec.json.decode(decision.payload)
    sizes: set[int] = set()
    for batch in batches(documents.entries(tx), weight=lambda entry: max(1, entry.passages)):
        try:
            sizes |= _inspect(tx, batch, embedder)
        except (DamageError, StoreError):
            raise
        except Exception as error:  # whatever would break the index must break the restore instead
            raise DamageError(f"its passages cannot be indexed ({type(error).__name__}: {error})") from error
    if len(sizes) > 1:
        raise DamageError("its vectors are of several sizes")


def _inspect(tx: Transaction, entries: list[Entry], embedder: str) -> set[int]:
    """Returns the sizes of their vectors."""
    serials = [entry.serial for entry in entries]
    passages, vectors = documents.passages_of(tx, serials), documents.vectors_of(tx, serials, embedder)
    for entry in entries:
        own, markdown = passages.get(entry.serial, []), documents.markdown(tx, entry.serial)
        whole = embedder and own and len(own) == entry.passages == own[-1].ordinal + 1 and clean(markdown) == markdown
        if not whole or not all(_is_true_to(markdown, passage) for passage in own):
            raise DamageError(f"the passages of {entry.id} do not match its text")
        if len(vectors.get(entry.serial, ())) != sum(1 + len(passage.layout.sentences) for passage in own):
            raise DamageError(f"the vectors of {entry.id} do not match its sentences")
    Segment.of([p for serial in serials for p in passages[serial]], np.concatenate([vectors[s] for s in serials]))
    return {matrix.shape[1] for matrix in vectors.values()}


def _is_true_to(markdown: str, passage: StoredPassage) -> bool:
    layout, count = passage.layout, len(passage.layout.sentences)
    edges = [0, layout.start, *(edge for span in layout.sentences for edge in span), layout.end, len(markdown)]
    return (
        count > 0
        and edges == sorted(edges)
        and markdown[layout.start : layout.end] == passage.text
        and markdown[slice(*layout.lead or (0, 0))] == passage.lead
        and {len(layout.rows), len(passage.reading.sentences)} <= {0, count}
        and all(0 <= number < count for number in _sentence_numbers(passage.reading))
    )


def _sentence_numbers(value: object) -> Iterator[int]:
    """Every layer's items name the sentence that they rest on in a field `sentence`."""
    if isinstance(value, msgspec.Struct):
        if isinstance(number := getattr(value, "sentence", None), int):
            yield number
        value = msgspec.structs.astuple(value)
    if isinstance(value, tuple):
        for item in value:
            yield from _sentence_numbers(item)
