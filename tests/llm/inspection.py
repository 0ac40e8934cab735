"""Look inside a store, at what no public method shows."""

from collections.abc import Iterator
from contextlib import contextmanager

from hbrain import Memory
from hbrain.domain.reading import Reading
from hbrain.domain.stored import StoredPassage
from hbrain.store import documents, replies
from hbrain.store.space import Space, Transaction


@contextmanager
def _reading(memory: Memory) -> Iterator[Transaction]:
    space = Space(memory.settings.store, memory.settings.space)
    with space.reading() as tx:
        yield tx
    space.database.close()


def passages(memory: Memory, id: str) -> list[StoredPassage]:
    with _reading(memory) as tx:
        serial = documents.entries_by_id(tx, [id])[id].serial
        return documents.passages_of(tx, [serial])[serial]


def all_passages(memory: Memory) -> list[StoredPassage]:
    with _reading(memory) as tx:
        stored = documents.passages_of(tx, [entry.serial for entry in documents.entries(tx)])
    return [passage for document in stored.values() for passage in document]


def reading(memory: Memory, id: str) -> Reading:
    return passages(memory, id)[0].reading


def cached(memory: Memory) -> list[str]:
    with _reading(memory) as tx:
        return list(replies.cached(tx, (entry.serial for entry in documents.entries(tx))).values())


def spent(memory: Memory) -> dict[str, int]:
    with _reading(memory) as tx:
        return replies.spent(tx)


def holds(memory: Memory, word: str) -> bool:
    """Whether any file of the store has the word, in any letter case."""
    files = (path for path in memory.settings.store.rglob("*") if path.is_file())
    return any(word.lower().encode() in path.read_bytes().lower() for path in files)
