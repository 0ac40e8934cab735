"""eval."""

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from rich.console import RenderableType

from hbrain.cli.options import DEFAULTS, Options
from hbrain.cli.progress import following
from hbrain.cli.render import count, dim, heading, table
from hbrain.providers.progress import showing

if TYPE_CHECKING:
    from hbrain.evaluation.propositions import PropositionFigures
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
    asked, total = 0, len(labelled.questions)

    def tick() -> None:
        nonlocal asked
        asked += 1

    def progress() -> tuple[str, float | None]:
        return (
            (f"{asked:,} of {total:,} questions", asked / total)
            if asked < total
            else ("Probing propositions and use", None)
        )

    with options.trial(llm=llm) as memory:
        with following(memory):
            retrieval.add_corpus(memory, labelled.corpus)
        with showing(progress):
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
    yield from _propositions(report.propositions)
    if use := report.use:
        yield heading(f"Plain use: {count(use.questions, 'question')}, each asked twice")
        rows = [
            ("Time saved by priming, %", use.priming, "over 20"),
            ("Top ten changed by consolidation, %", use.top_10_change, "under 15"),
        ]
        yield table(("", "Measured", "Target"), rows, decimals=1)
    else:
        yield dim("Plain use was not measured: this space has a log of its own, or logging is off.")


def _propositions(figures: "PropositionFigures") -> Iterator[RenderableType]:
    yield heading(
        f"Spreading over propositions: {count(figures.questions, 'question')}, {count(figures.probes, 'probe')}"
    )
    yield table(
        ("", "Measured", "Target"),
        [
            ("Probes whose sentence is reached, %", figures.coverage, "over 90"),
            ("Questions whose best passage is reached, %", figures.question_coverage, ""),
            ("Signal to noise", figures.signal_to_noise, "over 2"),
            ("Energy in hubs, %", figures.hub_share, "under 30"),
            ("Negated probes kept out, %", figures.gate_accuracy, "over 85"),
        ],
        decimals=1,
    )
    if reading := figures.reading:
        yield heading("Reading of hbrain's own model-labelled sentences, % right")
        names = next(iter(reading.values()))
        yield table(("", *names), [(language, *own.values()) for language, own in reading.items()], decimals=1)
