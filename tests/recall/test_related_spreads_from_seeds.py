"""Where activation starts, how far it goes, and what goes with a search."""

import pytest
from recall.scripted_knowledge import ScriptedStore
from sqlalchemy import event

from hbrain.domain.knowledge import Entity, Relation
from hbrain.errors import InputError
from hbrain.recall.entities import Knowledge
from hbrain.store.documents import passages_at


@pytest.fixture
def store(tmp_path):
    with ScriptedStore(tmp_path) as store:
        yield store


def scores(found):
    return {each.name: each.score for each in found}


def seeds(found):
    return {each.name for each in found if each.score == 1}


def test_activation_goes_three_hops_in_either_direction(store):
    store.state("a", ("frost", "causes", "cracks"), ("sealant", "mitigates", "cracks"))
    store.state("b", ("sealant", "contains", "resin"), ("resin", "depends_on", "pine"))
    found = store.related("frost")
    assert scores(found) == pytest.approx({"frost": 1, "cracks": 0.665, "sealant": 0.41895, "resin": 0.2111508})
    assert found[-1].path == "frost -[causes]-> cracks <-[mitigates]- sealant -[contains]-> resin"


def test_a_node_best_reached_weakly_still_spreads_what_it_got_strongly(store):
    store.state("a", ("mill", "attribute", "wheel"), ("mill", "uses", "race"), ("race", "contains", "wheel"))
    store.state("b", ("wheel", "uses", "axle"), ("mill", "mentions", "map"), ("map", "defines", "parish"))
    found = scores(store.related("mill"))
    assert found["wheel"] == pytest.approx(0.58 * 0.7)
    assert found["axle"] == pytest.approx(0.75 * 0.72 * 0.75 * 0.7**3)
    assert "parish" not in found


def test_a_question_seeds_the_longest_names_in_it(store):
    store.state("a", ("Bay Rowing Club", "uses", "Bay"), ("Noor", "uses", "oar"), ("质量部", "uses", "卡尺"))
    assert seeds(store.related("did noor join the bay rowing club?")) == {"Noor", "Bay Rowing Club"}
    assert seeds(store.related("质量部用什么工具？")) == {"质量部"}


def test_a_question_that_names_nothing_enters_by_its_terms(store):
    store.state("a", ("Lena Ortiz", "uses", "torque wrench"))
    store.add("b", ["Noor hums.", "Ivo glazes teapots."], [Entity("Noor", "Agent", 0), Entity("Ivo", "Agent", 1)])
    assert seeds(store.related("Ortiz")) == {"Lena Ortiz"}
    assert seeds(store.related("Who glazes teapots?")) == {"Ivo"}
    assert store.related("Who uses volcanic ash in Iceland?") == store.related("???") == []


@pytest.mark.parametrize("limit", [0, -1, 1001])
def test_a_limit_out_of_range_is_refused(store, limit):
    with pytest.raises(InputError, match="limit"):
        store.related("Mira", limit)


@pytest.fixture
def films(store):
    store.add(
        "film",
        ["Low Tide is a film by Ivo Brandt."],
        [Entity("Low Tide", "Document", 0, defined=True), Entity("Ivo Brandt", "Agent", 0)],
        [Relation("Ivo Brandt", "creates", "Low Tide", 0)],
    )
    store.state("life", ("Ivo Brandt", "belongs_to", "Bremen"))
    store.state("aside", ("Low Tide", "causes", "lawsuit"))
    store.name("other", "High Water", defined=True)
    return store


def test_a_search_gets_what_its_question_and_passages_are_about(films):
    found = films.around("Where is the director of Low Tide from?", ["film", "life", "other"])
    assert [each.name for each in found] == ["Low Tide", "Ivo Brandt", "High Water", "Bremen"]
    assert found[-1].path == "Low Tide <-[creates]- Ivo Brandt -[belongs_to]-> Bremen"
    assert found[0].summary == films.entity("Low Tide").summary


def test_the_entities_of_a_search_cost_one_sql_call_for_decisions_and_at_most_one_for_text(films):
    calls = []
    with films.index.reading() as (tx, snapshot):
        passages = list(passages_at(tx, snapshot.address[:1].tolist()).values())
        Knowledge(tx, snapshot)
        event.listen(tx.sql, "before_cursor_execute", lambda *call: calls.append(call))
        first, again = (Knowledge(tx, snapshot).around("Who made Low Tide?", passages, 5) for _ in range(2))
    assert first == again != []
    assert ["decisions" in sql for _, _, sql, *_ in calls] == [True, False, True]
