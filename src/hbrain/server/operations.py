"""All that a remote caller can do in a space. A docstring here is the description in OpenAPI and for an agent.

A document's id goes through one of the `exact` methods, since `Memory` would take an unknown one for a path.
"""

import datetime
from collections.abc import Callable
from typing import Annotated

from pydantic import AliasChoices, BaseModel, ConfigDict, Field, JsonValue

from hbrain.domain.curation_results import Dismissal, Duplicate, Identification
from hbrain.domain.digest_results import Digest, DigestNode, History, Note, Succession
from hbrain.domain.entity_results import EntityResult
from hbrain.domain.fact_results import Facts, Parse
from hbrain.domain.learning_results import Consolidation, FeedbackResult, Learned, RevisionDetail
from hbrain.domain.library_results import CancelResult, JobStatus
from hbrain.domain.results import (
    AddResult,
    Answer,
    Conflict,
    Document,
    ForgetResult,
    ReindexResult,
    RelatedEntity,
    SearchResult,
    Status,
)
from hbrain.domain.rule_results import CheckResult, RuleResult
from hbrain.domain.rules import RuleModality
from hbrain.memory import parse as parse_sentence
from hbrain.server.operation import operation
from hbrain.server.served import Change, ServedMemory

Words = Annotated[str, Field(min_length=1, max_length=4000, pattern=r"^[^\x00]*$")]
Question = Annotated[Words, Field(description="In Chinese or English. A whole question works better than keywords.")]
Id = Annotated[Words, Field(description="The exact id of a document, as the `document` of a citation gives it.")]
Ids = Annotated[list[Id], Field(min_length=1, max_length=10_000)]
Day = Annotated[datetime.date | None, Field(description="Use the documents as they stood on this day.")]
Count = Annotated[int, Field(ge=1, le=1000)]
Revision = Annotated[int, Field(ge=1, le=10**9)]
Learn = Annotated[bool, Field(description="False leaves no trace, and then takes no feedback.")]
Wait = Annotated[bool, Field(description="False returns as soon as the work is safely queued.")]
Judged = Annotated[tuple[Words, ...], Field(max_length=1000, description="Ids of evidence, or of documents.")]
Fields = dict[str, JsonValue]


class Text(BaseModel):
    model_config = ConfigDict(coerce_numbers_to_str=True)

    text: str = Field(description="Markdown.")
    id: str | None = Field(
        None, validation_alias=AliasChoices("id", "_id"), description="The same id again replaces the document."
    )
    title: str | None = None
    date: str | None = Field(None, description="Such as 2025-06-30.")


def touched(result: AddResult) -> list[str]:
    return [*result.added, *result.updated]


@operation("reader")
def search(
    memory: ServedMemory, question: Question, k: Count = 10, deep: bool = False, learn: Learn = True, as_of: Day = None
) -> SearchResult:
    """Find the `k` passages that best answer a question, even one whose answer spans several documents.

    It always returns the closest passages, so read them before you rely on them. `suppressed` and `conflicts` hold
    what the documents say to the contrary.
    """
    return memory.search(question, k, deep=deep, learn=learn, as_of=as_of)


@operation("reader")
def ask(
    memory: ServedMemory,
    question: Question,
    learn: Learn = True,
    as_of: Day = None,
    *,
    on_text: Callable[[str], None] | None = None,
) -> Answer:
    """Answer a question briefly, with exact citations. `found` is false when the documents do not say."""
    return memory.ask(question, learn=learn, as_of=as_of, on_text=on_text)


@operation("reader")
def facts(memory: ServedMemory, question_or_pattern: Words, learn: Learn = True) -> Facts:
    """Find who did what, minding negation, conditions and causes.

    Give a question, or a pattern `subject > verb > object` with `?` for the unknown: `? > found > Orbix`.
    """
    return memory.facts(question_or_pattern, learn=learn)


@operation("reader")
def parse(memory: ServedMemory, sentence: Words) -> Parse:
    """Write a sentence in the proposition notation."""
    return parse_sentence(sentence, settings=memory.settings)


@operation("reader", lookup=True)
def entity(memory: ServedMemory, name: Words) -> EntityResult:
    """An entity's type, summary, aliases, relations and mentions."""
    return memory.entity(name)


