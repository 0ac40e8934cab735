"""Move a space to PostgreSQL, and compare its rankings: `PYTHONPATH=tests python -m team.compare STORE BEIR_FOLDER`."""

import sys
import time
from pathlib import Path
from statistics import mean, median

from team import servers

from hbrain import Memory, Settings
from hbrain.evaluation import beir

QUESTIONS = 300


def ranked(memory: Memory, questions: list[beir.Question]) -> tuple[list[list[tuple[str, int]]], float]:
    """The ten best passages for each question, and the median milliseconds of a search."""
    rankings, seconds = [], []
    for question in questions:
        start = time.perf_counter()
        rankings.append([(one.document, one.start) for one in memory.search(question.text, learn=False).evidence])
        seconds.append(time.perf_counter() - start)
    return rankings, 1000 * median(seconds)


def report(name: str, memory: Memory, questions: list[beir.Question], expected: list[list[tuple[str, int]]]) -> None:
    rankings, milliseconds = ranked(memory, questions)
    pairs = list(zip(rankings, expected, strict=True))
    same = mean(len({*ours} & {*theirs}) / len(theirs) for ours, theirs in pairs)
    recall = mean(
        len(question.gains.keys() & {document for document, _ in ranking[:5]}) / len(question.gains)
        for question, ranking in zip(questions, rankings, strict=True)
    )
    identical = mean(ours == theirs for ours, theirs in pairs)
    print(f"{name}: {identical:.1%} identical, {same:.1%} of top 10, recall@5 {recall:.1%}, {milliseconds:.1f} ms")


def compare(store: Path, folder: Path, url: str, scratch: Path) -> None:
    questions = beir.load(folder, limit=QUESTIONS).questions
    with Memory(store) as local:
        if not local.status().documents:
            local.add(folder / "corpus.jsonl")
        expected, _ = ranked(local, questions)
        report("SQLite", local, questions, expected)
        archive, passages = local.export(scratch / "space.zip").path, local.status().passages
    with Memory(url, settings=Settings(storage={"cache": scratch})) as team:
        team.restore(archive)
        report("PostgreSQL", team, questions, expected)
    with Memory(url, settings=Settings(storage={"cache": scratch, "scan_limit": 0})) as team:
        while servers.Postgres.sql(url, "SELECT count(*) FROM neighbours") != [(passages,)]:
            team._engine.index.maintain()
        report("PostgreSQL with HNSW", team, questions, expected)
    sizes = "SELECT pg_total_relation_size('neighbours'), pg_database_size(current_database())"
    ((vectors, whole),) = servers.Postgres.sql(url, sizes)
    cache = sum(path.stat().st_size for path in scratch.glob("*/spaces/*/index/*"))
    sizes = {"database": whole - vectors, "HNSW": vectors, "index cache": cache}
    print(f"Bytes for each of {passages} passages:", {name: size // passages for name, size in sizes.items()})


if __name__ == "__main__":
    with servers.installed() as prefix:
        postgres = servers.Postgres(prefix)
        try:
            with postgres.database() as url:
                compare(Path(sys.argv[1]), Path(sys.argv[2]), url, prefix)
        finally:
            postgres.crash()
