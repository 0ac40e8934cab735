"""A worker's hold on its jobs: renewed while it lives, and given up as soon as it is seen to have died."""

import atexit
import threading
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock, Timeout

from hbrain.errors import StoreError
from hbrain.store import jobs
from hbrain.store.failures import failing_clearly
from hbrain.store.space import Space

_held: dict[str, Space] = {}
"""This process's leases, by owner."""


@contextmanager
def lease(space: Space) -> Iterator[str]:
    """A name under which to claim jobs. Whatever it still holds at the end is free again."""
    owner, ended = uuid.uuid4().hex, threading.Event()

    def keep_alive() -> None:
        while not ended.wait(jobs.LEASE_SECONDS / 4):
            with suppress(StoreError), space.writing() as tx:  # a lapsed lease costs only repeated work
                jobs.renew(tx, owner)

    heartbeat = threading.Thread(target=keep_alive, name="hbrain-lease", daemon=True)
    sign = FileLock(_sign_of_life(space, owner))
    with failing_clearly(space.folder):
        sign.acquire()
    heartbeat.start()
    _held[owner] = space
    try:
        yield owner
    finally:
        ended.set()
        heartbeat.join()
        try:
            with space.writing() as tx:
                jobs.release(tx, owner, died=False)
        finally:
            del _held[owner]
            sign.release()  # if the jobs could not be freed, the next worker finds this one dead
    _sign_of_life(space, owner).unlink(missing_ok=True)


@atexit.register
def _release_on_leaving() -> None:
    """Ctrl-C does not wait for a busy worker. That is no death, and must not count against its documents."""
    for owner, space in list(_held.items()):
        with suppress(StoreError), space.writing() as tx:
            jobs.release(tx, owner, died=False)


def release_the_dead(space: Space) -> None:
    """Free the jobs of workers that were killed on this machine, without waiting for their leases to end."""
    with space.reading() as tx:
        owners = jobs.owners(tx)
    for owner in owners:
        if (sign := _sign_of_life(space, owner)).exists():
            with suppress(Timeout), FileLock(sign, blocking=False):
                with space.writing() as tx:
                    jobs.release(tx, owner, died=True)
                sign.unlink(missing_ok=True)


def _sign_of_life(space: Space, owner: str) -> Path:
    """A file that the owner keeps locked. The system unlocks it however the owner dies."""
    return space.folder / "workers" / f"{owner}.lock"
