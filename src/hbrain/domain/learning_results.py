"""What `feedback`, `consolidate`, `learned` and `tune` return."""

from datetime import datetime

from hbrain.domain.results import Citation, Result


def overlap(a: Citation, b: Citation) -> bool:
    """Whether they share any words. That is how an answer's citation is traced to the result that it came from."""
    return a.document == b.document and a.start < b.end and b.start < a.end


class FeedbackResult(Result):
    search: str
    question: str
    useful: list[str]
    """The passages that it was taken to mean, as evidence ids."""
    useless: list[str]


class Consolidation(Result):
    revision: int | None
    """None if there was nothing new to learn from."""
    searches: int = 0
    """Replayed."""
    feedback: int = 0
    """Searches whose feedback has now taken effect."""
    edges: int = 0
    """Made or strengthened, the shortcuts among them."""
    shortcuts: int = 0
    faded: int = 0
    """Earlier additions to edges that had decayed to nothing, and were deleted."""
    expired: int = 0
    """Searches that were older than the retention period, and were deleted."""


class LearnedRevision(Result):
    number: int
    kind: str
    """`consolidate` or `tune`."""
    made_at: datetime
    undone: bool
    counts: dict[str, float]


class Learned(Result):
    searches: int
    """In the log."""
    passages_hit: int
    waiting: int
    """Searches whose feedback takes effect at the next `consolidate`."""
    confirmed: int
    """Searches whose feedback is in force."""
    edges: int
    revisions: list[LearnedRevision]


class JudgedQuestion(Result):
    search: str
    question: str
    useful: list[str]
    """Evidence ids. Passages that have since been edited are left out."""
    useless: list[str]


class LearnedEdge(Result):
    source: str
    target: str
    weight: float
    shortcut: bool


class RevisionDetail(LearnedRevision):
    questions: list[JudgedQuestion]
    edges: list[LearnedEdge]
    """What it added to each, strongest first."""
    weights: dict[str, float]
    """The ranking's weights that it set, where they differ from the settings'."""


class Trial(Result):
    name: str
    recall_at_5: float
    ndcg_at_10: float
    """On the held-back questions, in percent, on top of the parts that were adopted before it."""
    adopted: bool
    remark: str = ""


class TuneResult(Result):
    fitted_on: int
    held_back: int
    trials: list[Trial]
    """The first is the untuned ranking."""
    revision: int | None
    """None if nothing was adopted, or in a dry run."""
