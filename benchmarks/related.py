"""Time `related` on a store of 10,000 entities and 50,000 relations: `python benchmarks/related.py`.

The store, its index and the queries are real. Only the models are not: a scripted reader stands in for the parser,
and a constant for the embedder, since `related` uses neither.
"""

import argparse
import random
import re
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from itertools import accumulate
from pathlib import Path

import numpy as np

from hbrain.domain.knowledge import RELATION_WEIGHTS, Entity, Relation
from hbrain.domain.propositions import Action, Concept
from hbrain.domain.reading import DocumentReading, Name, Reading, SentenceReading
from hbrain.domain.stored import StoredPassage
from hbrain.ingest.librarian import Librarian
from hbrain.providers.embedder import Vectors
from hbrain.recall.entities import Knowledge
from hbrain.recall.index.follower import Index
from hbrain.recall.index.snapshot import Snapshot
from hbrain.settings import Settings
from hbrain.store.space import Space

ENTITIES, RELATIONS_EACH, QUERIES = 10_000, 5, 300
SYLLABLES = [consonant + vowel for consonant in "bdgklmprvz" for vowel in "aiu"]
SENTENCE = re.compile(r"(\w+ \w+) (.+) (\w+ \w+)\.")


class ConstantEmbedder:
    name = "constant"

    def embed(self, texts: Sequence[str], *, query: bool = False) -> Vectors:
        return np.ones((len(texts), 8), np.int8)


class ScriptedReader:
    """Reads what `notes` writes, with the names and propositions that a real reading would have to be decoded with."""

    name = "scripted"

    def read(self, documents: Sequence[Sequence[StoredPassage]]) -> list[DocumentReading]:
        return [DocumentReading([self._read(passage) for passage in passages], self.name) for passages in documents]

    def _read(self, passage: StoredPassage) -> Reading:
        entities = {passage.title: Entity(passage.title, "Agent", 0, aliases=(passage.title.split()[0],), defined=True)}
        sentences, relations = [], []
        for number, sentence in enumerate(passage.sentences()):
            source, verb, target = SENTENCE.findall(sentence)[0]
            action = Action(Concept(source, role="entity"), verb, Concept(target, role="entity"))
            sentences.append(SentenceReading((Name(source, "ORG"), Name(target, "ORG")), (action,)))
            if number:
                entities.setdefault(target, Entity(target, "Agent", number))
                relations.append(Relation(source, verb.replace(" ", "_"), target, number, wording=verb))
        return Reading(tuple(sentences), tuple(entities.values()), tuple(relations))


def notes(names: list[str], skew: float, chance: random.Random) -> Iterator[dict[str, str]]:
    """A note on each entity. The entity of rank r is a relation's target in proportion to r ** -skew."""
    popularity = list(accumulate(rank**-skew for rank in range(1, len(names) + 1)))
    verbs = [type.replace("_", " ") for type in RELATION_WEIGHTS]
    for name in names:
        stated: dict[str, str] = {}
        while len(stated) < RELATIONS_EACH:
            if (target := chance.choices(names, cum_weights=popularity)[0]) != name:
                stated[target] = f"{name} {chance.choice(verbs)} {target}."
        yield {"id": name, "title": name, "text": " ".join([f"{name} is a small firm.", *stated.values()])}


def measure(label: str, query: Callable[[str], object], asked: list[str], before: Callable[[], object]) -> None:
    times = []
    for words in asked:
        before()
        start = time.process_time()
        query(words)
        times.append(1000 * (time.process_time() - start))
    print(f"{label:44} p50 {np.percentile(times, 50):6.2f} ms   p95 {np.percentile(times, 95):6.2f} ms")


def run(folder: Path, skew: float) -> None:
    chance, space = random.Random(0), Space(folder, f"skew {skew}")
    stems = [first + second + third for first in SYLLABLES for second in SYLLABLES for third in SYLLABLES]
    names = [f"{stem.title()} Works" for stem in chance.sample(stems, ENTITIES)]
    index = Index(space, ConstantEmbedder())
    librarian = Librarian(space, index, ConstantEmbedder(), ScriptedReader(), Settings(), None)
    added = librarian.add(lambda sources: sources.texts(notes(names, skew, chance)), wait=True)
    librarian.close(finish=True)
    assert not added.failed, added.failed[0]
    with index.reading() as (tx, snapshot):
        hub = Knowledge(tx, snapshot).entity(names[0]).total_relations
    print(f"skew {skew}: the most popular entity has {hub} relations. CPU time a query:")

    def start_afresh() -> None:
        """Summaries are kept with a snapshot, so a copy of it has none."""
        nonlocal snapshot
        snapshot = Snapshot(snapshot.parts, snapshot.revision, snapshot.epoch)
        with space.reading() as tx:
            Knowledge(tx, snapshot)

    def related(words: str) -> None:
        with index.reading() as (tx, _):
            Knowledge(tx, snapshot).related(words)

    def entity(name: str) -> None:
        with index.reading() as (tx, _):
            Knowledge(tx, snapshot).entity(name)

    asked = random.Random(1).sample(names, QUERIES)
    questions = [f"What links {a} to {b}?" for a, b in zip(asked, reversed(asked), strict=True)]
    measure("related(name)", related, asked, lambda: None)
    measure("related(name), asked again", related, asked, lambda: None)
    measure("related(name), no summary kept", related, asked, start_afresh)
    measure("related(question), no summary kept", related, questions, start_afresh)
    measure("entity(name), no summary kept", entity, asked, start_afresh)
    measure("joining 10,000 aliases, once after a write", lambda _: start_afresh(), asked[:30], lambda: None)


if __name__ == "__main__":
    arguments = argparse.ArgumentParser(description=__doc__)
    arguments.add_argument("--store", type=Path, help="a folder in which to keep the store for the next run")
    arguments.add_argument("--skew", type=float, nargs="+", default=[0.0, 1.0], help="0 is even, 1 is Zipf's law")
    given = arguments.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        for skew in given.skew:
            run(given.store or Path(scratch), skew)
