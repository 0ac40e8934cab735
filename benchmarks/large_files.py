"""Time and memory of `add` for a long PDF, a long sheet and one long line, each at half its size and in full.

    python benchmarks/large_files.py [SHARE]

At a SHARE of 1, the default, the full sizes are 1,000 pages, 100,000 rows and 5 MB. Each file is added in a process of
its own, after a note that loads the models. Times leave that out, and memory is the peak beyond it.
"""

import random
import resource
import sys
import tempfile
import time
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from itertools import islice
from pathlib import Path

from hbrain import Memory, Settings
from hbrain.documents import isolation

sys.path.append(str(Path(__file__).parents[1] / "tests"))
from documents.builders import pdf_with, xlsx_with

SIZES = {"pdf": 1000, "xlsx": 100_000, "txt": 5_000_000}
LINES_ON_A_PAGE = 30


def sentences() -> Iterator[str]:
    chance = random.Random(0)
    people = ("Ada Byrne", "Mira Chen", "The night shift", "Orbix", "The Quality Dept")
    deeds = ("inspected", "must replace", "did not order", "shipped", "may repair")
    things = ("valve", "kiln", "pump", "crate", "damper")
    while True:
        who, did, what = map(chance.choice, (people, deeds, things))
        yield f"{who} {did} {what} {chance.randrange(10**6)} at the depot in bay {chance.randrange(99)}."


def content(kind: str, size: int) -> bytes:
    lines = sentences()
    if kind == "pdf":
        return pdf_with(["\n".join(islice(lines, LINES_ON_A_PAGE)) for _ in range(size)])
    if kind == "xlsx":
        rows = ([f"P{n}", *next(lines).split()[-8:-6], n % 97] for n in range(size))
        return xlsx_with({"Parts": [["Part", "Kind", "Serial", "Kg"], *rows]})
    return " ".join(islice(lines, size // 50)).encode()[:size]


def usage() -> tuple[float, float, float]:
    """Wall seconds, CPU seconds with those of the parsers' processes, and peak megabytes without them."""
    isolation._stop_all()
    own, children = resource.getrusage(resource.RUSAGE_SELF), resource.getrusage(resource.RUSAGE_CHILDREN)
    return time.perf_counter(), sum(own[:2] + children[:2]), own.ru_maxrss / 1024


def measure(path: Path) -> str:
    with Memory(path.with_name(f"{path.name}-store"), settings=Settings()) as memory:
        memory.add_texts([{"text": next(sentences())}])
        before = usage()
        assert not (failed := memory.add(path).failed), failed
        passages = memory.status().passages - 1
    wall, cpu, peak = (now - then for now, then in zip(usage(), before, strict=True))
    return f"{passages:,} | {wall:.1f} | {cpu:.1f} | {peak:.0f}"


if __name__ == "__main__":
    share = float(sys.argv[1]) if len(sys.argv) > 1 else 1
    print("| File | Size | Passages | Wall s | CPU s | Peak MB |\n|---|---|---|---|---|---|")
    with tempfile.TemporaryDirectory() as folder, ProcessPoolExecutor(1, max_tasks_per_child=1) as fresh:
        for kind, full in SIZES.items():
            for size in (round(full * share / 2), round(full * share)):
                (path := Path(folder, f"{size}.{kind}")).write_bytes(content(kind, size))
                print(f"| {kind} | {size:,} | {fresh.submit(measure, path).result()} |", flush=True)
