"""One run of consolidation, in one transaction."""

from hbrain.domain.learning_results import Consolidation
from hbrain.learning.replay import DAY, decay, replay
from hbrain.settings.learning import Learning
from hbrain.store import jobs, learned, usage
from hbrain.store.space import Transaction

_FADED = 1e-5


def consolidate(tx: Transaction, settings: Learning, now: float) -> Consolidation:
    learned.drop_orphans(tx)
    searches, feedback = usage.unreplayed(tx), usage.judged(tx, waiting=True)
    edges = [edge for edge in replay(searches, feedback, settings) if edge.weight >= _FADED]
    faded = sum(
        learned.drop_edges_under(tx, old, _FADED / decay(now - old.made_at, settings)) for old in learned.history(tx)
    )
    counts = {
        "searches": len(searches),
        "feedback": len(feedback),
        "edges": len(edges),
        "shortcuts": sum(edge.shortcut for edge in edges),
    }
    number = None
    if searches or feedback:
        revision = learned.add_revision(tx, "consolidate", now, counts)
        learned.add_edges(tx, revision, edges)
        usage.settle(tx, revision.serial)
        number = revision.number
    elif faded:
        learned.touch(tx)
    if expired := usage.drop_unjudged(tx, before=now - settings.retention_days * DAY):
        jobs.queue_scrub(tx, delay=DAY)
    return Consolidation(revision=number, faded=faded, expired=expired, **counts)
