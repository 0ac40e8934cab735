"""eval."""

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from rich.console import RenderableType

from hbrain.cli.options import DEFAULTS, Options
from hbrain.cli.progress import following
from hbrain.cli.render import count, dim, table
from hbrain.providers.progress import showing

if TYPE_CHECKING:
    from hbrain.evaluation.report import Report


def eval_(
    folder: Path,
    /,
    *,
    split: str | None = None,
    limit: int | None = None,
    llm: bool = False,
    options: Options = DEFAULTS,
) -> None:
    """
    Args:
        folder: It holds corpus.jsonl, queries.jsonl and qrels/SPLIT.tsv.
        split: Which judgements to use. By default test, else dev.
        limit: Ask only this many questions, the same sample each time.
        llm: Let the LLM that the settings name read the corpus.
    """
    from hbrain.evaluation import beir, report, retrieval

    labelled = beir.load(folder, split, limit)
    asked = 0

    def tick() -> None:
        nonlocal asked
        asked += 1

    with options.trial(llm=llm) as memory:
        with following(memory):
            retrieval.add_corpus(memory, labelled.corpus)
        with showing(lambda: (f"{asked:,} of {len(labelled.questions):,} questions", asked / len(labelled.questions))):
            result = report.report(memory, labelled, tick)
    options.show(result, _report)


def _report(report: "Report") -> Iterator[RenderableType]:
    figures = report.retrieval
    yield (
        f"{count(figures.questions, 'question')} of the {report.split} split, "
        f"over {count(report.documents, 'document')} with {count(report.passages, 'passage')}.\n"
    )
    yield table(
        ("", *(f"Recall@{k}" for k in figures.methods["hbrain"].recall), "nDCG@10"),
        [(name, *method.recall.values(), method.ndcg_at_10) for name, method in figures.methods.items()],
        decimals=1,
    )
    yield "\nA search took " + ", ".join(f"{ms} ms at {share}" for share, ms in figures.latency_ms.items()) + "."
    if report.left_out:
        yield dim(f"{count(report.left_out, 'line')} of the corpus could not be added: empty, malformed or repeated.")
