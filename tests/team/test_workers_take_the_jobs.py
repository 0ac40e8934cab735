import logging
import threading
from contextlib import closing

import pytest
from ingest.views import best, notes
from llm.scripted import Server

from hbrain import Memory, Settings
from hbrain.cli import run
from hbrain.errors import StoreError
from hbrain.ingest import rounds
from hbrain.providers.llm import SpendingCapError
from hbrain.settings.llm import LlmSettings
from hbrain.store.database import Database


@pytest.fixture
def open_space(store, monkeypatch):
    """Its adds only queue."""
    monkeypatch.setenv("HBRAIN_STORAGE__QUEUE_ONLY", "true")
    monkeypatch.setattr(rounds, "POLL_SECONDS", 0.01)
    return lambda name: Memory(store, name)


def test_a_worker_does_the_jobs_of_every_space_or_of_one(store, open_space):
    for name in "abc":
        with open_space(name) as memory:
            memory.add_bytes(f"The {name} crate is full.".encode(), "crate.md", wait=False)

    def jobs_after(*options):
        assert run(["worker", "--once", "--store", str(store), *options]) == 0
        with open_space("a") as a, open_space("b") as b, open_space("c") as c:
            return [len(memory.jobs()) for memory in (a, b, c)]

    assert (jobs_after("--space", "b"), jobs_after()) == ([1, 0, 1], [0, 0, 0])
    with open_space("c") as memory:
        assert best(memory, "crate").quote == "The c crate is full."


def test_a_worker_consolidates(store, open_space):
    with open_space("a") as memory:
        memory.add_texts(notes(pears="Pears ripen in May.", figs="Figs ripen in July."))
        memory.feedback(memory.search("What ripens?").id, useful=["figs"])
        assert run(["worker", "--once", "--store", str(store)]) == 0
        assert memory.consolidate() == memory.consolidate()  # the first found nothing left to do


def test_a_workers_turns_share_one_spending_cap(tmp_path):
    llm = LlmSettings(base_url=(server := Server()).url, model="m", max_tokens_spent=2500)
    try:
        with Memory(tmp_path, settings=Settings(llm=llm, storage={"queue_only": True})) as memory:
            with pytest.raises(SpendingCapError):
                for number in range(20):
                    memory.add_texts([{"text": f"Orbix makes {number} kinds of rope."}], wait=False)
                    memory._engine.librarian.work(60)
            assert 0 < server.tokens <= 2500
    finally:
        server.stop()


def test_a_space_in_trouble_waits_ever_longer_and_holds_up_no_other(store, open_space, monkeypatch):
    for name in ("broken", "sound"):
        with open_space(name) as memory:
            memory.add_texts(notes(a="Pears."), wait=False)
    now, calls, stop = 0.0, [], threading.Event()

    class Workplace:
        def __init__(self, name):
            self.name = name

        def take_turn(self, _seconds):
            nonlocal now
            calls.append((self.name, now))
            if self.name == "broken":
                raise StoreError("it is down")
            now += 1
            if now == 20:
                stop.set()

        def consolidate(self):
            calls.append((f"consolidated {self.name}", now))

        def close(self, *, finish):
            assert not finish

    monkeypatch.setattr(rounds, "time", type("Clock", (), {"monotonic": lambda: now}))
    monkeypatch.setattr(rounds, "log", logging.Logger("unheard", logging.ERROR))
    with closing(Database(Settings.load(store=store).store)) as database:
        assert not rounds.Rounds(database, Workplace, period=8).run(stop)
    assert [at for name, at in calls if name == "broken"] == [0, 1, 3, 7, 15]
    assert [at for name, at in calls if name == "consolidated sound"] == [1, 9, 17]
