import pytest

from hbrain.curation.conflicts import among
from hbrain.errors import NotFoundError

JANUARY = {"text": "报销上限为500元。", "date": "2026-01-10"}
JUNE = {"text": "报销上限为800元。", "date": "2026-06-10"}
NOOR = ["Noor works at Orbix.", "Noor runs the Orbix chess club.", "Noor no longer works at Orbix."]


def sides(conflicts):
    return [(one.a.document, one.b.document) for one in conflicts]


def test_only_the_statement_that_is_reversed_conflicts(holding):
    memory = holding(**dict(zip("abc", NOOR, strict=True)))
    assert sides(memory.conflicts()) == [("a", "c")]
    assert sides(memory.search("Where does Noor work?").conflicts) == [("a", "c")]
    assert memory.search("Who runs the chess club?").conflicts == []


@pytest.mark.parametrize(
    ("a", "b", "conflict"),
    [
        ("Rita Lowe inspected the Kiln boiler.", "Rita Lowe did not examine the Kiln boiler.", True),
        ("Rita Lowe inspected the Kiln boiler.", "Rita Lowe did not install the Kiln boiler.", False),
        ("The Tern app imports invoices.", "The Tern app does not export invoices.", False),
        ("The Ivel change is reversible.", "The Ivel change is irreversible.", True),
        ("飞羽S3的续航是520公里。", "飞羽S3的续航里程为四百公里。", True),
        ("启明小学有800名学生。", "启明中学有600名学生。", False),
    ],
)
def test_another_wording_is_joined_and_another_thing_is_not(holding, a, b, conflict):
    assert bool(holding(a=a, b=b).conflicts()) == conflict


def test_a_document_can_contradict_itself(holding):
    memory = holding(note=" ".join(NOOR))
    (found,) = memory.conflicts()
    assert (found.a.quote, found.b.quote) == (NOOR[0], NOOR[2])
    assert memory.text("note")[found.b.start : found.b.end] == NOOR[2]


def test_an_answer_shows_both_values_with_their_dates_the_earlier_first(holding):
    memory = holding(z=JANUARY, a=JUNE, other="食堂每天十一点开门。")
    (found,) = memory.ask("报销上限是多少？").search.conflicts
    assert (found.a.quote, found.a_date) == (JANUARY["text"], "2026-01-10")
    assert (found.b.quote, found.b_date) == (JUNE["text"], "2026-06-10")
    assert found.reason == "different amounts: 500元 and 800元"
    assert memory.search("What is the cap on expense claims?").conflicts == [found]
    assert memory.search("报销上限是多少？", as_of="2026-03-01").conflicts == []


def test_a_denial_is_a_conflict_and_does_not_strengthen_the_relation(holding):
    memory = holding(yes="KX-17 inhibits ALK.", no="KX-17 does not inhibit ALK.")
    assert sides(memory.conflicts()) == [("no", "yes")]
    assert all(relation.statements == 1 for relation in memory.entity("KX-17").relations)


def test_a_clause_of_a_longer_text_is_enough(holding):
    memory = holding(
        a="# Office guide\n\nWelcome aboard. The Leith office opens at 8 am, and the roof terrace seats 40 people.",
        b="# Facilities review\n\n- The lift was serviced.\n- The roof terrace seats 25 people.",
        c="新办公室已经启用，会议室可容纳二十人，欢迎预订。",
        d="会议室可容纳12人。",
    )
    assert [one.reason for one in memory.conflicts()] == [
        "different amounts: 40 people and 25 people",
        "different amounts: 二十人 and 12人",
    ]


def test_what_surrounds_a_statement_gives_its_scope(holding):
    memory = holding(
        film1={"title": "Low Tide", "text": "Low Tide is a drama. The film was released in 1995."},
        film2={"title": "High Water", "text": "High Water is a comedy. The film was released in 2001."},
        poet={"title": "Jo Park (poet)", "text": "Jo Park is a poet. Jo Park was born in 1950."},
        judge={"title": "Jo Park (judge)", "text": "Jo Park is a judge. Jo Park was born in 1971."},
        pro="## Pro plan\n\nThe storage quota is 500 GB.",
        free="## Free plan\n\nThe storage quota is 5 GB.",
        law1="# 渔港管理法\n\n本法自2008年1月1日起施行。",
        law2="# 草原防火法\n\n本法自2015年9月1日起施行。",
        wang1="甲公司财务总监王芳生于1970年。",
        wang2="乙医院护士王芳生于1995年。",
    )
    assert memory.conflicts() == []


def test_a_series_of_readings_is_no_disagreement(holding):
    assert holding(**{f"day{n}": f"The nightly build took {n} minutes." for n in range(10, 20)}).conflicts() == []


def test_the_conflicts_of_some_documents(holding):
    memory = holding(jan=JANUARY, jun=JUNE, a=NOOR[0], c=NOOR[2])
    with memory._engine.index.reading() as (tx, snapshot):
        assert sides(among(tx, snapshot, ["jun", "unknown"])) == [("jan", "jun")]
        assert among(tx, snapshot, []) == []
        assert among(tx, snapshot, None) == memory.conflicts()


def test_a_dismissal_holds_through_edits_and_reindexing_until_it_is_undone(holding):
    memory = holding(a=NOOR[0], c=NOOR[2])
    (found,) = memory.conflicts()
    assert memory.dismiss(found.key) == memory.dismiss(found.key)
    holding(a=f"It rained all week.\n\n{NOOR[0]}", copy=NOOR[2]).reindex()
    assert memory.conflicts() == memory.search("Where does Noor work?").conflicts == []
    assert not memory.dismiss(found.key, undo=True).dismissed
    assert sides(memory.conflicts()) == [("a", "c"), ("a", "copy")]


def test_a_forgotten_side_takes_the_conflict_and_its_dismissal(holding):
    memory = holding(a=NOOR[0], c=NOOR[2])
    key = memory.dismiss(memory.conflicts()[0].key).key
    memory.forget("c")
    assert memory.conflicts() == []
    with pytest.raises(NotFoundError, match="has been dismissed"):
        memory.dismiss(key, undo=True)


@pytest.mark.parametrize("key", ["", "c000000000000", "d000000000000", "\udcff"])
def test_an_empty_memory_has_nothing_to_dismiss(memory, key):
    assert memory.conflicts() == memory.duplicates() == memory.merges() == []
    with pytest.raises(NotFoundError, match="No conflict"):
        memory.dismiss(key)
