from importlib import import_module

import pytest
from recall.scripted_knowledge import ScriptedStore

from hbrain.curation.merges import duplicates
from hbrain.providers.embedder import LocalEmbedder
from hbrain.settings import Settings

ALIKE = [
    ("Harbour Rail", "Harbour Rail Ltd", "spelling"),
    ("Quality Dept", "Quality Department", "spelling"),
    ("Katherine Moss", "Katharine Moss", "spelling"),
    ("晨星科技", "晨星科技有限公司", "spelling"),
    ("Valley Water Board", "VWB", "abbreviation"),
    ("Lena Ortiz", "Ortiz", "abbreviation"),
    ("北京大学", "北大", "abbreviation"),
    ("张敏", "Min Zhang", "translation"),
    ("世界卫生组织", "World Health Organization", "translation"),
]
UNLIKE = ["Ireland", "Iceland", "Henry II", "Henry III", "Reactor 11", "Reactor 12", "第一人民医院", "第二人民医院"]


@pytest.fixture
def suggest(tmp_path):
    settings = Settings()
    with ScriptedStore(tmp_path) as store:

        def suggest(fill):
            fill(store)
            with store.index.reading() as (tx, snapshot):
                found = duplicates(tx, snapshot, LocalEmbedder(settings.embedder, settings.models))
            return {frozenset((one.a, one.b)): one for one in found}

        yield suggest


def test_like_names_are_suggested_and_numbered_ones_are_not(suggest):
    names = [*(name for a, b, _ in ALIKE for name in (a, b)), *UNLIKE]
    found = suggest(lambda store: [store.name(name, name) for name in names])
    assert {pair: one.reasons[0].partition(":")[0] for pair, one in found.items()} == {
        frozenset((a, b)): reason for a, b, reason in ALIKE
    }
    assert all(one.a in one.a_source.quote and one.b in one.b_source.quote for one in found.values())


def test_among_many_names_a_likeness_that_may_be_chance_is_left_out(suggest, monkeypatch):
    monkeypatch.setattr(import_module("hbrain.curation.merges.duplicates"), "_MANY_NAMES", 1)

    def fill(store):
        store.state("one document", ("Lena Ortiz", "uses", "Redis"), ("Ortiz", "uses", "Kafka"), type="Agent")
        for name in ("Peter Novak", "Novak", "Harbour Rail", "Harbour Rail Ltd"):
            store.name(name, name)

    assert set(suggest(fill)) == {frozenset(("Lena Ortiz", "Ortiz")), frozenset(("Harbour Rail", "Harbour Rail Ltd"))}


def test_the_same_company_is_a_reason_unless_the_two_are_seen_together(suggest):
    def fill(store):
        for name in ("Falcon", "Project Nine"):
            store.state(name, *((name, "uses", tool) for tool in ("Redis", "Kafka", "Nginx")))

    (pair,) = suggest(fill).values()
    assert {pair.a, pair.b} == {"Falcon", "Project Nine"}
    assert pair.reasons[0].startswith("shared neighbours: ")
    assert not suggest(lambda store: store.state("both", ("Falcon", "depends_on", "Project Nine")))
