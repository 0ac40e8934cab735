import subprocess
import sys
import threading

import pytest
from ingest.views import best, holds, notes, texts

from hbrain import HBrainError
from hbrain.errors import DocumentError, ModelError
from hbrain.ingest import stages, worker
from hbrain.providers.llm import SpendingCapError
from hbrain.store import jobs


def states(memory):
    return [(job.id, job.state) for job in memory.jobs() if job.id]


def refusing(error):
    def refuse(*_):
        raise error

    return refuse


def test_the_next_add_finishes_what_was_left(memory, queue):
    queue(notes(a="Pears ripen in May."))
    assert states(memory) == [("a", "pending")]
    with pytest.raises(HBrainError, match="still queued"):
        memory.text("a")
    memory.add()
    assert (states(memory), best(memory, "pears").document) == ([], "a")


def test_a_failed_conversion_is_retried_from_the_stored_original(memory, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(stages, "convert", refusing(DocumentError("the parser crashed")))
        memory.add_bytes(b"Pears ripen in May.", "a.md")
        assert memory.retry("a.md").failed[0].reason == memory.jobs()[0].reason == "the parser crashed"
    assert memory.retry("a.md").added == ["a.md"] and texts(memory) == {"a.md": "Pears ripen in May."}


def test_a_document_that_breaks_the_reader_stays_searchable_and_fails_alone(memory, monkeypatch):
    read = memory._engine.reader.read
    with monkeypatch.context() as patch:
        patch.setattr(memory._engine.reader, "read", lambda each: 1 / 0 if "Figs" in str(each) else read(each))
        assert memory.add_texts(notes(a="Pears ripen in May.", b="Figs ripen in July.")).added == ["a"]
    assert (states(memory), best(memory, "figs").document) == ([("b", "failed")], "b")
    assert memory.retry().added == ["b"] and not memory.jobs()


def test_a_missing_model_stops_the_run_and_fails_no_document(memory, monkeypatch):
    with monkeypatch.context() as patch, pytest.raises(ModelError):
        patch.setattr(memory._engine.reader, "read", refusing(ModelError("no parser")))
        memory.add_texts(notes(a="Pears ripen in May."))
    assert states(memory) == [("a", "searchable")] and not memory.jobs()[0].running
    assert memory.cancel("a").stopped == ["a"]
    assert "cancelled" in memory.documents()[0].reason and best(memory, "pears").document == "a"
    assert memory.retry("a").added == ["a"] and memory.documents()[0].status == "understood"


def test_a_spending_cap_leaves_every_document_searchable(memory, monkeypatch):
    capped, embed = threading.Event(), memory._engine.embedder.embed

    def read(_):
        capped.set()
        raise SpendingCapError("the cap is reached")

    def embed_after_the_cap(texts, **options):
        assert "Crate 0." in texts or capped.wait(60)
        return embed(texts, **options)

    monkeypatch.setattr(worker, "_JOBS_AT_ONCE", 1)
    monkeypatch.setattr(memory._engine.reader, "read", read)
    monkeypatch.setattr(memory._engine.embedder, "embed", embed_after_the_cap)
    with pytest.raises(SpendingCapError):
        memory.add_texts(notes(**{f"n{number}": f"Crate {number}." for number in range(8)}))
    assert memory.status().jobs == {"searchable": 8}


@pytest.mark.slow
def test_ctrl_c_does_not_count_against_a_document(memory, queue, store):
    queue(notes(a="Pears ripen in May."))
    script = """if True:
        import os, signal, threading
        from hbrain import cli
        from hbrain.ingest.stages import Stages
        Stages.store = lambda *_: (os.kill(os.getpid(), signal.SIGINT), threading.Event().wait())
        cli.main()
    """
    assert subprocess.run([sys.executable, "-c", script, "retry", "--store", store]).returncode == 130
    with memory._space.reading() as tx:
        assert (jobs.by_document(tx)["a"].attempts, jobs.owners(tx)) == (0, set())


def test_a_worker_that_lost_its_lease_cannot_commit(memory, queue, monkeypatch):
    queue(notes(a="Pears ripen in May."))
    with monkeypatch.context() as patch, memory._space.writing() as tx:
        patch.setattr(jobs, "LEASE_SECONDS", -1)
        claimed = jobs.claim(tx, "pending", "slow", 1)
        jobs.claim(tx, "pending", "quick", 1)
    memory._engine.librarian._worker._stages.store(claimed, "slow")
    assert (memory.status().revision, states(memory)) == (0, [("a", "pending")])


def test_cancel_erases_what_was_queued_and_keeps_the_old_version(memory, queue):
    memory.add_texts(notes(a="Pears ripen in May."))
    queue(notes(a="ZEBRA77.", b="ZEBRA77 again."))
    assert memory.cancel("a", "b").dropped == ["a", "b"]
    assert (texts(memory), memory.jobs()) == ({"a": "Pears ripen in May."}, []) and not holds(memory, "zebra77")
    for call in (memory.cancel, memory.retry):
        with pytest.raises(HBrainError, match="no unfinished job"):
            call("a")


@pytest.mark.parametrize("stage", ["embed", "read"])
def test_a_worker_cannot_bring_back_what_was_forgotten_under_it(memory, monkeypatch, stage):
    part = memory._engine.embedder if stage == "embed" else memory._engine.reader
    work = getattr(part, stage)
    monkeypatch.setattr(part, stage, lambda given: (memory.forget("a"), work(given))[1])
    memory.add_texts(notes(a="The codename is ZEBRA77."))
    assert memory.documents() == [] and not holds(memory, "zebra77")


def test_a_lapsed_lease_is_taken_over_and_a_document_that_keeps_killing_workers_fails(memory, queue, monkeypatch):
    queue(notes(poison="Figs.", sound="Pears."))
    with monkeypatch.context() as patch, memory._space.writing() as tx:
        patch.setattr(jobs, "LEASE_SECONDS", -1)
        for _ in range(jobs.MAX_ATTEMPTS):
            jobs.claim(tx, "pending", "on another machine", 10)
    memory.add()
    assert states(memory) == [("poison", "failed")] and list(texts(memory)) == ["sound"]
    assert memory.retry().added == ["poison"]
