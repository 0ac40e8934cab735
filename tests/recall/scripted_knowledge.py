"""A real store and index, filled with readings that a test dictates."""

import itertools
from contextlib import contextmanager

import numpy as np

from hbrain.domain.knowledge import Entity, Relation
from hbrain.domain.reading import Reading
from hbrain.domain.source import Passage, Span
from hbrain.domain.stored import StoredPassage
from hbrain.recall.entities import Knowledge
from hbrain.recall.index.follower import Index
from hbrain.store import documents
from hbrain.store.space import Space


class FlatEmbedder:
    name = "flat"

    def embed(self, texts, *, query=False):
        return np.ones((len(texts), 4), np.int8)


class ScriptedStore:
    def __init__(self, folder, space="default"):
        self.space = Space(folder, space)
        self.index = Index(self.space, FlatEmbedder())
        self.texts = {}

    def add(self, id, sentences, entities, relations=(), title=""):
        """A document of one passage."""
        text = self.texts[id] = " ".join(sentences)
        starts = itertools.accumulate((len(sentence) + 1 for sentence in sentences), initial=0)
        spans = tuple(Span(start, start + len(s)) for start, s in zip(starts, sentences, strict=False))
        reading = Reading(entities=tuple(entities), relations=tuple(relations))
        passage = StoredPassage(0, id, title, Passage(0, len(text), spans), text, "", reading)
        with self.space.writing() as tx:
            (serial,) = documents.put(tx, [documents.Draft(id, title, "", "", id, None, "", text, [passage])])
            documents.put_vectors(tx, FlatEmbedder.name, {serial: FlatEmbedder().embed([title, *sentences])})

    def state(self, id, *triples, type="Concept"):
        """A document with a sentence for each (source, relation, target)."""
        first_seen = {}
        for number, (source, _, target) in enumerate(triples):
            first_seen.setdefault(source, number)
            first_seen.setdefault(target, number)
        self.add(
            id,
            [" ".join(triple).replace("_", " ") + "." for triple in triples],
            [Entity(name, type, number) for name, number in first_seen.items()],
            [Relation(*triple, number) for number, triple in enumerate(triples)],
        )

    def name(self, id, name, *aliases, type="Agent", **particulars):
        """A document that only mentions something."""
        self.add(id, [f"{name} is on the list."], [Entity(name, type, 0, aliases=aliases, **particulars)])

    def forget(self, *ids):
        with self.space.writing() as tx:
            documents.remove(tx, documents.entries_by_id(tx, ids).values())

    @contextmanager
    def knowledge(self):
        with self.index.reading() as (tx, snapshot):
            yield Knowledge(tx, snapshot)

    def entity(self, name):
        with self.knowledge() as knowledge:
            return knowledge.entity(name)

    def related(self, words, limit=20):
        with self.knowledge() as knowledge:
            return knowledge.related(words, limit)

    def around(self, question, ids, limit=5):
        with self.index.reading() as (tx, snapshot):
            entries = documents.entries_by_id(tx, ids)
            passages = documents.passages_of(tx, [entry.serial for entry in entries.values()])
            return Knowledge(tx, snapshot).around(question, [passages[entries[id].serial][0] for id in ids], limit)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.space.database.close()
