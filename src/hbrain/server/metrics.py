"""Prometheus metrics. No label holds anything that a caller wrote."""

import time
from collections.abc import Iterator
from contextlib import contextmanager

from prometheus_client import CollectorRegistry, Counter, Histogram, generate_latest
from prometheus_client.core import GaugeMetricFamily, Metric
from prometheus_client.registry import Collector
from sqlalchemy import func, select

from hbrain.server.gateway import Caller, Gateway
from hbrain.server.problems import CODES, status_of
from hbrain.store.schema import documents, jobs, spaces

_OWN = CollectorRegistry()
_SECONDS = Histogram(
    "hbrain_operation_seconds",
    "How long operations took, with their wait for a thread.",
    ["operation", "outcome"],
    registry=_OWN,
    buckets=(0.005, 0.01, 0.025, 0.05, 0.1, 0.2, 0.5, 1, 2.5, 10, 60),
)
REFUSALS = Counter("hbrain_refusals", "Requests that were turned away before any operation.", ["code"], registry=_OWN)

_DOCUMENTS = select(spaces.c.name, func.count()).join_from(spaces, documents).group_by(spaces.c.name)
_JOBS = select(spaces.c.name, jobs.c.state, func.count()).join_from(spaces, jobs).group_by(spaces.c.name, jobs.c.state)


@contextmanager
def measured(operation: str) -> Iterator[None]:
    start, outcome = time.perf_counter(), "cancelled"
    try:
        yield
        outcome = "ok"
    except Exception as error:
        outcome = CODES[status_of(error)]
        raise
    finally:
        _SECONDS.labels(operation, outcome).observe(time.perf_counter() - start)


def exposition(gateway: Gateway, caller: Caller) -> bytes:
    """The whole server's work, and the counts of the spaces that the caller may see."""
    registry = CollectorRegistry()
    registry.register(_OWN)
    registry.register(_Holdings(gateway, caller))
    return generate_latest(registry)


class _Holdings(Collector):
    def __init__(self, gateway: Gateway, caller: Caller) -> None:
        self._gateway, self._caller = gateway, caller

    def collect(self) -> Iterator[Metric]:
        for query, family in (
            (_DOCUMENTS, GaugeMetricFamily("hbrain_documents", "Stored documents.", labels=["space"])),
            (_JOBS, GaugeMetricFamily("hbrain_jobs", "Unfinished and failed jobs.", labels=["space", "state"])),
        ):
            with self._gateway.database.reading() as sql:
                for *labels, count in sql.execute(query):
                    if self._caller.role(labels[0]):
                        family.add_metric(labels, count)
            yield family
