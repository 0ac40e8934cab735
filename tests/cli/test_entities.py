import pytest


@pytest.fixture(autouse=True)
def notes(memory):
    memory.add_texts(
        [
            {"id": "en", "title": "Ops [red]", "text": "Northwind Logistics (NWL) uses KX-17. KX-17 prevents leaks."},
            {"id": "zh", "title": "周报", "text": "质量部负责出货检验。"},
        ]
    )


def test_entity_prints_summary_aliases_relations_and_sources(hbrain):
    shown = hbrain("entity", "nwl")
    assert shown.code == 0
    for expected in ("Northwind Logistics · Agent", "Also: NWL", "-[uses]->", "Ops [red]", "(NWL) uses KX-17."):
        assert expected in shown.out


def test_entity_prints_chinese_and_json(hbrain, memory):
    assert "<-[responsible_for]-  质量部" in hbrain("entity", "出货检验").out
    assert hbrain("entity", "质量部", "--json").json == memory.entity("质量部").model_dump(mode="json")


def test_an_unknown_name_is_one_line_with_the_nearest(hbrain):
    shown = hbrain("entity", "Northwind")
    assert shown.code != 0 and shown.err.count("\n") == 1 and "Northwind Logistics" in shown.err


def test_related_prints_scores_and_paths(hbrain):
    assert "Northwind Logistics -[uses]-> KX-17 -[mitigates]-> leak" in hbrain("related", "NWL").out
    assert [found["score"] for found in hbrain("related", "NWL", "--limit", 2, "--json").json] == [1, 0.525]


def test_related_says_when_there_is_nothing_and_refuses_a_bad_limit(hbrain):
    assert "Nothing" in hbrain("related", "zebra").out
    refused = hbrain("related", "NWL", "--limit", 0)
    assert refused.code != 0 and "limit" in refused.err
