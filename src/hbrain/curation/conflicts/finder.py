"""From candidates to conflicts: read both sides, respect their scope, and apply what people and LLMs have decided."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from hbrain.curation.conflicts import verdicts
from hbrain.curation.conflicts.candidates import Side, candidates
from hbrain.curation.conflicts.judging import disagreement
from hbrain.curation.dismissals import dismissed, key_for
from hbrain.domain.batching import batches
from hbrain.domain.results import Conflict
from hbrain.domain.stored import StoredPassage
from hbrain.language.script import fold
from hbrain.recall.claims import Statement, statements
from hbrain.recall.claims.topics import heading_words
from hbrain.recall.entities.graph import Graph
from hbrain.recall.index.knowledge_rows import names_of
from hbrain.recall.index.snapshot import Snapshot
from hbrain.recall.index.table import Keys
from hbrain.store import documents
from hbrain.store.space import Transaction


class Claim(NamedTuple):
    passage: StoredPassage
    statement: Statement


class Found(NamedTuple):
    conflict: Conflict
    sides: tuple[Claim, Claim]


def find(tx: Transaction, snapshot: Snapshot, addresses: Keys | None) -> list[Found]:
    """What the local rules find with a side in some passages, or in any, less what has been dismissed."""
    clashes = [
        (a, b)
        for batch in batches(sorted(candidates(snapshot, addresses)))
        for a, b in _read(tx, batch)
        if _same_scope(a, b) and disagreement(a.statement, b.statement)
    ]
    if not clashes:
        return []
    graph, hidden = Graph.of(tx, snapshot), dismissed(tx)
    entries = documents.entries_by_id(tx, list({claim.passage.document for pair in clashes for claim in pair}))
    dates = {id: entry.date for id, entry in entries.items()}
    found = sorted((_found(pair, dates) for pair in clashes if not _settled_by_identity(graph, *pair)), key=_place)
    return list({one.conflict.key: one for one in found if one.conflict.key not in hidden}.values())


def with_verdicts(tx: Transaction, found: Iterable[Found]) -> list[Conflict]:
    """Without those that an LLM has rejected, and with its name on those that it has confirmed."""
    conflicts = [one.conflict for one in found]
    return verdicts.applied(conflicts, verdicts.stored(tx)) if conflicts else []


def _read(tx: Transaction, pairs: list[tuple[Side, Side]]) -> Iterator[tuple[Claim, Claim]]:
    passages = documents.passages_at(tx, (side.address for pair in pairs for side in pair))
    stated = {address: list(statements(passage)) for address, passage in passages.items()}
    for pair in pairs:
        if all(side.number < len(stated[side.address]) for side in pair):
            a, b = (Claim(passages[side.address], stated[side.address][side.number]) for side in pair)
            yield a, b


def _same_scope(a: Claim, b: Claim) -> bool:
    """Headings such as "Pro plan" and "Free plan" are two scopes, and so are two sections of one document."""
    if a.passage.document == b.passage.document:
        if a.passage.address == b.passage.address and a.statement.sentence == b.statement.sentence:
            return False
        same_words = a.statement.words == b.statement.words  # a rule and its exception often stand together
        return same_words and [*map(heading_words, a.passage.section)] == [*map(heading_words, b.passage.section)]
    if a.statement.topic and b.statement.topic:
        return True
    x, y = (heading_words((claim.passage.section or (claim.passage.title,))[-1]) for claim in (a, b))
    return not (x & y and x - y - a.statement.words and y - x - b.statement.words)


def _settled_by_identity(graph: Graph, a: Claim, b: Claim) -> bool:
    """Whether the two names in question are one entity, or a name in both stands for namesakes."""
    x, y = a.statement.holder, b.statement.holder
    if x and y and x != y and graph.meant(x, a.passage.document) == graph.meant(y, b.passage.document):
        return a.statement.words != b.statement.words
    if not graph.namesakes:
        return False
    quotes = [fold(claim.passage.sentence(claim.statement.sentence) + claim.passage.title) for claim in (a, b)]
    names = {names_of(entity)[0] for claim in (a, b) for entity in claim.passage.reading.entities}
    return any(
        graph.meant(name, a.passage.document) != graph.meant(name, b.passage.document)
        for name in names
        if all(fold(name) in quote for quote in quotes)
    )


def _found(pair: tuple[Claim, Claim], dates: dict[str, str]) -> Found:
    """The earlier side comes first."""
    a, b = sorted(
        pair, key=lambda c: (dates[c.passage.document], c.passage.document, c.passage.ordinal, c.statement[0])
    )
    x, y = (claim.passage.cite(claim.statement.sentence) for claim in (a, b))
    conflict = Conflict(
        key=key_for("conflict", ((side.document, " ".join(side.quote.split())) for side in (x, y))),
        a=x,
        b=y,
        reason=disagreement(a.statement, b.statement),
        a_date=dates[x.document],
        b_date=dates[y.document],
    )
    return Found(conflict, (a, b))


def _place(found: Found) -> tuple[str, int, str, int, str]:
    conflict = found.conflict
    return conflict.a.document, conflict.a.start, conflict.b.document, conflict.b.start, conflict.reason
