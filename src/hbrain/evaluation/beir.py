"""Read a retrieval set in the BEIR layout: corpus.jsonl, queries.jsonl and qrels/SPLIT.tsv."""

from collections import defaultdict
from pathlib import Path
from random import Random
from typing import NamedTuple

from hbrain import documents
from hbrain.documents import BadRecord, Record
from hbrain.errors import DocumentError, InputError


class Question(NamedTuple):
    id: str
    text: str
    gains: dict[str, float]
    """The relevant documents, each with its grade."""


class RetrievalSet(NamedTuple):
    corpus: list[Record]
    questions: list[Question]
    split: str
    unreadable: int
    """Lines of the corpus that hold no usable record. Public sets have a few empty ones."""


def load(folder: Path, split: str | None = None, limit: int | None = None) -> RetrievalSet:
    """The corpus, and the questions that have a relevant document in `split`: by default test, else dev."""
    if limit is not None and limit < 1:
        raise InputError(f"The limit on questions must be at least 1, not {limit}")
    if not (folder / "corpus.jsonl").is_file():
        raise InputError(f"{folder} is not a BEIR folder, with corpus.jsonl, queries.jsonl and qrels/test.tsv")
    split = _chosen_split(folder / "qrels", split)
    gains = _judgements(folder / "qrels" / f"{split}.tsv")
    queries, _ = _records(folder / "queries.jsonl")
    questions = [Question(query.id, query.text, gains[query.id]) for query in queries if query.id and query.id in gains]
    if not questions:
        raise InputError(f"No question in {folder / 'queries.jsonl'} has a relevant document in qrels/{split}.tsv")
    corpus, unreadable = _records(folder / "corpus.jsonl")
    if not {record.id for record in corpus} & {id for question in questions for id in question.gains}:
        raise InputError(f"No document that qrels/{split}.tsv names is in {folder / 'corpus.jsonl'}")
    if limit and limit < len(questions):
        questions = Random(0).sample(questions, limit)  # files are often sorted by kind
    return RetrievalSet(corpus, questions, split, unreadable)


def _chosen_split(qrels: Path, wanted: str | None) -> str:
    present = sorted(path.stem for path in qrels.glob("*.tsv"))
    for split in [wanted] if wanted else ["test", "dev", *present]:
        if split in present:
            return split
    raise InputError(f"{qrels} has no {wanted or 'test'}.tsv" + (f", only {', '.join(present)}" if present else ""))


def _judgements(path: Path) -> dict[str, dict[str, float]]:
    gains: dict[str, dict[str, float]] = defaultdict(dict)
    for number, line in enumerate(_read(path).decode("utf-8-sig", "replace").splitlines(), 1):
        try:
            question, document, grade = (cell.strip() for cell in line.split("\t"))
            if float(grade) > 0:
                gains[question][document] = float(grade)
        except ValueError:
            if number > 1 and line.strip():  # the first may be a header
                raise InputError(f"Line {number} of {path} is not: query id, tab, document id, tab, score") from None
    return gains


def _records(path: Path) -> tuple[list[Record], int]:
    try:
        lines = list(documents.records(_read(path), "utf-8"))
    except DocumentError as error:
        raise InputError(f"{path} cannot be used: {error}") from None
    return [line for line in lines if isinstance(line, Record)], sum(isinstance(line, BadRecord) for line in lines)


def _read(path: Path) -> bytes:
    try:
        return path.read_bytes()
    except OSError as error:
        raise InputError(f"{path} cannot be read: {error.strerror}") from None
