"""All that `hbrain eval` measures on one labelled set."""

from collections.abc import Callable

from hbrain.domain.results import Result
from hbrain.evaluation import propositions, use
from hbrain.evaluation.beir import RetrievalSet
from hbrain.evaluation.propositions import PropositionFigures
from hbrain.evaluation.retrieval import RetrievalFigures, score
from hbrain.evaluation.use import UseFigures
from hbrain.memory import Memory


class Report(Result):
    split: str
    documents: int
    passages: int
    left_out: int
    """Lines of the corpus that did not become documents."""
    retrieval: RetrievalFigures
    propositions: PropositionFigures
    use: UseFigures | None


def report(memory: Memory, labelled: RetrievalSet, on_question: Callable[[], None] = lambda: None) -> Report:
    """Score a memory that holds the set's corpus."""
    status = memory.status()
    questions = [question.text for question in labelled.questions]
    return Report(
        split=labelled.split,
        documents=status.documents,
        passages=status.passages,
        left_out=len(labelled.corpus) + labelled.unreadable - status.documents,
        retrieval=score(memory, labelled.questions, on_question),
        propositions=propositions.report(memory, questions),
        use=use.report(memory, questions),
    )
