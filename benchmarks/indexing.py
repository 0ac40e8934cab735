"""Time indexing against the two models that it cannot do without: `python benchmarks/indexing.py FOLDER [PASSAGES]`.

FOLDER has the BEIR layout. Each of three runs has a new process, so that none finds a cache warmed by another, and
loads its models on a few other passages before the clock starts. The parser alone and the embedder alone are given
the very sentences that `add_texts` gives them.
"""

import argparse
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path
from statistics import median
from typing import NamedTuple

from hbrain import Memory
from hbrain.documents import Options
from hbrain.domain.stored import StoredPassage
from hbrain.evaluation import beir
from hbrain.ingest.sources import Sources
from hbrain.ingest.stages import draft_of, embed_documents
from hbrain.language.parser import Parser
from hbrain.language.sentences import plain
from hbrain.providers.embedder import LocalEmbedder
from hbrain.settings import Settings

WARM_UP, NOTES = 5, 15

Record = dict[str, str]


class Seconds(NamedTuple):
    cpu: float
    wall: float


Times = dict[str, Seconds]


def timed(work: Callable[[], object]) -> Seconds:
    cpu, wall = time.process_time(), time.perf_counter()
    work()
    return Seconds(time.process_time() - cpu, time.perf_counter() - wall)


def typical(times: list[Seconds]) -> Seconds:
    return Seconds(*map(median, zip(*times, strict=True)))


def passages(records: list[Record]) -> list[list[StoredPassage]]:
    sources = Sources(Options())
    return [draft_of(submission, sources.options).passages for submission in sources.texts(records)]


def parser_alone(warm_up: list[Record], records: list[Record]) -> Times:
    parser = Parser(Settings.load())
    first, rest = (
        [plain(s) for own in passages(part) for p in own if p.layout.kind == "prose" for s in p.sentences()]
        for part in (warm_up, records)
    )
    parser.parse(first)
    return {"parser alone": timed(partial(parser.parse, rest))}


def embedder_alone(warm_up: list[Record], records: list[Record]) -> Times:
    settings = Settings.load()
    embed = partial(embed_documents, LocalEmbedder(settings.embedder, settings.models))
    embed(passages(warm_up))
    return {"embedder alone": timed(partial(embed, passages(records)))}


def whole(warm_up: list[Record], records: list[Record]) -> Times:
    notes = [{"id": f"note {n}", "text": f"Pump {n} failed because a seal wore out."} for n in range(NOTES)]
    with tempfile.TemporaryDirectory() as store, Memory(store) as memory:
        memory.add_texts(warm_up)
        return {
            "add_texts": timed(partial(memory.add_texts, records)),
            "add one note": typical([timed(partial(memory.add_texts, [note])) for note in notes]),
            "hide one note": typical([timed(partial(memory.forget, note["id"], wait=False)) for note in notes]),
        }


def main() -> None:
    arguments = argparse.ArgumentParser(description=__doc__)
    arguments.add_argument("folder", type=Path)
    arguments.add_argument("passages", type=int, nargs="?", default=300, help="records of the corpus to add")
    given = arguments.parse_args()
    corpus = beir.load(given.folder).corpus[: WARM_UP + given.passages]
    records = [{"id": record.id or "", "title": record.title, "text": record.text} for record in corpus]
    times: Times = {}
    for run in (parser_alone, embedder_alone, whole):
        with ProcessPoolExecutor(1) as process:
            times |= process.submit(run, records[:WARM_UP], records[WARM_UP:]).result()
    print(f"{'':16}{'CPU s':>9}{'wall s':>9}")
    for name, (cpu, wall) in times.items():
        print(f"{name:16}{cpu:9.3f}{wall:9.3f}")
    models = zip(times["parser alone"], times["embedder alone"], strict=True)
    cpu, wall = (spent / sum(alone) for spent, alone in zip(times["add_texts"], models, strict=True))
    print(f"{'ratio':16}{cpu:9.2f}{wall:9.2f}")
    print(f"{len(records[WARM_UP:]) / times['add_texts'].wall:.1f} passages a second")


if __name__ == "__main__":
    main()
