"""An entity is the sum of its living mentions, under all of its names."""

from itertools import permutations

import numpy as np
import pytest
from recall.scripted_knowledge import ScriptedStore

from hbrain.domain.knowledge import Entity, Relation
from hbrain.errors import InputError, NotFoundError
from hbrain.recall.entities.identities import Identities
from hbrain.recall.index.knowledge_rows import ALIASES


@pytest.fixture
def store(tmp_path):
    with ScriptedStore(tmp_path) as store:
        yield store


def sources(entity):
    return sorted(mention.document for mention in entity.mentions)


def test_a_forgotten_note_leaves_nothing_on_a_shared_entity(store):
    store.state("old", ("Mira", "uses", "kiln"))
    assert "kiln" in store.entity("Mira").summary
    store.forget("old")
    store.state("new", ("Mira", "uses", "oboe"))
    mira = store.entity("Mira")
    assert sources(mira) == ["new"]
    assert "kiln" not in mira.model_dump_json()
    with pytest.raises(NotFoundError, match=r"^No entity is named 'kiln'$"):
        store.entity("kiln")


def test_variants_of_case_width_and_script_and_given_aliases_are_one_entity(store):
    for id, name in enumerate(["Quality Dept", "Quality Dept", "quality dept", "ＱＵＡＬＩＴＹ Dept", "質量部"]):
        store.name(str(id), name)
    store.name("both", "质量部", "Quality Dept")
    entity = store.entity("quality dept")
    assert entity == store.entity("质量部")
    assert (entity.name, entity.total_mentions) == ("Quality Dept", 6)
    assert set(entity.aliases) == {"quality dept", "ＱＵＡＬＩＴＹ Dept", "質量部", "质量部"}


def test_a_hyphen_does_not_make_another_entity(store):
    store.name("a", "KX-17")
    store.name("b", "KX17")
    assert sources(store.entity("kx 17")) == ["a", "b"]


def test_names_that_are_spelled_like_function_words_stay_apart(store):
    store.name("a", "WHO")
    store.name("b", "IT")
    assert (sources(store.entity("WHO")), sources(store.entity("IT"))) == (["a"], ["b"])


def test_names_part_again_when_the_alias_is_forgotten(store):
    store.name("zh", "质量部")
    store.name("en", "Quality Dept")
    store.name("both", "质量部", "Quality Dept")
    assert sources(store.entity("质量部")) == ["both", "en", "zh"]
    store.forget("both")
    assert (sources(store.entity("质量部")), store.entity("质量部").aliases) == (["zh"], [])


@pytest.mark.parametrize("order", [slice(None), slice(None, None, -1)], ids=["name first", "acronym first"])
def test_an_acronym_given_for_two_names_joins_neither(store, order):
    store.name("a", *["Harbour Rail Company", "HRC"][order])
    store.name("b", *["Hill Running Club", "HRC"][order])
    assert sources(store.entity("Hill Running Club")) == ["b"]
    assert {each.name for each in store.related("HRC")} == {"Harbour Rail Company", "Hill Running Club"}
    with pytest.raises(NotFoundError, match="several entities: 'Harbour Rail Company', 'Hill Running Club'"):
        store.entity("HRC")
    store.forget("b")
    assert store.entity("HRC").name == "Harbour Rail Company"


def test_a_merge_joins_names_and_settles_their_shared_alias():
    aliases = np.array([(0, 10, 30), (0, 20, 30)], ALIASES.row)
    names = np.array([10, 20, 30, 40], np.uint64)
    assert Identities(aliases).entities(names).tolist() == [10, 20, 30, 40]
    assert Identities(aliases, merges=[(20, 10)]).entities(names).tolist() == [10, 10, 10, 40]


def test_mentions_vote_on_the_type_and_a_definition_outweighs_two(store):
    store.name("a", "Tarn", type="Location")
    store.name("b", "Tarn", type="Location")
    store.name("c", "TARN", type="Agent")
    assert (store.entity("tarn").name, store.entity("tarn").type) == ("Tarn", "Location")
    store.name("d", "TARN", type="Object", defined=True)
    tarn = store.entity("tarn")
    assert (tarn.name, tarn.type, tarn.mentions[0].document) == ("TARN", "Object", "d")


def test_a_tied_vote_does_not_depend_on_the_order_of_adds(tmp_path):
    results = set()
    for space, order in enumerate(permutations([("Tarn", "Agent"), ("TARN", "Object"), ("tarn", "Location")])):
        with ScriptedStore(tmp_path, str(space)) as store:
            for name, type in order:
                store.state(type, (name, "uses", "rope"), (name, "uses", type), type=type)
            results.add(store.entity("tarn").model_dump_json())
    assert len(results) == 1


def test_a_relation_is_listed_once_from_either_end_with_its_surest_statement(store):
    ends = [Entity("frost", "Issue", 0), Entity("cracks", "Issue", 0)]
    store.add("a", ["Frost brings cracks."], ends, [Relation("frost", "causes", "cracks", 0, 0.7, "brings")])
    store.add("b", ["Mind it.", "Frost causes cracks."], ends, [Relation("frost", "causes", "cracks", 1, 0.9)])
    (outgoing,), (incoming,) = store.entity("frost").relations, store.entity("cracks").relations
    assert (outgoing.direction, outgoing.other, incoming.direction, incoming.other) == ("out", "cracks", "in", "frost")
    assert (outgoing.type, outgoing.weight, outgoing.confidence, outgoing.statements) == ("causes", 0.95, 0.9, 2)
    cited = outgoing.citation
    assert store.texts[cited.document][cited.start : cited.end] == cited.quote == "Frost causes cracks."


def test_a_hub_is_bounded_and_gives_its_totals(store):
    for number in range(60):
        store.state(f"n{number}", ("Acme", "creates", f"part {number}"))
    store.state("strongest", ("Acme", "causes", "delay"))
    acme = store.entity("Acme")
    assert (len(acme.relations), acme.total_relations, len(acme.mentions), acme.total_mentions) == (50, 61, 20, 61)
    assert acme.relations[0].other == "delay"
    assert len(acme.summary) < 300


@pytest.mark.parametrize(("asked", "meant"), [("Orbx", "Orbix"), ("Ortiz", "Lena Ortiz"), ("质量部门", "质量部")])
def test_an_unknown_name_gets_the_nearest(store, asked, meant):
    store.state("crowd", *((f"Plot {number}", "part_of", "Greenfield") for number in range(100)))
    for name in ("Orbix", "Lena Ortiz", "质量部", "财务处"):
        store.name(name, name)
    with pytest.raises(NotFoundError, match=f"The nearest: '{meant}'"):
        store.entity(asked)


def test_an_empty_memory_knows_nothing(store):
    assert store.related("Mira") == store.around("Mira", []) == []
    with pytest.raises(NotFoundError, match="Mira"):
        store.entity("Mira")


def test_a_memory_of_text_without_entities_knows_nothing(store):
    store.add("a", ["It rained all day."], [])
    assert store.related("rained") == store.around("rained", ["a"]) == []
    with pytest.raises(NotFoundError, match="rained"):
        store.entity("rained")


def test_a_blank_name_is_refused(store):
    with pytest.raises(InputError, match="empty"):
        store.entity(" ")
