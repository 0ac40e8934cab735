"""digest, note, done, supersede and history."""

from collections.abc import Iterator, Sequence
from functools import partial

from rich.console import RenderableType

from hbrain.cli.options import DEFAULTS, Options
from hbrain.cli.render import conflict, count, dim, excerpt, heading, item, short, source, styled
from hbrain.domain.digest import STATEMENT_TYPES
from hbrain.domain.digest_results import Digest, DigestNode, History, Note, Succession, Version

_SIGNS = {"Insight": "*", "Action": "[ ]", "Question": "?"}


def digest(
    document: str | None = None,
    /,
    *,
    topic: str | None = None,
    as_of: str | None = None,
    limit: int = 20,
    options: Options = DEFAULTS,
) -> None:
    """
    Args:
        document: Its id or path. Without one, the whole space by topic.
        topic: Only what bears on these words.
        as_of: As things stood on this day, such as 2024-06-30.
        limit: For the space, the most insights, actions, questions and topics to list.
    """
    with options.open() as memory:
        result = memory.digest(document, as_of=as_of, topic=topic, limit=limit)
    options.show(result, _document if result.document else _space)


def note(text: str, /, *, about: str | None = None, date: str | None = None, options: Options = DEFAULTS) -> None:
    """
    Args:
        text: Your thought, task or question.
        about: The document, or the key of the node, that it is about.
        date: The day on which you thought it. By default today.
    """
    with options.open(create=about is None) as memory:
        options.show(memory.note(text, about, date=date), _noted)


def done(key: str, /, *, undo: bool = False, options: Options = DEFAULTS) -> None:
    """
    Args:
        key: The key that `digest` shows, or its first few characters.
        undo: Open it again.
    """
    with options.open() as memory:
        options.show(memory.done(key, undo=undo), lambda node: [_statement(node)])


def supersede(old: str, new: str, /, *, undo: bool = False, options: Options = DEFAULTS) -> None:
    """
    Args:
        old: A document's id or path, or a statement's key.
        new: What takes its place.
        undo: Take that back.
    """
    with options.open() as memory:
        options.show(memory.supersede(old, new, undo=undo), partial(_superseded, undone=undo))


def history(id: str | None = None, /, *, options: Options = DEFAULTS) -> None:
    """
    Args:
        id: A document's id or path, or a statement's key. Without one, what may supersede what.
    """
    with options.open() as memory:
        options.show(memory.history(id), _history)


def _document(result: Digest) -> Iterator[RenderableType]:
    details = "".join(f" · {detail}" for detail in (result.date, result.key) if detail)
    yield styled((excerpt(result.title or short(result.document)), "bold"), (details, "dim"))
    if result.superseded_by:
        yield styled((f"Superseded by {short(result.superseded_by)}", "yellow"))
    yield result.summary or "It has not been read yet: see `hbrain jobs`."
    lists = {
        "Insights": result.insights,
        "Actions": [*result.actions, *result.completed],
        "Questions": result.questions,
    }
    for title, nodes in lists.items():
        if nodes:
            yield heading(title)
            yield from (_statement(node, result) for node in nodes)
    if names := [node for node in result.nodes if node.type not in STATEMENT_TYPES]:
        yield heading("About")
        for kind in dict.fromkeys(node.type for node in names):
            yield item(f"{kind:8}", ", ".join(excerpt(node.text) for node in names if node.type == kind))
    yield from _disagreements(result)


def _space(result: Digest) -> Iterator[RenderableType]:
    totals = result.totals
    if not totals["documents"]:
        yield (
            "Nothing bears on that." if result.title else "There is nothing to digest. Add documents with `hbrain add`."
        )
        return
    nouns = {"documents": "document", "insights": "insight", "actions": "open action", "questions": "open question"}
    yield ", ".join(count(totals[name], noun) for name, noun in nouns.items()) + "."
    others = []
    for topic in result.topics:
        if nodes := [*topic.insights, *topic.actions, *topic.questions]:
            yield styled(heading(excerpt(topic.name)), (f" · {count(topic.total_documents, 'document')}", "dim"))
            yield from (_statement(node, result) for node in nodes)
        else:
            others.append(f"{excerpt(topic.name)} ({topic.total_documents:,})")
    if others:
        yield heading("Other topics" if len(others) < len(result.topics) else "Topics")
        yield ", ".join(others)
    yield from _disagreements(result)
    if any(totals[name] > len(getattr(result, name)) for name in ("insights", "actions", "questions")):
        yield dim("\nThese are the newest. See more with --limit or --topic.")


def _statement(node: DigestNode, within: Digest | None = None) -> RenderableType:
    place = styled() if within and within.document == node.document else styled(source(node, node.date), (" · ", "dim"))
    if node.by == "user":
        place = dim(f"you{f' · {node.date}' if node.date else ''} · ")
    sign, threads = "[x]" if node.done else _SIGNS[node.type], _threads(node, within) if within else ()
    return item(f"{sign:3}", excerpt(node.text), styled(place, (node.key, "dim")), *threads)


def _threads(node: DigestNode, within: Digest) -> Iterator[RenderableType]:
    """Its links to the statements of other documents, and its contradictions."""
    known = {other.key: other for other in (*within.nodes, *within.elsewhere) if other.type in STATEMENT_TYPES}
    for link in within.links:
        other = known.get(link.target) if link.source == node.key else None
        if other and (other.document != node.document or link.type == "CONTRADICTS"):
            words = f"{link.type.lower().replace('_', ' ')}: {excerpt(other.text, 70)}"
            yield styled((words, "yellow" if link.type == "CONTRADICTS" else "dim"))


def _disagreements(result: Digest) -> Iterator[RenderableType]:
    if result.conflicts:
        yield heading("Disagreements")
        yield from map(conflict, result.conflicts)


def _noted(result: Note) -> Iterator[RenderableType]:
    yield f"Kept as {result.id}{f', about {short(result.about)}' if result.about else ''}."
    yield from map(_statement, result.nodes)


def _superseded(change: Succession, *, undone: bool) -> Iterator[RenderableType]:
    yield "Both stand again." if undone else "The new version stands. The old one is kept, for `history` and --as-of."
    yield from _versions([change.old, change.new], ["old", "new"])


def _history(result: History) -> Iterator[RenderableType]:
    yield from _versions(result.versions, [f"{number}." for number in range(1, len(result.versions) + 1)])
    if result.suggestions:
        yield heading("Suggestions, for `hbrain supersede OLD NEW`")
    elif not result.versions:
        yield "Nothing looks like a new version of anything else."
    for change in result.suggestions:
        yield item("-", styled((change.reason, "yellow")), *_versions([change.old, change.new], ["old", "new"]))


def _versions(versions: Sequence[Version], labels: Sequence[str]) -> Iterator[RenderableType]:
    for label, version in zip(labels, versions, strict=True):
        details = " · ".join(filter(None, (version.date or "undated", short(version.id))))
        yield item(label, *filter(None, [excerpt(version.text)]), dim(details))
