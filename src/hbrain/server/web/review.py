"""Review: what is still open, what disagrees, what may be one thing, and what has changed."""

from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from typing import Any

from nicegui import ui

from hbrain.curation.timeline import successors
from hbrain.domain.curation_results import Duplicate, Identification
from hbrain.domain.digest import NOTE_PREFIX
from hbrain.domain.digest_results import Digest, DigestNode, Succession, Version
from hbrain.domain.results import Conflict
from hbrain.errors import NotFoundError
from hbrain.memory import Memory
from hbrain.server import operations
from hbrain.server.operation import Operation
from hbrain.server.web import kit
from hbrain.server.web.kit import Loaded, box, button, text
from hbrain.server.web.source import document_url, quoted, reference, sides
from hbrain.server.web.visit import reason, t, visit

_MOST_OPEN, _MOST_CHANGES = 100, 10


def page(tab: str = "open") -> None:
    with box("page"):
        kit.heading("review")
        kit.tabs("review", list(_TABS), tab)
        _TABS.get(tab, _open)()


def tick(node: DigestNode) -> None:
    """It stays in its place once ticked, so that a slip can be undone."""

    async def toggle() -> None:
        done = not control.props["aria-checked"]
        await visit().change(operations.done, key=node.key, undo=not done)
        control.props["aria-checked"] = done

    control = button(t("review.done", text=node.text), toggle, "bare tick", "check")
    control.props.update({"role": "checkbox", "aria-checked": node.done, "disabled": not visit().may_change})


def timeline(versions: Sequence[Version]) -> None:
    with box("timeline", "ol", aria_label=t("review.tabs.changes")):
        for version in versions:
            with box(tag="li"):
                text(version.date or t("undated"), "eyebrow")
                text(version.text, tag="a", href=document_url(version.document))


def _nothing(tab: str, symbol: str) -> None:
    kit.empty(symbol, t(f"review.none.{tab}"), t(f"review.advice.{tab}"))


def _open() -> None:
    def show(digest: Digest) -> None:
        groups = {"actions": digest.actions, "questions": digest.questions}
        if not any(groups.values()):
            _nothing("open", "task_alt")
        for name, nodes in groups.items():
            if nodes:
                with box("stack", "section"):
                    text(t(f"review.{name}", count=f"{digest.totals[name]:,}"), "eyebrow", "h2")
                    kit.listing(nodes, _task, "card rows")

    Loaded(lambda memory: memory.digest(limit=_MOST_OPEN), show, "stack loose")


def _task(node: DigestNode) -> None:
    with box("entry task"):
        tick(node)
        with box("grow"):
            text(node.text, "words")
            reference(node)
        text(node.date, "muted small date")


def _decide(card: ui.element, outcome: str, operation: Operation[Any], **arguments: object) -> None:
    """A button that folds its card into one line, from which the decision can be undone."""

    async def decide() -> None:
        await visit().change(operation, **arguments)
        with card.classes("decided"), box("line spread outcome", role="status") as line:
            text(t(f"review.outcomes.{outcome}"), "muted")
            kit.focus(button(t("undo"), partial(undo, line), "quiet", "undo"))

    async def undo(line: ui.element) -> None:
        await visit().change(operation, **arguments, undo=True)
        card.classes(remove="decided").remove(line)
        kit.focus(choice)

    if visit().may_change:
        choice = button(t(f"review.choices.{outcome}"), decide, "quiet")


def _conflicts() -> None:
    def one(conflict: Conflict) -> None:
        with box("card stack", "article") as card:
            with box("line spread"):
                with box("line"):
                    kit.badge(t("review.conflict"), "warn")
                    text(reason(conflict.reason), "muted")
                _decide(card, "no_conflict", operations.dismiss, key=conflict.key)
            sides(conflict)

    Loaded(Memory.conflicts, lambda found: kit.listing(found, one) if found else _nothing("conflicts", "handshake"))


def _duplicates() -> None:
    def suggestion(pair: Duplicate) -> None:
        with box("card stack", "article") as card:
            with box("line spread"):
                with box():
                    text(f"{pair.a}  ≈  {pair.b}", tag="h2")
                    text(" · ".join(map(reason, pair.reasons)), "muted small")
                with box("line"):
                    _decide(card, "different", operations.dismiss, key=pair.key)
                    if visit().may_change:
                        merge = loaded.after(operations.merge, a=pair.a, b=pair.b)
                        button(t("review.merge"), merge, symbol="merge")
            with box("pair"):
                quoted(pair.a_source, "side", pair.a)
                quoted(pair.b_source, "side", pair.b)

    def made(record: Identification) -> None:
        with box("entry"):
            kit.badge(t(f"review.kinds.{record.kind}"), "good")
            text((" = " if record.kind == "merge" else " ≠ ").join(record.names), "grow strong")
            if visit().may_change:
                button(t("undo"), loaded.after(operations.unmerge, id=record.id), "quiet", "undo")

    def show(found: tuple[list[Identification], list[Duplicate]]) -> None:
        records, pairs = found
        if records:
            kit.listing(records[::-1], made, "card rows", step=5)
        kit.listing(pairs, suggestion, step=10) if pairs else _nothing("duplicates", "join")

    loaded = Loaded(lambda memory: (memory.merges(), memory.duplicates()), show)


def _changes() -> None:
    def one(found: tuple[list[Version], Succession | None]) -> None:
        versions, suggested = found
        ids = {"old": versions[-2].id, "new": versions[-1].id}
        with box("card stack", "article"):
            with box("line spread"):
                with box("line"):
                    kit.badge(t("review.suggested"), "warn") if suggested else kit.badge(t("review.settled"), "good")
                    text(reason(suggested.reason) if suggested else "", "muted")
                if visit().may_change:
                    change = loaded.after(operations.supersede, **ids, undo=not suggested)
                    button(t("review.supersede"), change) if suggested else button(t("undo"), change, "quiet", "undo")
            timeline(versions)

    loaded = Loaded(_chains, lambda found: kit.listing(found, one) if found else _nothing("changes", "history"))


def _chains(memory: Memory) -> list[tuple[list[Version], Succession | None]]:
    """The versions of what may have changed, and then of what someone has said did."""
    with memory._space.reading() as tx:
        following = successors(tx)
    replacing = {new.id: new.decided for new in sorted(following.values(), key=lambda new: new.decided, reverse=True)}
    chains: list[tuple[list[Version], Succession | None]] = [
        ([*(memory.history(one.old.id).versions if one.old.id in replacing else [one.old]), one.new], one)
        for one in memory.history().suggestions
        if not one.old.id.startswith(NOTE_PREFIX)  # a note is suggested by its statements too
    ]
    for id in [id for id in replacing if id not in following][:_MOST_CHANGES]:
        with suppress(NotFoundError):  # its words have been edited away
            chains.append((memory.history(id).versions, None))
    return [chain for chain in chains if len(chain[0]) > 1]


_TABS = {"open": _open, "conflicts": _conflicts, "duplicates": _duplicates, "changes": _changes}
