"""From candidates to conflicts: read both sides, respect their scope, and apply what people have decided."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple
from weakref import WeakKeyDictionary

from hbrain.curation.conflicts.candidates import Side, candidates
from hbrain.curation.conflicts.judging import disagreement
from hbrain.curation.conflicts.matching import same_matter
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


Clash = tuple[Claim, Claim]

_JUDGEMENTS_KEPT = 2000
_judged: WeakKeyDictionary[Snapshot, dict[tuple[Side, Side], Clash | None]] = WeakKeyDictionary()
"""So that a search does not read again the candidates that an earlier one met."""


def clashes(tx: Transaction, snapshot: Snapshot, addresses: Keys | None) -> list[Clash]:
    """The pairs of statements that disagree, with a side in one of some passages or with None in any."""
    pairs, known = candidates(snapshot, addresses), _judged.setdefault(snapshot, {})
    judged = known.copy() if pairs else {}
    for batch in batches(sorted(pairs.difference(judged))):
        judged.update(zip(batch, _judge(tx, snapshot, batch), strict=True))
    if len(known) < len(judged) <= _JUDGEMENTS_KEPT:
        known.update(judged)
    return [clash for pair in pairs if (clash := judged[pair])]


def conflicts(tx: Transaction, snapshot: Snapshot, found: Sequence[Clash]) -> list[Conflict]:
    """In the order of their documents, less those that a dismissal, a merge or a split has settled."""
    if not found:
        return []
    graph, hidden = Graph.of(tx, snapshot), dismissed(tx)
    entries = documents.entries_by_id(tx, list({claim.passage.document for clash in found for claim in clash}))
    dates = {id: entry.date for id, entry in entries.items()}
    told = sorted((_conflict(clash, dates) for clash in found if not _settled_by_identity(graph, *clash)), key=_place)
    return list({(one.key, one.a.document, one.b.document): one for one in told if one.key not in hidden}.values())


def _judge(tx: Transaction, snapshot: Snapshot, pairs: list[tuple[Side, Side]]) -> Iterator[Clash | None]:
    passages = documents.passages_at(tx, (side.address for pair in pairs for side in pair))
    stated = {at: [Claim(passage, one) for one in statements(passage)] for at, passage in passages.items()}
    for pair in pairs:
        both = [claim for address, number in pair for claim in stated[address][number : number + 1]]
        yield (both[0], both[1]) if len(both) == 2 and _is_clash(snapshot, *both) else None


def _is_clash(snapshot: Snapshot, a: Claim, b: Claim) -> bool:
    x, y = a.statement, b.statement
    return _same_scope(a, b) and bool(disagreement(x, y)) and same_matter(x, y, snapshot.vocabularies)


def _same_scope(a: Claim, b: Claim) -> bool:
    """Headings such as "Pro plan" and "Free plan" are two scopes."""
    if a.passage.document == b.passage.document:
        return _contradicts_itself(a, b)
    if a.statement.topic and b.statement.topic:
        return True  # the index has seen to it that they are equal
    x, y = (heading_words((claim.passage.section or (claim.passage.title,))[-1]) for claim in (a, b))
    return not (x & y and x - y - a.statement.words and y - x - b.statement.words)


def _contradicts_itself(a: Claim, b: Claim) -> bool:
    """One document more often lists cases, or gives a rule and its exception, so more must be equal."""
    x, y = a.statement, b.statement
    if x.words != y.words or "vague" in x.marks | y.marks:
        return False
    if a.passage.address == b.passage.address:
        return x.sentence != y.sentence and (x.negative != y.negative or x.signs != y.signs)
    return [*map(heading_words, a.passage.section)] == [*map(heading_words, b.passage.section)]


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


def _conflict(clash: Clash, dates: dict[str, str]) -> Conflict:
    """The earlier side comes first. The key follows from the words, so it holds for a moved or a copied document."""
    cited = [(claim.passage.cite(claim.statement.sentence), claim.statement) for claim in clash]
    (a, first), (b, second) = sorted(cited, key=lambda side: (dates[side[0].document], side[0].document, side[0].start))
    return Conflict(
        key=key_for("conflict", ((side.quote.split(), sorted(statement.topic)) for side, statement in cited)),
        a=a,
        b=b,
        reason=disagreement(first, second) or disagreement(second, first),
        a_date=dates[a.document],
        b_date=dates[b.document],
    )


def _place(conflict: Conflict) -> tuple[str, int, str, int, str]:
    return conflict.a.document, conflict.a.start, conflict.b.document, conflict.b.start, conflict.reason