@operation("reader", lookup=True)
def related(memory: ServedMemory, name_or_question: Words, limit: Count = 20) -> list[RelatedEntity]:
    """List the people, organisations and things that a name brings to mind, each with the relations that lead to it."""
    return memory.related(name_or_question, limit)


@operation("reader", lookup=True)
def rules(
    memory: ServedMemory, document: Id | None = None, party: Words | None = None, modality: RuleModality | None = None
) -> list[RuleResult]:
    """The rules that the documents lay down. `party` is sought in their subjects."""
    return memory.rules(document and memory.exact(document)[0], party=party, modality=modality)


@operation("reader")
def check(memory: ServedMemory, situation: Words | Fields) -> CheckResult:
    """Judge a situation, in plain words or as an object of facts, by the rules in the documents.

    If the verdict is `insufficient`, call again with the facts that a finding lists as `missing`.
    """
    return memory.check(situation)


@operation("reader", lookup=True)
def digest(
    memory: ServedMemory, document: Id | None = None, as_of: Day = None, topic: Words | None = None, limit: Count = 20
) -> Digest:
    """Sum up a document, a topic or with neither the whole memory: insights, open actions and open questions."""
    return memory.digest(document and memory.exact(document)[0], as_of=as_of, topic=topic, limit=limit)


@operation("reader", lookup=True)
def history(memory: ServedMemory, id: Words | None = None) -> History:
    """The versions of a document or a statement. With no id, all that may be versions of each other."""
    return memory.history(id and memory.exact_or_node(id))


@operation("reader")
def conflicts(memory: ServedMemory, confirm: bool = True) -> list[Conflict]:
    """Pairs of statements that cannot both hold. With `confirm`, an LLM is asked if there is one."""
    return memory.conflicts(confirm=confirm)


@operation("reader", lookup=True)
def duplicates(memory: ServedMemory, limit: Count = 50) -> list[Duplicate]:
    """Entities that may be one, the likeliest first."""
    return memory.duplicates(limit)


@operation("reader", lookup=True)
def merges(memory: ServedMemory) -> list[Identification]:
    """The merges and splits in force."""
    return memory.merges()


@operation("reader", lookup=True)
def documents(memory: ServedMemory) -> list[Document]:
    """Every document, in the order of the ids, with those that are queued or have failed."""
    return memory.documents()


@operation("reader", lookup=True)
def text(memory: ServedMemory, id: Id) -> str:
    """A document's stored Markdown, which citations point into."""
    return memory.text(*memory.exact(id))


@operation("reader", lookup=True)
def status(memory: ServedMemory) -> Status:
    """Counts, jobs, models and tokens spent."""
    return memory.status_for_others()


@operation("reader", lookup=True)
def jobs(memory: ServedMemory) -> list[JobStatus]:
    """The work that is queued, running or has failed, oldest first."""
    return memory.jobs()


@operation("reader", lookup=True)
def job(memory: ServedMemory, id: Id) -> Document:
    """Follow one upload. Its `status` goes from pending through searchable to understood, or to failed."""
    return memory.document(id)


@operation("editor", creates=True, documents=touched)
def add_texts(
    memory: ServedMemory, texts: Annotated[list[Text], Field(max_length=100_000)], wait: Wait = True
) -> AddResult:
    """Remember texts. Write each so that it stands alone, with names in place of pronouns."""
    return memory.add_texts([dict(one) for one in texts], wait=wait)


@operation("editor", documents=lambda result: result.documents)
def forget(memory: ServedMemory, ids: Ids, wait: Wait = True) -> ForgetResult:
    """Erase documents for good, with all that was drawn from them. This cannot be undone."""
    return memory.forget(*memory.exact(*ids), wait=wait)


@operation("editor", documents=touched)
def retry(memory: ServedMemory, ids: Ids | None = None, wait: Wait = False) -> AddResult:
    """Run failed or interrupted jobs again. With no ids, all of them."""
    return memory.retry(*memory.exact(*ids or ()), wait=wait)


@operation("editor", documents=lambda result: [*result.dropped, *result.stopped])
def cancel(memory: ServedMemory, ids: Ids) -> CancelResult:
    """Drop unfinished jobs. What is already searchable stays so."""
    return memory.cancel(*memory.exact(*ids))


