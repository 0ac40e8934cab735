import json

import numpy as np
import pytest

from hbrain.learning.adapters import Choice, Tuned, Tuning, trained
from hbrain.settings.ranking import Ranking


def test_a_low_rank_map_learns_what_depends_on_the_question():
    random = np.random.default_rng(1)

    def choice():
        view, keys = (random.normal(size=size).astype(np.float32) for size in ((1, 6), (5, 18)))
        return Choice(view, keys, np.zeros(5, np.float32), np.arange(5) == np.argmax(view[0, 0] * keys[:, 3]))

    class Viewed:
        def __init__(self, choice):
            self.of = lambda part: choice.views

    prior = Ranking()
    tuned = Tuned(Tuning("e", maps={"edges": trained([choice() for _ in range(200)])}), prior, "e")
    shifts = [
        (one, np.subtract(tuned.applied(Viewed(one))[0].link.values, prior.link.values))
        for one in [choice() for _ in range(100)]
    ]
    assert sum(one.right[np.argmax(one.keys @ shift)] for one, shift in shifts) > 50  # by chance, 20


@pytest.fixture
def folder(tmp_path, memory):
    """Here the long report on a part is wanted, and the default weights prefer the short note."""
    filler = " The crew cleaned the floor, counted the stock and locked the doors." * 3
    corpus = [{"_id": f"note{n}", "text": f"Part p{n}x failed."} for n in range(42)]
    corpus += [{"_id": f"report{n}", "text": f"Part p{n}x failed.{filler}"} for n in range(42)]
    queries = [{"_id": f"q{n}", "text": f"p{n}x"} for n in range(42)]
    (qrels := tmp_path / "set" / "qrels").mkdir(parents=True)
    (qrels / "train.tsv").write_text("".join(f"q{n}\treport{n}\t1\n" for n in range(42)))
    for name, records in (("corpus", corpus), ("queries", queries)):
        (qrels.parent / f"{name}.jsonl").write_text("\n".join(map(json.dumps, records)))
    return qrels.parent


def test_tune_adopts_only_what_helps_as_a_revision(hbrain, memory, folder, ranked):
    assert "needs 40 different questions" in hbrain("tune", folder).err
    memory.add(folder / "corpus.jsonl")
    fresh = ranked(memory, "p7x")
    result = hbrain("tune", folder, "--json").json
    adopted = [trial["name"] for trial in result["trials"] if trial["adopted"]]
    assert len(result["trials"]) == 7
    assert {name.split(",")[0] for name in adopted} == {"weights"}
    assert (fresh[0][0], ranked(memory, "p7x")[0][0]) == ("note7#0", "report7#0")
    assert "entry.length" in hbrain("learned", 1).out
    assert "rolled back" in hbrain("learned", 1, "--rollback").out
    assert ranked(memory, "p7x") == fresh
    memory.forget("report3")
    assert memory.learned().revisions == []
