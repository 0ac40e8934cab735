"""Cut work into pieces of a bounded size."""

from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

T = TypeVar("T")


def batches(items: Iterable[T], limit: int = 500, weight: Callable[[T], int] = lambda _: 1) -> Iterator[list[T]]:
    """Runs of items, each closed by the item that brings its weight to the limit. The default suits an SQL `IN`."""
    batch, total = [], 0
    for item in items:
        batch.append(item)
        total += weight(item)
        if total >= limit:
            yield batch
            batch, total = [], 0
    if batch:
        yield batch
