import os
import signal

from ingest.mishaps import trial
from ingest.views import notes

from hbrain import Memory
from hbrain.ingest import worker


def test_kills_a_full_disk_and_a_damaged_index_lose_nothing(tmp_path):
    with trial(tmp_path, seed=1) as running:
        running.kill(8)
        running.fill_disk(3)
        running.damage_index(3)


def test_twenty_notes_killed_at_the_third_all_finish_once(tmp_path, monkeypatch):
    twenty = notes(**{f"n{number}": f"Crate {number} is full." for number in range(20)})
    with trial(tmp_path, seed=0) as running:
        running.clean.add_texts(twenty)
        if not (pid := os.fork()):
            try:
                memory = Memory(running.store)
                read, calls = memory._engine.reader.read, iter([None, None, signal.SIGKILL])
                memory._engine.reader.read = lambda each: (os.kill(os.getpid(), next(calls) or 0), read(each))[1]
                monkeypatch.setattr(worker, "_JOBS_AT_ONCE", 1)
                memory.add_texts(twenty)
            finally:
                os._exit(1)
        assert os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1]) == -signal.SIGKILL
        with Memory(running.store) as memory:
            result = memory.add_texts(twenty)
            assert (len(result.unchanged), len(result.added)) == (2, 18)
            assert memory.documents() == running.clean.documents()
