import shutil
import tempfile
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, precondition, rule, run_state_machine_as_test
from ingest.views import notes, results, texts

from hbrain import Memory
from hbrain.recall.index import follower

SENTENCES = [
    "Ada Byrne founded Orbix.",
    "Orbix is in Oslo.",
    "Orbix is not in Oslo.",
    "Ada Byrne was born in Bergen.",
    "# Orbix\n\nIt makes kilns.",
    "The Quality Dept (QD) audits Orbix.",
    "质量部负责验收，张伟是质量部的经理。",
    "第一条 张伟不得批准报销。",
]
QUESTIONS = ("Where was the founder of Orbix born?", "Who audits the company in Oslo?", "质量部的经理可以批准报销吗？")
TEXTS = st.lists(st.sampled_from(SENTENCES), min_size=1, max_size=3).map("\n\n".join)


class History(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.folder = Path(tempfile.mkdtemp())
        self.memory, self.living = Memory(self.folder / "store"), {}

    @rule(given=st.dictionaries(st.sampled_from("abcde"), TEXTS, min_size=1, max_size=3))
    def add_or_update(self, given):
        assert not self.memory.add_texts(notes(**given)).failed
        self.living |= given

    @precondition(lambda self: self.living)
    @rule(data=st.data(), wait=st.booleans())
    def forget(self, data, wait):
        id = data.draw(st.sampled_from(sorted(self.living)))
        self.memory.forget(id, wait=wait)
        del self.living[id]

    @rule()
    def reopen(self):
        self.memory.close()
        self.memory = Memory(self.folder / "store")

    @rule()
    def search(self):
        assert {one.document for one in self.memory.search(QUESTIONS[0], learn=False).evidence} <= set(self.living)

    def teardown(self):
        try:
            with self.memory, Memory(self.folder / "fresh") as fresh:
                fresh.add_texts(notes(**dict(sorted(self.living.items(), reverse=True))))
                assert texts(self.memory) == self.living
                assert results(self.memory, *QUESTIONS) == results(fresh, *QUESTIONS)
        finally:
            shutil.rmtree(self.folder)


@pytest.mark.parametrize("examples", [5, pytest.param(100, marks=pytest.mark.slow)])
def test_any_history_ranks_as_a_fresh_build(monkeypatch, examples):
    monkeypatch.setattr(follower, "_SHORT_TAIL", 3)  # so that tails are folded into bases too
    limits = settings(
        max_examples=examples,
        stateful_step_count=12,
        deadline=None,
        derandomize=True,
        suppress_health_check=list(HealthCheck),
    )
    run_state_machine_as_test(History, settings=limits)
