import msgspec
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from hbrain import HBrainError
from hbrain.reading.rules.sentences import rules_in


def rule_with(memory, words):
    return next(rule for rule in memory.rules() if words in rule.quote)


@pytest.mark.parametrize(
    ("sentence", "modalities"),
    [
        ("承运人应当核对证件，不得超载。", ["must", "must_not"]),
        ("住户有权查阅账目。", ["may"]),
        ("严禁酒后操作叉车。", ["must_not"]),
        ("供应商持有相应的许可证。", []),
        ("应当登记而未登记的，由物业处理。", []),
        ("Clients MUST retry, and MUST NOT cache errors.", ["must", "must_not"]),
        ("No visitor may enter the lab.", ["must_not"]),
        ("Headers SHOULD NOT repeat.", ["should"]),
        ("Mercury may refer to a planet.", []),
        ("Must we pay?", []),
    ],
)
def test_modal_words_give_the_modality(sentence, modalities):
    assert [rule.modality for rule in rules_in(sentence)] == modalities


@pytest.mark.parametrize(
    ("sentence", "limit"),
    [
        ("单次借款不得超过两万元。", ("单次借款", "le", 20000, "CNY")),
        ("餐费上限为80元。", ("餐费", "le", 80, "CNY")),
        ("监控录像应当至少保存半年。", ("监控录像保存", "ge", 0.5, "year")),
        ("首付款不得低于三成。", ("首付款", "ge", 3, "tenth")),
        ("Bids must arrive no later than 5 days before closing.", ("Bids arrive before closing", "ge", 5, "day")),
        ("Uploads must not exceed 10 MB.", ("Uploads", "le", 10, "MB")),
        ("The deposit is capped at $900.", ("deposit", "le", 900, "USD")),
    ],
)
def test_a_limit_says_what_complies(sentence, limit):
    (rule,) = rules_in(sentence)
    assert msgspec.structs.astuple(rule.constraint)[:4] == limit


def test_every_rule_quotes_its_document_under_a_key_of_its_own(ruled):
    rules = ruled.rules()
    assert all(ruled.text(rule.document)[rule.start : rule.end] == rule.quote for rule in rules)
    assert len({rule.key for rule in rules if rule.key.startswith("rule-")}) == len(rules) > 20


def test_a_later_tier_inherits_what_the_first_one_measures(ruled):
    third = [rule for rule in ruled.rules("leasing") if "三年以上的" in rule.quote][2]
    assert third.condition == {"all": [{"field": "租赁期限", "operator": "ge", "value": 3, "unit": "year"}]}
    assert third.constraint == {"field": "免租期", "operator": "le", "value": 3, "unit": "month"}


def test_a_list_of_cases_is_a_condition_and_a_list_of_bans_is_a_rule_each(ruled):
    cases = rule_with(ruled, "可以解除合同").condition["all"][0]["any"]
    assert cases == [{"field": "拖欠租金", "operator": "ge", "value": 2, "unit": "month"}, "擅自拆改承重墙"]
    ban = rule_with(ruled, "烈性犬")
    assert (ban.modality, ban.constraint, ban.lead) == ("must_not", {"not": "饲养烈性犬"}, "承租人不得有下列行为:")


def test_a_cross_reference_brings_in_the_cases_of_the_other_article(ruled):
    rule = rule_with(ruled, "提前收回")
    assert rule.references == ["第四条"]
    assert "擅自拆改承重墙" in rule.exceptions[0]["any"]


@pytest.mark.parametrize(
    ("text", "exceptions"),
    [
        ("第一条 访客应当登记。\n\n第二条 快递员不适用本办法第一条的规定。", ["快递员"]),
        ("第一条 访客应当登记。\n\n第二条 快递员不适用《门卫守则》第一条的规定。", []),
        ("第一条 访客应当登记。\n\n前款规定不适用于快递员。", ["快递员"]),
        ("第一条 访客应当登记。但是，由住户陪同的，不需要登记。", ["由住户陪同"]),
        ("第一条 访客不得留宿。但是，有下列情形之一的除外：\n\n（一）陪护病人；\n\n（二）探亲。", ["陪护病人", "探亲"]),
        ("## 1. Doors\n\nGuests must sign in.\n\n## 2. Scope\n\nSection 1 does not apply to couriers.", ["couriers"]),
    ],
)  # fmt: skip
def test_an_exception_in_another_sentence_or_article_joins_its_rule(memory, text, exceptions):
    memory.add_texts([{"id": "visits", "text": f"# Visitor policy\n\n{text}"}])
    assert memory.rules()[0].exceptions == exceptions


def test_a_span_with_no_modal_word_gives_both_its_limits():
    (rule,) = rules_in("见习期为六个月以上一年以下。")
    assert [(limit.operator, limit.value) for limit in rule.constraint.all] == [("ge", 6), ("le", 1)]


def test_rules_are_filtered_by_document_party_and_modality(ruled):
    assert [r.scope["action"] for r in ruled.rules("security", party="users")] == ["share passwords"]
    assert {rule.document for rule in ruled.rules(modality="should")} == {"security"}
    with pytest.raises(HBrainError, match="modality"):
        ruled.rules(modality="can")
    with pytest.raises(HBrainError, match="No document"):
        ruled.rules("nothing")


def test_a_rule_is_an_entity_that_prohibits_others(ruled):
    entity = ruled.entity("Users must not share passwords")
    assert entity.type == "Rule"
    assert "prohibits" in {relation.type for relation in entity.relations}


def test_narrative_holds_no_rules(memory):
    story = "Tom Hale was a sailor. He had to leave. To save the ship, he must cross the reef. The tale may be older."
    memory.add_texts([{"text": story}, {"text": "他说明天必须早起。这家店可以追溯到1920年。"}])
    assert memory.rules() == []


PIECES = [
    *"，；。的除外不得或者内",
    *("应当", "可以", "不得", "三日", "以上", "80%", "工资", "方可", "未经", "超过", "提前", "如果"),
    *(" must ", " not ", " if ", " unless ", ", ", " or ", "5 days", " of ", " within ", " exceed "),
]


@settings(max_examples=300, deadline=None)
@given(st.lists(st.sampled_from(PIECES), max_size=12).map("".join))
def test_any_sentence_gives_rules_that_can_be_stored(sentence):
    for rule in rules_in(sentence):
        assert msgspec.json.decode(msgspec.json.encode(rule), type=type(rule)) == rule
