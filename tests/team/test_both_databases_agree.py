from pathlib import Path

import pytest
from fixtures.make_store import fill
from ingest.views import notes, results
from team.servers import eventually

from hbrain import Memory
from hbrain.recall.index import approximate

pytestmark = pytest.mark.slow

EXAMPLES = Path(__file__).parents[2] / "examples"
QUESTIONS = (
    *("Who leads the Kestrel project?", "May I work from abroad?", "How long must a password be?"),
    *("Who founded Orbix?", "What was decided at the review?", "Who approves travel?"),
    *("差旅报销上限是多少？", "试用期最长多久？", "青鸟项目由谁负责？", "年假有几天？"),
)


def tour(memory):
    """What each method that reads has to say."""
    said = [
        memory.status().model_copy(update={"store": "", "revision": 0}),
        *(memory.documents(), memory.jobs(), memory.text("rules"), memory.original("stock.csv")),
        *(memory.entity("王伟"), memory.related("Kestrel"), memory.facts("Who founded Orbix?", learn=False)),
        *(memory.rules(), memory.check("差旅报销900元"), memory.digest(), memory.history()),
        *(memory.conflicts(), memory.duplicates(), [merge.id for merge in memory.merges()]),
        *(memory.ask(question, learn=False).citations for question in QUESTIONS),
        memory.search(QUESTIONS[6], learn=False, as_of="2025-03").evidence,
    ]
    return said, results(memory, *QUESTIONS)


def live(memory):
    memory.add(EXAMPLES)
    fill(memory)
    memory.add_texts(notes(B="Orbix is in Oslo.", a="Orbix is not in Oslo.", _c="Orbix is in Oslo."))
    memory.note("Shelves are the weak point.", about="handbook.md", date="2025-01-02")
    memory.add_rule("Visitors must wear a badge.")
    memory.feedback(memory.search("Where is Orbix?").id, useful=["_c"], useless=["B"])
    memory.consolidate()


def test_every_method_says_the_same_also_after_a_move_there_and_back(memory, team_store, tmp_path):
    live(memory)
    expected = tour(memory)
    with Memory(team_store) as team:
        live(team)
        assert tour(team) == expected
    with Memory(team_store, "moved") as moved, Memory(tmp_path / "back") as back:
        moved.restore(memory.export(tmp_path / "there.zip").path)
        back.restore(moved.export(tmp_path / "back.zip").path)
        assert (results(moved, *QUESTIONS), tour(back)) == (expected[1], expected)


def test_hnsw_finds_what_the_scan_finds(team_store, postgres, monkeypatch):
    def top(memory):
        return [{one.id for one in memory.search(question, learn=False).evidence} for question in QUESTIONS]

    def indexed():
        return postgres.sql(team_store, "SELECT count(*) FROM neighbours")[0][0]

    with Memory(team_store) as scanning, Memory(team_store, "other") as other:
        scanning.add(EXAMPLES)
        assert indexed() == 0
        monkeypatch.setenv("HBRAIN_STORAGE__SCAN_LIMIT", "0")
        monkeypatch.setattr(approximate, "_CANDIDATES", 20)  # so that most passages are none
        other.add(EXAMPLES / "handbook")
        with Memory(team_store) as large, Memory(team_store, "other") as beside:
            for memory in (beside, large):
                memory._engine.index.maintain()
            assert indexed() == large.status().passages + beside.status().passages
            with large._engine.index.reading() as (_, snapshot):
                assert isinstance(snapshot.cosines(large._engine.searcher.vector("travel")), approximate.Estimated)
            pairs = list(zip(top(scanning), top(large), strict=True))
            assert sum(len(exact & near) for exact, near in pairs) >= 0.95 * sum(len(exact) for exact, _ in pairs)

            scanning.add_texts(notes(new="Pears ripen in May."))  # which pgvector has not been given
            assert large.search("梨什么时候成熟？").evidence[0].document == "new"
            large.forget(f"{EXAMPLES}/", "new")
            assert indexed() == beside.status().passages
    scans = "SELECT idx_scan FROM pg_stat_user_indexes WHERE indexrelname = 'neighbours_384'"
    eventually(lambda: postgres.sql(team_store, scans)[0][0] >= len(QUESTIONS))
