"""Keep a snapshot level with the store's change log, and keep a copy of it on disk."""

import threading
import uuid
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import partial

import numpy as np
from filelock import FileLock

from hbrain.domain.batching import batches
from hbrain.providers.embedder import Embedder
from hbrain.recall.index import approximate, cache
from hbrain.recall.index.cache import Label
from hbrain.recall.index.segment import Segment
from hbrain.recall.index.snapshot import Part, Snapshot
from hbrain.recall.propositions.vocabulary import Vocabulary, embed_words
from hbrain.store import documents
from hbrain.store.space import Space, Transaction

_PASSAGES_AT_ONCE = 1000
_SHORT_TAIL = 500
_TAILS_IN_A_BASE = 8


class Index:
    def __init__(self, space: Space, embedder: Embedder) -> None:
        self._space, self._embedder = space, embedder
        self._folder = space.folder / "index"
        self._snapshot: Snapshot | None = None
        self._base = ""
        """The name of the snapshot's first part, if that is the cached base."""
        self._written: Label | None = None
        """The tail that was last saved."""
        self._following = threading.Lock()

    @contextmanager
    def reading(self) -> Iterator[tuple[Transaction, Snapshot]]:
        """The store and the index at one and the same revision."""
        snapshot = self._snapshot
        with self._space.reading() as tx:
            state = tx.state()
            state.require(self._embedder.name)
            if snapshot and (snapshot.revision, snapshot.epoch) == (state.revision, state.epoch):
                yield tx, snapshot
                return
        with ExitStack() as stack:
            with self._following:
                tx = stack.enter_context(self._space.reading())
                snapshot = self._follow(tx)
                if not self._base:  # it was all built from the store: spare the next process that
                    self._save(snapshot)
            yield tx, snapshot

    def maintain(self) -> None:
        """Catch up, and leave the result in the cache."""
        with self._following:
            if (label := cache.label_of(self._folder / "base")) is None or label.base != self._base:
                self._snapshot = None  # another process has written a new base
            with self._space.reading() as tx:
                snapshot = self._follow(tx)
            self._save(snapshot)
        if snapshot.estimate:
            approximate.publish(self._space, snapshot)

    def purge(self) -> None:
        """Take deleted documents out of the cache's bytes. This needs no model."""
        with self._following, FileLock(self._folder / "lock"):
            with self._space.reading() as tx:
                cached = self._cached(tx)
                parts = cached.without(tx.changed_since(cached.revision))
                label = Label(cached.epoch, cached.revision, tx.stamp(cached.revision), uuid.uuid4().hex)
            self._snapshot = None
            for path in self._folder.iterdir():
                if path.name != "lock":
                    path.unlink()
            if parts:
                with suppress(OSError):
                    cache.save(self._folder / "base", Segment.merged(parts), label)

    def _follow(self, tx: Transaction) -> Snapshot:
        state, old = tx.state(), self._snapshot
        state.require(self._embedder.name)
        if old is None or old.epoch != state.epoch:
            old = self._cached(tx)
        if old.revision != state.revision:
            changed = tx.changed_since(old.revision)
            parts = old.without(changed)
            base, tail = (parts[:1], parts[1:]) if self._base else ([], parts)
            if tail := tail + list(self._build(tx, sorted(changed), old.vocabularies)):
                base.append(_whole(Segment.merged(tail)))
            old = Snapshot(base, state.revision, state.epoch)
        return self._keep(old)

    def _keep(self, snapshot: Snapshot) -> Snapshot:
        if self._space.team and snapshot.living > self._space.team.scan_limit:
            snapshot.estimate = partial(approximate.cosines, self._space)
        self._snapshot = snapshot
        return snapshot

    def _build(self, tx: Transaction, serials: Iterable[int], known: list[Vocabulary]) -> Iterator[Part]:
        embed = partial(embed_words, self._embedder, known)
        for batch in batches(serials):
            passages = documents.passages_of(tx, batch)
            vectors = documents.vectors_of(tx, list(passages), self._embedder.name)
            for run in batches(passages.items(), _PASSAGES_AT_ONCE, lambda item: len(item[1])):
                stored = np.concatenate([vectors[serial] for serial, _ in run])
                segment = Segment.of([passage for _, own in run for passage in own], stored, embed)
                known.append(segment.vocabulary)
                yield _whole(segment)

    def _cached(self, tx: Transaction) -> Snapshot:
        """What the cache holds of this store's history, which may be nothing."""
        epoch = tx.state().epoch
        snapshot, self._base = Snapshot([], 0, epoch), ""
        for name in ("base", "tail"):
            if (loaded := cache.load(self._folder / name)) is None:
                break
            segment, label = loaded
            if label != (epoch, label.revision, tx.stamp(label.revision), self._base or label.base):
                break
            parts = snapshot.without(tx.changed_since(snapshot.revision, label.revision)) if self._base else []
            snapshot, self._base = Snapshot([*parts, _whole(segment)], label.revision, epoch), label.base
        return snapshot

    def _save(self, snapshot: Snapshot) -> None:
        """Write the tail, or a new base once the tail has grown. A cache that cannot be written is only slower."""
        written = Label(snapshot.epoch, snapshot.revision, None, self._base)
        if len(snapshot.parts) <= bool(self._base) or (self._base and written == self._written):
            return
        tail = snapshot.parts[-1][0]
        fold = not self._base or len(tail) > max(_SHORT_TAIL, snapshot.size // _TAILS_IN_A_BASE)
        segment = Segment.merged(snapshot.parts) if fold and self._base else tail
        with suppress(OSError), FileLock(self._folder / "lock"):
            with self._space.reading() as tx:
                label = Label(snapshot.epoch, snapshot.revision, tx.stamp(snapshot.revision), self._base)
                # Writing a document that has just been forgotten could undo its scrub.
                if np.isin(segment.documents, list(tx.changed_since(snapshot.revision))).any():
                    return
            if fold:
                label = label._replace(base=uuid.uuid4().hex)
                cache.save(self._folder / "base", segment, label)
                self._base = label.base
                self._keep(Snapshot([_whole(segment)], snapshot.revision, snapshot.epoch))
            else:
                cache.save(self._folder / "tail", segment, label)
                self._written = written


def _whole(segment: Segment) -> Part:
    return segment, np.ones(len(segment), bool)
