"""Kill processes at random moments of their writes, fill their disk and damage the index, beside an unharmed store.

The long run:  PYTHONPATH=tests python -m ingest.mishaps KILLS [SEED]

Each victim is a fork of this process, which has the models loaded. The embedder's threads do not survive a fork, so
a victim reuses the vectors that the real model gave the unharmed store.
"""

import os
import random
import resource
import signal
import sys
import tempfile
import time
import traceback
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path
from typing import NamedTuple
from unittest.mock import patch

import numpy as np
from ingest.views import decided, results, texts, write
from llm.inspection import holds

from hbrain import HBrainError, Memory
from hbrain.providers.embedder import LocalEmbedder

_FIRST = ("Ada", "Mira", "Noor", "Lena", "Omar", "Ivan", "Rosa", "Hugo", "Nina", "Paul", "Sara", "Emil")
_LAST = ("Byrne", "Chen", "Ortiz", "Haas", "Novak", "Silva", "Weber", "Moreau", "Olsen", "Rossi", "Kaplan", "Dunn")
_QUESTIONS = ("Who works at Orbix?", "What is the code word of Mira Chen?")
_MOST_DOCUMENTS = 40
_LONGEST_LIFE = 120
_READY, _DONE, _REFUSED = b"r", b"d", b"x"


class Step(NamedTuple):
    kind: str
    run: Callable[[Memory], object]
    erases: Sequence[str] = ()


class Trial:
    def __init__(self, folder: Path, seed: int) -> None:
        self.clean, self.store, self.files = Memory(folder / "clean"), folder / "harmed", folder / "files"
        self.random, self.numbers, self.met = random.Random(seed), count(), Counter()
        self.reach = 2.0
        self.people: dict[str, tuple[str, str]] = {}
        """For each living document, its person and its code word."""

    def kill(self, kills: int) -> None:
        """Go on until this many writes were cut short. A kill that comes after the acknowledgement is extra."""
        while sum(self.met[kind] for kind in ("add", "update", "forget", "merge")) < kills:
            self._take(self._step(), self._killed)

    def fill_disk(self, times: int) -> None:
        while self.met["full disk"] < times:
            self._take(self._step(), self._starved)

    def damage_index(self, times: int) -> None:
        for _ in range(times):
            path = self.random.choice(sorted(p for p in self.store.glob("spaces/*/index/*") if p.stat().st_size))
            data, at = path.read_bytes(), self.random.randrange(path.stat().st_size)
            flipped = data[:at] + bytes([data[at] ^ 0xFF]) + data[at + 1 :]
            path.unlink()
            path.write_bytes(self.random.choice([data[:at], flipped, self.random.randbytes(len(data))]))
            with Memory(self.store) as memory:
                assert _state(memory) == _state(self.clean)
            self.met["damaged index"] += 1

    def _step(self) -> Step:
        kinds = ["update", "forget", "merge"] * (len(self.people) > 3) + ["add"] * (len(self.people) < _MOST_DOCUMENTS)
        kind = self.random.choice(kinds)
        ids = self.random.sample(sorted(self.people), min(2, len(self.people)))
        if kind == "forget":
            words = [self.people.pop(id)[1] for id in ids]
            return Step(kind, lambda memory: memory.forget(*ids), words)
        if kind == "merge":
            return Step(kind, lambda memory: memory.merge(*(self.people[id][0] for id in ids)))
        if kind == "add":
            ids = [str(self.files / f"{next(self.numbers)}.md") for _ in range(3)]
        for id in ids:
            person, word = f"{self.random.choice(_FIRST)} {self.random.choice(_LAST)}", f"OKAPI{next(self.numbers)}X"
            self.people[id] = person, word
            write(self.files, {id: f"{person} works at Orbix.\n# Access\nThe code word of {person} is {word}."})
        return Step(kind, lambda memory: memory.add(*ids))

    def _take(self, step: Step, harm: Callable[[Step, float], bool]) -> None:
        before, began = texts(self.clean), time.perf_counter()
        try:
            step.run(self.clean)
        except HBrainError:
            assert step.kind == "merge"  # of two who are one already
            return
        seconds, after = time.perf_counter() - began, texts(self.clean)
        acknowledged = harm(step, seconds)
        with Memory(self.store) as memory:
            if not acknowledged:
                _check_whole(memory, before, after)
                self.met["left jobs behind"] += any(job.id or step.erases for job in memory.jobs())
                with suppress(*([] if step.kind in ("add", "update") else [HBrainError])):  # it may have got through
                    step.run(memory)
            assert not any(holds(memory, word) for word in step.erases)
            assert _state(memory) == _state(self.clean), f"after {self.met}"

    def _killed(self, step: Step, seconds: float) -> bool:
        said = self._victim(step, lambda: None, self.random.uniform(0, self.reach * seconds))
        self.reach *= 0.75 if said else 1.05  # so that the kills spread over the whole of a victim's step
        assert said in (b"", _DONE), said.decode()
        self.met["after the acknowledgement" if said else step.kind] += 1
        return bool(said)

    def _starved(self, step: Step, _seconds: float) -> bool:
        limit = self.random.randrange(1 << self.random.randrange(8, 18))
        said = self._victim(step, lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (limit, limit)), None)
        assert said in (_REFUSED, _DONE), said.decode()
        self.met["full disk"] += said == _REFUSED
        return said == _DONE

    def _victim(self, step: Step, prepare: Callable[[], None], lifetime: float | None) -> bytes:
        """What a process that took the step had said when it was killed. With no lifetime, it may speak first."""
        listening, speaking = os.pipe()
        if not (pid := os.fork()):
            try:
                signal.alarm(_LONGEST_LIFE)  # even if this process is killed first
                memory = Memory(self.store)
                prepare()
                os.write(speaking, _READY)
                os.write(speaking, _outcome(step, memory))
                signal.pause()
            finally:
                os._exit(1)
        os.close(speaking)
        with os.fdopen(listening, "rb", buffering=0) as pipe:
            try:
                assert pipe.read(1) == _READY
                if lifetime is None:
                    return pipe.read(1 << 16)
                time.sleep(lifetime)
            finally:
                os.kill(pid, signal.SIGKILL)
                os.waitpid(pid, 0)
            return pipe.read()


