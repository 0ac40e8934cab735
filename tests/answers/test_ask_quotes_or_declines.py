import pytest


@pytest.mark.parametrize(
    ("question", "link", "answer"),
    [
        ("Where did the leader of Project Tern grow up?", "Ilse Brandt leads Project Tern.", "Tromsø"),
        ("白鹳计划的负责人毕业于哪所大学？", "白鹳计划的负责人是林见秋。", "同济大学"),
    ],
)
def test_an_answer_goes_along_its_chain_and_cites_the_end_first(harbour, question, link, answer):
    reply = harbour.ask(question)
    assert reply.found
    assert reply.text.index(link) < reply.text.index(answer)
    assert answer in reply.citations[0].quote
    for number, citation in enumerate(reply.citations, 1):
        assert harbour.text(citation.document)[citation.start : citation.end] == citation.quote
        assert f"[{number}]" in reply.text


def test_a_pronoun_is_never_left_without_its_person(harbour):
    assert "Ilse Brandt" in harbour.ask("Who plays the cello?").text


def test_an_item_comes_with_the_words_that_forbid_it(harbour):
    text = harbour.ask("可以单独操作离心机吗？").text
    assert text.index("不得有下列行为") < text.index("单独操作离心机")


def test_a_row_comes_with_its_header(harbour):
    assert "Route: Røst; Adult fare: 540 kroner" in harbour.ask("How much is the adult fare to Røst?").text


def test_a_question_in_a_document_brings_its_reply(harbour):
    assert "animals stay on the quay" in harbour.ask("May visitors bring dogs?").text


@pytest.mark.parametrize(
    "question",
    [
        "What is the VAT rate?",
        "增值税的税率是多少？",
        "Where did Sigrid Aune grow up?",
        "李文博毕业于哪所大学？",
        "How long does the TG-90 run on one battery?",
        "What is Omar Haddad's shoe size?",
        "When was Ilse Brandt born?",
        "Who repaints the buoys?",
    ],
)
def test_the_nearest_passage_is_not_passed_off_as_an_answer(harbour, question):
    reply = harbour.ask(question)
    assert (reply.found, reply.citations) == (False, [])
    assert reply.search.evidence


def test_a_disputed_answer_gives_both_sides_with_their_dates(memory):
    memory.add_texts(
        [{"text": "报销上限为500元。", "date": "2025-01-10"}, {"text": "报销上限为800元。", "date": "2025-06-10"}]
    )
    text = memory.ask("报销上限是多少？").text
    assert "500元。 (2025-01-10)" in text
    assert "800元。 (2025-06-10)" in text


@pytest.mark.parametrize(
    ("text", "question", "shown"),
    [
        ("The taxi limit is ~~50~~ **80** euros.", "What is the taxi limit?", "The taxi limit is ~~50~~ 80 euros."),
        ("打车上限为~~50~~80元。", "打车上限是多少？", "打车上限为~~50~~80元。"),
        ("| Trip | Fare |\n|-|-|\n| Taxi | ~~50~~ 80 |", "What is the taxi fare?", "Trip: Taxi; Fare: ~~50~~ 80"),
        ("The volume is a*b*c, or `s*h`.", "What is the volume?", "The volume is a*b*c, or s*h."),
        (
            "Bring these to Lisbon:\n\n- passport\n- visa letter\n\nLunch is at noon.",
            "What should I bring to Lisbon?",
            "Bring these to Lisbon: • passport • visa letter",
        ),
        (
            "```python\ndef deploy(cluster):\n    cluster.restart()\n```",
            "deploy cluster",
            "def deploy(cluster):\n    cluster.restart()",
        ),
    ],
)
def test_a_quote_keeps_the_signs_that_carry_meaning(memory, text, question, shown):
    memory.add_texts([{"text": text}])
    assert memory.ask(question).text == f"{shown} [1]"
