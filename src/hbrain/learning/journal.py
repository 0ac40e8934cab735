"""Takes note of searches and hits at no cost to them. A thread writes the notes to the store soon after."""

import atexit
import threading
from collections import defaultdict
from collections.abc import Collection
from contextlib import suppress
from typing import NamedTuple

from hbrain.errors import StoreError
from hbrain.store import usage
from hbrain.store.space import Space, Transaction
from hbrain.store.usage import Ref, Search

DELAY_SECONDS = 0.5
"""Notes gather for this long, so that a run of searches shares one transaction."""

_PATIENCE_SECONDS = 5
_MOST_WAITING = 10_000


class Note(NamedTuple):
    at: float
    hits: list[Ref]
    search: Search | None = None

    @property
    def documents(self) -> set[str]:
        results = self.search.results if self.search else []
        return {ref.document for ref in self.hits} | {result.document for result in results}


class Journal:
    def __init__(self, space: Space, hits_kept: int) -> None:
        self._space, self._hits_kept = space, hits_kept
        self._notes: list[Note] = []
        self._writer: threading.Thread | None = None
        self._noting, self._writing, self._closing = threading.Lock(), threading.Lock(), threading.Event()

    def note(self, note: Note) -> None:
        with self._noting:
            if len(self._notes) < _MOST_WAITING:
                self._notes.append(note)
            if self._writer is None:
                self._writer = threading.Thread(target=self._write_soon, name="hbrain-journal", daemon=True)
                self._writer.start()
                atexit.register(self.close)  # for a script that never closes its Memory

    def hit_times(self, tx: Transaction, refs: Collection[Ref]) -> dict[Ref, list[float]]:
        """Written or not."""
        waiting, written = _times(self._notes[-self._hits_kept :]), usage.hit_times(tx, refs)
        return {ref: sorted(written.get(ref, []) + waiting.get(ref, []))[-self._hits_kept :] for ref in refs}

    def flush(self) -> None:
        """Write the notes, but none that names a document that has been forgotten meanwhile."""
        with self._writing:
            if not (notes := self._notes[:]):
                return
            with self._space.writing() as tx:
                held = set(usage.held(tx, (id for note in notes for id in note.documents)))
                kept = [note for note in notes if note.documents <= held]
                usage.log(tx, [note.search for note in kept if note.search])
                usage.add_hits(tx, _times(kept), self._hits_kept)
            del self._notes[: len(notes)]

    def close(self) -> None:
        """A store that stays busy costs the notes, and not the caller's time."""
        self._closing.set()
        if writer := self._writer:
            writer.join(_PATIENCE_SECONDS)

    def _write_soon(self) -> None:
        while True:
            self._closing.wait(DELAY_SECONDS)
            written = False
            with suppress(StoreError):  # read-only, full or busy: the next note tries again
                self.flush()
                written = True
            with self._noting:
                if not (written and self._notes):
                    self._writer = None
                    atexit.unregister(self.close)
                    return


def _times(notes: list[Note]) -> dict[Ref, list[float]]:
    times = defaultdict(list)
    for note in notes:
        for ref in note.hits:
            times[ref].append(note.at)
    return times
