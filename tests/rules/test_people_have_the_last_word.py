import pytest

from hbrain import HBrainError

POLICY = "# Travel Policy\n\nThe taxi fare must not exceed $40.\n"
FARE = {"taxi fare": "$55"}
HIGHER = {"field": "taxi fare", "operator": "le", "value": 60, "unit": "dollars"}


@pytest.fixture
def key(memory):
    memory.add_texts([{"id": "travel", "text": POLICY}])
    return memory.rules()[0].key


def test_a_correction_outlasts_an_edit_of_the_document_and_can_be_undone(memory, key):
    assert memory.correct(key, constraint=HIGHER).by == "corrected"
    memory.add_texts([{"id": "travel", "text": POLICY.replace("\n\n", "\n\nBook early.\n\n")}])
    assert memory.check(FARE).verdict == "compliant"
    memory.withdraw_rule(key)
    assert memory.check(FARE).verdict == "non_compliant"


def test_a_duty_corrected_to_a_ban_is_judged_as_one_until_that_is_undone(memory):
    (rule,) = memory.add_rule("Guests must feed the carp.")
    memory.correct(rule.key, modality="must_not")
    assert memory.check({"feed the carp": True}).verdict == "non_compliant"
    memory.correct(rule.key, undo=True)
    assert memory.check({"feed the carp": True}).verdict == "compliant"


def test_a_hidden_rule_judges_nothing(memory, key):
    memory.correct(key, hidden=True)
    assert (memory.rules(), memory.check(FARE).verdict) == ([], "no_rule")


def test_forgetting_a_document_erases_the_corrections_of_its_rules(memory, key, tmp_path):
    memory.correct(key, exceptions=["ZEBRA77 applies"])
    memory.forget("travel")
    assert not any(b"ZEBRA77" in path.read_bytes() for path in (tmp_path / "store").rglob("*") if path.is_file())


def test_an_own_rule_needs_no_document(memory):
    (rule,) = memory.add_rule("团建费用不得超过500元。")
    assert (rule.by, memory.rules()) == ("user", [rule])
    assert memory.check("这次团建费用是800元。").verdict == "non_compliant"
    memory.withdraw_rule(rule.key)
    assert memory.check({"团建费用": 800}).verdict == "no_rule"


def test_an_own_rule_can_be_given_as_fields(memory):
    memory.add_rule({"condition": {"all": ["trip abroad"]}, "constraint": HIGHER})
    assert memory.check({"taxi fare": 70}).findings[0].missing == ["trip abroad"]
    assert memory.check({"taxi fare": 70, "trip abroad": True}).verdict == "non_compliant"


@pytest.mark.parametrize(
    "fields",
    [{}, {"colour": 1}, {"modality": "can"}, {"constraint": {"field": "x"}}, {"constraint": HIGHER | {"value": "1+1"}}],
)
def test_a_bad_correction_changes_nothing(memory, key, fields):
    with pytest.raises(HBrainError):
        memory.correct(key, **fields)
    assert memory.rules()[0].by == "reader"


def test_text_that_states_no_rule_is_refused(memory):
    with pytest.raises(HBrainError, match="No rule can be read"):
        memory.add_rule("The sky is blue.")
