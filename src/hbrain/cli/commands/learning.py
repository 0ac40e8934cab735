"""feedback, consolidate, learned and tune."""

from collections.abc import Iterator
from pathlib import Path
from typing import Annotated

from cyclopts import Parameter
from rich.console import RenderableType

from hbrain.cli.options import DEFAULTS, Options
from hbrain.cli.render import count, dim, excerpt, fields, heading, item, short, table
from hbrain.domain.learning_results import (
    Consolidation,
    FeedbackResult,
    JudgedQuestion,
    Learned,
    LearnedRevision,
    RevisionDetail,
    TuneResult,
)
from hbrain.errors import InputError
from hbrain.providers.progress import showing

_SHOWN = 20

Ids = Annotated[tuple[str, ...], Parameter(consume_multiple=True, negative="")]


def feedback(search: str, /, *, useful: Ids = (), useless: Ids = (), options: Options = DEFAULTS) -> None:
    """
    Args:
        search: The id that `search` or `ask` printed.
        useful: What answered it: numbers in the list that `search` printed, or ids of evidence or documents.
        useless: What did not.
    """
    with options.open() as memory:
        options.show(memory.feedback(search, useful, useless), _noted)


def consolidate(*, options: Options = DEFAULTS) -> None:
    with options.open() as memory:
        options.show(memory.consolidate(), _consolidated)


def learned(
    revision: int | None = None,
    /,
    *,
    rollback: bool = False,
    reinstate: bool = False,
    clear_log: bool = False,
    clear_all: bool = False,
    options: Options = DEFAULTS,
) -> None:
    """
    Args:
        revision: Show what this revision learned.
        rollback: Take the revision out of force.
        reinstate: Put a revision that was rolled back in force again.
        clear_log: Erase the hits, and the searches that got no feedback.
        clear_all: Erase all searches, feedback and revisions.
    """
    if rollback + reinstate + clear_log + clear_all > 1:
        raise InputError("Give only one of --rollback, --reinstate, --clear-log and --clear-all")
    if revision is None and (rollback or reinstate):
        raise InputError("Name the revision, as in `hbrain learned 3 --rollback`")
    if revision is not None and (clear_log or clear_all):
        raise InputError("Clearing takes no revision. To take one out of force, use --rollback")
    with options.open() as memory:
        if revision is None:
            options.show(memory.clear_log(learning=clear_all) if clear_log or clear_all else memory.learned(), _state)
        elif rollback or reinstate:
            options.show(memory.rollback(revision, undo=reinstate), _state)
        else:
            options.show(memory.revision(revision), _detail)


def tune(
    folder: Path | None = None, /, *, split: str | None = None, dry_run: bool = False, options: Options = DEFAULTS
) -> None:
    """
    Args:
        folder: A BEIR folder, whose corpus.jsonl this space holds. By default the collected feedback is used.
        split: Which of its judgements to use. By default train, else test, else dev.
        dry_run: Report the trials, and adopt nothing.
    """
    from hbrain.evaluation import beir, tuning

    if folder is None and split:
        raise InputError("--split needs a folder")
    if folder and not split and (folder / "qrels" / "train.tsv").is_file():
        split = "train"
    questions = beir.load(folder, split).questions if folder else None
    with options.open() as memory, showing(lambda: ("Fitting and trying each part", None)):
        result = tuning.tune(memory, questions, adopt=not dry_run)
    options.show(result, _tuned)


def _verdicts(judged: FeedbackResult | JudgedQuestion) -> RenderableType:
    lines = [f"useful   {short(id)}" for id in judged.useful] + [f"useless  {short(id)}" for id in judged.useless]
    return item("-", excerpt(judged.question, 200), *map(dim, lines))


def _noted(result: FeedbackResult) -> Iterator[RenderableType]:
    yield _verdicts(result)
    yield "Noted. It takes effect at the next `hbrain consolidate`."


def _consolidated(result: Consolidation) -> Iterator[RenderableType]:
    if result.revision is None:
        yield "There was nothing new to learn from."
    else:
        yield (
            f"Revision {result.revision}: replayed {count(result.searches, 'search', 'searches')}, took in feedback on "
            f"{result.feedback:,}, and strengthened {count(result.edges, 'edge')}, "
            f"with {count(result.shortcuts, 'shortcut')} among them."
        )
    if result.expired:
        yield dim(f"{count(result.expired, 'search', 'searches')} had passed the retention period and left the log.")


def _state(state: Learned) -> Iterator[RenderableType]:
    yield fields(
        {
            "Searches in the log": state.searches,
            "With feedback in force": state.confirmed,
            "With feedback waiting": state.waiting,
            "Passages hit": state.passages_hit,
            "Learned edges": state.edges,
        }
    )
    if state.revisions:
        yield ""
        yield table(("Revision", "Made", "By", "State", "Holds"), map(_row, state.revisions[-_SHOWN:]))
        yield from _more(len(state.revisions))


def _row(revision: LearnedRevision) -> tuple[int, str, str, str, str]:
    holds = ", ".join(f"{name.replace('_', ' ')} {value:g}" for name, value in revision.counts.items() if value)
    state = "rolled back" if revision.undone else "in force"
    return revision.number, f"{revision.made_at.astimezone():%Y-%m-%d %H:%M}", revision.kind, state, holds


def _detail(revision: RevisionDetail) -> Iterator[RenderableType]:
    yield fields(dict(zip(("Revision", "Made", "By", "State", "Holds"), map(str, _row(revision)), strict=True)))
    if revision.questions:
        yield heading("Feedback")
        yield from map(_verdicts, revision.questions[:_SHOWN])
        yield from _more(len(revision.questions))
    if edges := revision.edges[:_SHOWN]:
        yield heading("Edges")
        rows = [(short(e.source), short(e.target), e.weight, "shortcut" * e.shortcut) for e in edges]
        yield table(("From", "To", "Added", ""), rows, decimals=4)
        yield from _more(len(revision.edges))
    if revision.weights:
        yield heading("Weights")
        yield table(("", ""), revision.weights.items())


def _more(total: int) -> Iterator[RenderableType]:
    if total > _SHOWN:
        yield dim(f"--json gives all {total:,}.")


def _tuned(result: TuneResult) -> Iterator[RenderableType]:
    yield f"Fitted on {count(result.fitted_on, 'question')}, and tried on {result.held_back:,} others.\n"
    rows = [(t.name, t.recall_at_5, t.ndcg_at_10, "helps" if t.adopted else t.remark) for t in result.trials]
    yield table(("", "Recall@5", "nDCG@10", ""), rows, decimals=1)
    if result.revision:
        yield f"\nAdopted as revision {result.revision}. `hbrain learned {result.revision} --rollback` undoes it."
    else:
        yield "\nNothing was changed."