@operation("editor", creates=True, documents=lambda result: [result.id])
def note(memory: ServedMemory, text: Words, about: Words | None = None, date: datetime.date | None = None) -> Note:
    """Record a thought of your own, alone or `about` a document or a node."""
    return memory.note(text, about and memory.exact_or_node(about), date=date)


@operation("editor", documents=lambda result: [result.document])
def done(memory: ServedMemory, key: Words, undo: bool = False) -> DigestNode:
    """Mark an action as finished, or a question as settled."""
    return memory.done(key, undo=undo)


@operation("editor", documents=lambda result: [result.old.document, result.new.document])
def supersede(memory: ServedMemory, old: Words, new: Words, undo: bool = False) -> Succession:
    """Record that one document or statement takes the place of another."""
    return memory.supersede(memory.exact_or_node(old), memory.exact_or_node(new), undo=undo)


@operation("editor", documents=lambda result: [result.document])
def correct(memory: ServedMemory, key: Words, fields: Fields) -> Digest | RuleResult:
    """Change fields of a summary, a digest's node or a rule. `{"undo": true}` takes the change back."""
    return memory.correct(key, **fields)


@operation("editor")
def dismiss(memory: ServedMemory, key: Words, undo: bool = False) -> Dismissal:
    """Stop showing a conflict or a suggested duplicate."""
    return memory.dismiss(key, undo=undo)


@operation("editor")
def merge(memory: ServedMemory, a: Words, b: Words) -> Identification:
    """Make two entities one."""
    return memory.merge(a, b)


@operation("editor", documents=lambda result: result.documents)
def split(
    memory: ServedMemory, name: Words, documents: Ids | None = None, label: Words | None = None
) -> Identification:
    """Tell namesakes apart: in `documents` the name now stands for another entity."""
    return memory.split(name, memory.exact(*documents or ()), label or "")


@operation("editor")
def unmerge(memory: ServedMemory, id: Words) -> Identification:
    """Undo a merge or a split."""
    return memory.unmerge(id)


@operation("editor", creates=True)
def add_rule(memory: ServedMemory, rule: Words | Fields) -> list[RuleResult]:
    """Write a rule of your own, as a sentence or as the fields that `rules` shows."""
    return memory.add_rule(rule)


@operation("editor")
def withdraw_rule(memory: ServedMemory, key: Words) -> None:
    """Remove a rule of your own, or undo all corrections of one that was read."""
    memory.withdraw_rule(key)


@operation("editor")
def feedback(
    memory: ServedMemory,
    search_id: Annotated[Words, Field(description="The `id` of a search, or the `search.id` of an answer.")],
    useful: Judged = (),
    useless: Judged = (),
) -> FeedbackResult:
    """Say which results of a search answered the question and which misled, so that later searches rank better."""
    return memory.feedback(search_id, memory.exact_or_evidence(useful), memory.exact_or_evidence(useless))


@operation("owner")
def consolidate(memory: ServedMemory) -> Consolidation:
    """Turn the searches and the feedback since the last run into lasting weights."""
    return memory.consolidate()


@operation("owner", changes=False, lookup=True)
def learned(memory: ServedMemory) -> Learned:
    """The size of the search log, what has been learned, and every revision."""
    return memory.learned()


@operation("owner", changes=False, lookup=True)
def revision(memory: ServedMemory, number: Revision) -> RevisionDetail:
    """What one revision learned, with the questions that people asked."""
    return memory.revision(number)


@operation("owner")
def rollback(memory: ServedMemory, number: Revision, undo: bool = False) -> Learned:
    """Take one revision out of force, or with `undo` put it back."""
    return memory.rollback(number, undo=undo)


@operation("owner")
def clear_log(memory: ServedMemory, learning: bool = False) -> Learned:
    """Erase the searches that got no feedback. With `learning`, all feedback and revisions too."""
    return memory.clear_log(learning=learning)


@operation("owner")
def reindex(memory: ServedMemory) -> ReindexResult:
    """Bring the space up to the server's embedder and reader."""
    return memory.reindex()


@operation("owner", changes=False, lookup=True)
def changes(
    memory: ServedMemory,
    document: Id | None = None,
    offset: Annotated[int, Field(ge=0, le=10**9)] = 0,
    limit: Count = 100,
) -> list[Change]:
    """Who changed what, newest first. Name a forgotten document to learn who added and who forgot it."""
    return memory.changes(document, offset, limit)
