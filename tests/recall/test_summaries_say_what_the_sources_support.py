import re
from typing import get_args

import pytest
from recall.scripted_knowledge import ScriptedStore

from hbrain.domain.knowledge import Entity, EntityType, Relation, RelationType
from hbrain.recall.entities.retelling import phrasebook


@pytest.fixture
def store(tmp_path):
    with ScriptedStore(tmp_path) as store:
        yield store


def test_a_summary_tells_what_why_how_it_connects_and_how_to_use_it(memory):
    text = "Tarn Labs uses the KX-17. Tom Becker works at Tarn Labs. Tarn Labs is responsible for the calibration."
    memory.add_texts([{"id": "a", "title": "Suppliers", "text": text}])
    found = memory.entity("Tarn Labs")
    assert found.summary == (
        "Tarn Labs, a person or organisation in “Suppliers”, is responsible for the calibration and uses the KX-17. "
        "Tom Becker works at Tarn Labs. This tells you who answers for the calibration."
    )
    assert " ".join(source.quote for source in sorted(found.sources, key=lambda source: source.start)) == text


def test_a_chinese_source_gives_a_chinese_summary(memory):
    memory.add_texts([{"title": "周报", "text": "冷却泵故障导致了产线停机。"}])
    assert memory.entity("产线停机").summary == (
        "产线停机是《周报》记录的问题。冷却泵故障导致了这个问题。预防它可从冷却泵故障入手。"
    )


def test_a_definition_opens_the_summary_without_its_number_or_markup(memory):
    memory.add_texts([{"text": "第五十八条 **安全库存**是指为应对需求波动而保留的库存。"}])
    assert memory.entity("安全库存").summary == "安全库存是指为应对需求波动而保留的库存。"


def test_a_denial_is_quoted_and_never_retold(memory):
    memory.add_texts([{"text": "KX-17 does not inhibit ALK."}])
    summary = memory.entity("KX-17").summary
    assert summary == "KX-17 is an object named in the sources. The text reads: “KX-17 does not inhibit ALK.”"


def test_a_row_is_told_with_its_headers(memory):
    memory.add_texts([{"text": "| Product | Colour |\n|--|--|\n| Beacon | red |"}])
    assert memory.entity("Beacon").summary.endswith("“Product: Beacon, Colour: red”.")


def test_a_summary_loses_what_is_forgotten(store):
    store.state("a", ("frost", "causes", "cracks"))
    store.state("b", ("frost", "affects", "zebras"))
    assert "causes cracks and affects zebras" in store.entity("frost").summary
    store.forget("b")
    assert "zebra" not in store.entity("frost").summary


def test_an_llms_summary_leads_and_other_documents_add_to_it(store):
    entities = [Entity("Orbix", "Agent", 0, summary="Orbix makes pumps."), Entity("pumps", "Object", 0)]
    store.add("a", ["Orbix builds pumps."], entities, [Relation("Orbix", "creates", "pumps", 0)])
    store.state("b", ("Orbix", "uses", "Kafka"), type="Agent")
    found = store.entity("Orbix")
    assert found.summary == "Orbix makes pumps. Orbix uses Kafka."
    assert [source.document for source in found.sources] == ["a", "b"]


def test_many_rules_are_one_quote_and_crowd_out_nothing(store):
    for number in range(12):
        rule = f"Porters must not lift {number} crates"
        entities = [Entity(rule, "Rule", 0, defined=True), Entity("porter", "Agent", 0)]
        store.add(f"rule{number}", [f"{rule}."], entities, [Relation(rule, "prohibits", "porter", 0)])
    store.state("job", ("porter", "responsible_for", "luggage"), type="Agent")
    summary = store.entity("porter").summary
    assert "is responsible for luggage" in summary and "prohibits" not in summary
    assert len(re.findall(r"One rule reads: “Porters must not lift \d+ crates\.”", summary)) == 1
    rule = store.entity("Porters must not lift 3 crates")
    assert rule.summary == "Porters must not lift 3 crates. Use it to judge whether a case complies."


def test_a_long_sentence_is_cut_at_a_pause(store):
    store.add("a", ["Orbix {0} is a firm, " + "and a very old one, " * 30], [Entity("Orbix", "Agent", 0, defined=True)])
    summary = store.entity("Orbix").summary
    assert summary.startswith("Orbix {0} is a firm") and summary.endswith("old one…") and len(summary) <= 301


@pytest.mark.parametrize("language", ["en", "zh"])
def test_every_type_and_relation_has_its_words(language):
    words, relations = phrasebook(language), get_args(RelationType)
    assert (set(words.types), set(words.verbs)) == (set(get_args(EntityType)), set(relations))
    for template in words.types.values():
        assert template.use and {tie.strip("<>") for tie in template.use} <= {*relations, "rule"}
