"""What has been learned, for people to read."""

import json
from collections.abc import Iterable
from datetime import UTC, datetime

from hbrain.domain.learning_results import JudgedQuestion, Learned, LearnedEdge, LearnedRevision, RevisionDetail
from hbrain.errors import NotFoundError
from hbrain.learning.adapters import stored_tuning
from hbrain.learning.feedback import ordinal_of
from hbrain.learning.places import Places
from hbrain.settings import Settings
from hbrain.store import learned, usage
from hbrain.store.learned import Revision
from hbrain.store.space import Transaction
from hbrain.store.usage import Ref


def overview(tx: Transaction) -> Learned:
    searches, passages_hit = usage.counts(tx)
    return Learned(
        searches=searches,
        passages_hit=passages_hit,
        waiting=len(usage.judged(tx, waiting=True)),
        confirmed=len(usage.judged(tx, in_force=True)),
        edges=len({(edge.source, edge.target) for _, edge in learned.edges(tx)}),
        revisions=list(map(_summary, learned.history(tx))),
    )


def numbered(tx: Transaction, number: int) -> Revision:
    for revision in learned.history(tx):
        if revision.number == number:
            return revision
    raise NotFoundError(f"There is no revision {number}. `hbrain learned` lists them")


def detail(tx: Transaction, number: int, settings: Settings) -> RevisionDetail:
    revision = numbered(tx, number)
    feedback = usage.judged(tx, under=revision.serial)
    edges = sorted((edge for _, edge in learned.edges(tx, revision)), key=lambda edge: -edge.weight)
    refs = {ref for one in feedback for ref in one.verdicts} | {end for e in edges for end in (e.source, e.target)}
    ids = {ref: f"{ref.document}#{ordinal_of(at)}" for ref, at in Places().addresses(tx, refs).items()}

    def named(refs: Iterable[Ref]) -> list[str]:
        return [ids[ref] for ref in refs if ref in ids]

    tuned = stored_tuning(learned.tuning(tx, revision), settings.ranking, settings.embedder).ranking.model_dump()
    return RevisionDetail(
        **dict(_summary(revision)),
        questions=[
            JudgedQuestion(
                search=search.id,
                question=search.question,
                useful=named(ref for ref in verdicts if verdicts[ref]),
                useless=named(ref for ref in verdicts if not verdicts[ref]),
            )
            for search, verdicts in feedback
        ],
        edges=[
            LearnedEdge(source=ids[source], target=ids[target], weight=round(weight, 6), shortcut=shortcut)
            for source, target, weight, shortcut in edges
            if source in ids and target in ids
        ],
        weights={
            f"{group}.{name}": tuned[group][name]
            for group, own in settings.ranking.model_dump().items()
            if isinstance(own, dict)
            for name in own
            if tuned[group][name] != own[name]
        },
    )


def _summary(revision: Revision) -> LearnedRevision:
    return LearnedRevision(
        number=revision.number,
        kind=revision.kind,
        made_at=datetime.fromtimestamp(revision.made_at, UTC),
        undone=revision.undone,
        counts=json.loads(revision.counts),
    )