def _outcome(step: Step, memory: Memory) -> bytes:
    try:
        return _REFUSED if getattr(step.run(memory), "failed", None) else _DONE
    except HBrainError:
        return _REFUSED
    except Exception:  # noqa: BLE001 (the parent reports it)
        return traceback.format_exc().encode()


def _check_whole(memory: Memory, before: dict[str, str], after: dict[str, str]) -> None:
    """Each document is as it was before the step or as it will be after it, with all of its passages."""
    now = texts(memory)
    assert all(now.get(id) in (before.get(id), after.get(id)) for id in {*now, *before, *after})
    found = memory.search(_QUESTIONS[0], k=100, learn=False).evidence
    assert all(now[one.document][one.start : one.end] == one.quote for one in found)
    assert memory.status().passages == 2 * len(now)


def _state(memory: Memory) -> object:
    return memory.documents(), texts(memory), [one[:4] for one in decided(memory)], results(memory, *_QUESTIONS)


@contextmanager
def trial(folder: Path, seed: int) -> Iterator[Trial]:
    embed, vectors, parent = LocalEmbedder.embed, {}, os.getpid()

    def remembering(self, texts, *, query=False):
        if new := [text for text in texts if (text, query) not in vectors]:
            assert os.getpid() == parent
            vectors.update(zip(((text, query) for text in new), embed(self, new, query=query), strict=True))
        return np.array([vectors[text, query] for text in texts])

    with patch.object(LocalEmbedder, "embed", remembering), (running := Trial(folder.resolve(), seed)).clean:
        with Memory(folder / "warm") as warm:  # so that loading the models is not timed as a step
            warm.add_texts([{"text": "Ada Byrne works at Orbix."}])
        yield running


if __name__ == "__main__":
    kills, seed = int(sys.argv[1]), int(sys.argv[2]) if len(sys.argv) > 2 else 0
    with tempfile.TemporaryDirectory() as folder, trial(Path(folder), seed) as running:
        running.kill(kills)
        running.fill_disk(kills // 10)
        running.damage_index(kills // 10)
    print(dict(running.met))
