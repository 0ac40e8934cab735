"""What a `Memory` returns. The command line prints the same models with `--json`."""

from typing import Literal

from pydantic import BaseModel, ConfigDict

from hbrain.domain.knowledge import EntityType
from hbrain.domain.mirror_results import MirrorStatus

DocumentStatus = Literal["pending", "searchable", "understood", "failed"]


class Result(BaseModel):
    model_config = ConfigDict(frozen=True, defer_build=True, use_attribute_docstrings=True)


class Citation(Result):
    """Exact words of a document: `memory.text(document)[start:end] == quote`."""

    document: str
    title: str
    section: str
    page: int | None
    start: int
    end: int
    quote: str
    slide: int | None = None
    """In a deck, where it is also the `page`."""
    row: int | None = None
    """In a spreadsheet, the first row quoted. The sheet is the `section`."""
    last_row: int | None = None

    @property
    def place(self) -> str:
        """Where in the section: "page 2", "slide 3", "row 5" or "rows 5-9". Empty for a format that has none."""
        if self.row is not None:
            return f"row {self.row}" if self.last_row in (None, self.row) else f"rows {self.row}-{self.last_row}"
        return f"{'slide' if self.slide else 'page'} {self.page}" if self.page else ""


class PathStep(Result):
    """A passage on the way to a result."""

    label: str
    document: str
    via: str
    """The name or the logical link that led to it. Empty if the question did."""
    energy: float
    """The share of the question's energy that reached it."""


class Evidence(Citation):
    """A passage that a search found."""

    id: str
    score: float
    path: str
    """How activation reached it: `question -> A -> (name) -> B`."""
    steps: list[PathStep] = []
    """The same, as data."""


class RelatedEntity(Result):
    """An entity that activation reached."""

    name: str
    type: EntityType
    score: float
    path: str
    """From a seed, with each relation's type and direction."""
    summary: str
    """Its Feynman summary."""
    sources: list[Citation]
    """The sentences that the summary rests on."""


class Conflict(Result):
    """Two statements that cannot both hold."""

    key: str
    """What `dismiss` takes."""
    a: Citation
    b: Citation
    reason: str
    a_date: str = ""
    b_date: str = ""
    confirmed_by: str = ""
    """The LLM that agreed, if one was asked."""


class SearchResult(Result):
    id: str
    question: str
    evidence: list[Evidence]
    entities: list[RelatedEntity] = []
    suppressed: list[Citation] = []
    """Sentences that say the opposite of what the question takes as given."""
    conflicts: list[Conflict] = []
    """Disagreements between the sources that touch the question."""


class Answer(Result):
    text: str
    found: bool
    citations: list[Citation]
    """What `text` quotes, best first. Empty when nothing was found: the closest passages are then in `search`."""
    search: SearchResult
    writer: str = ""
    """The LLM that wrote `text`. Empty when the text is quoted."""
    warnings: list[str] = []
    """What went wrong on the way: an LLM that failed, or a citation that it invented."""


class Failure(Result):
    source: str
    reason: str


class AddResult(Result):
    added: list[str] = []
    updated: list[str] = []
    unchanged: list[str] = []
    removed: list[str] = []
    """With `sync`, documents whose files were deleted. Always, records without an id that have left a JSONL file."""
    moved: dict[str, str] = {}
    """With `sync`, the new id of each document whose file was moved or renamed, by its old one."""
    failed: list[Failure] = []
    warnings: list[Failure] = []
    """Unread parts of documents that were added all the same, and folders that `sync` would not trust."""
    skipped: int = 0
    """Hidden, temporary and unsupported files inside the folders."""


class ForgetResult(Result):
    documents: list[str]
    passages: int
    scrubbed: bool
    """Whether the bytes are gone too. If not, the documents are hidden and a job will scrub them."""


class Document(Result):
    id: str
    title: str
    source: str
    """The file that it came from, if it came from one."""
    status: DocumentStatus
    reason: str = ""
    """Why it failed, or which part could not be read. What was searchable before a failure still is."""
    reader: str = ""
    date: str = ""
    passages: int = 0


class Status(Result):
    store: str
    space: str
    revision: int
    documents: int
    passages: int
    jobs: dict[str, int]
    """Unfinished and failed work, counted by state."""
    models: dict[str, str]
    tokens: dict[str, int]
    """The `calls`, `prompt_tokens` and `completion_tokens` that LLMs have been paid for this space."""
    mirror: MirrorStatus | None = None
    outdated: int
    """Documents that another reader, or another version of it, has read. `reindex` rereads them."""


class ReindexResult(Result):
    embedded: int
    reread: int
    failed: list[Failure] = []
