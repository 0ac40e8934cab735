import itertools

import pytest

from hbrain import HBrainError
from hbrain.compliance.evaluator import prove
from hbrain.domain.rules import Formula

YES, NO, OPEN = "compliant", "non_compliant", "insufficient"


def test_the_inspection_rule_goes_from_its_sentence_to_all_three_verdicts(ruled):
    rule = ruled.rules("quality")[0]
    assert (rule.quote, rule.rule_type, rule.modality) == ("产品出货前必须通过检验。", "requirement", "must")
    assert rule.constraint == {"field": "检验结果", "operator": "eq", "value": "通过"}
    assert [ruled.check({"检验结果": result}).verdict for result in ("通过", "不通过", "缺失", None)] == [
        YES,
        NO,
        NO,
        OPEN,
    ]
    assert ruled.check("这批产品明天出货。").findings[0].missing == ["检验结果"]


@pytest.mark.parametrize(
    ("facts", "verdict"),
    [
        ({"租赁期限": "89天", "免租期": "8天"}, OPEN),  # three months may be 89 days
        ({"租赁期限": "2个月", "免租期": "1天"}, NO),
        ({"租赁期限": "3个月", "免租期": "7天"}, YES),
        ({"租赁期限": "3个月", "免租期": "8天"}, NO),
        ({"租赁期限": "11个月", "免租期": "两周"}, NO),
        ({"租赁期限": "12个月", "免租期": "两周"}, YES),
        ({"租赁期限": "一年", "免租期": "32天"}, NO),
        ({"租赁期限": "一年", "免租期": "30天"}, OPEN),
        ({"租赁期限(月)": 36, "免租期(月)": 3}, YES),
        ({"租赁期限": 2, "免租期": "5天"}, OPEN),  # months or years?
        ({"免租期": "两个月"}, OPEN),
        ({"押金": 3000, "月租金": 2000}, YES),
        ({"押金": 3000.01, "月租金": "2000元"}, NO),
        ({"押金": "$100", "月租金": "2000元"}, OPEN),
        ({"累计工作年限": 7, "疗养假": 4}, YES),
        ({"累计工作年限": 8, "疗养假": 8}, NO),
        ({"城市类别": "其他城市", "住宿费": 401}, NO),
        ({"城市类别": "一线城市", "住宿费": 401}, YES),
        ({"转租房屋": True}, OPEN),
        ({"转租房屋": True, "出租人书面同意": False}, NO),
        ({"转租房屋": True, "出租人书面同意": True}, YES),
        ({"提前收回房屋": True, "拖欠租金": "3个月"}, YES),
        ({"提前收回房屋": True, "有第四条规定的情形": False}, NO),
        ({"years_of_service": 5, "annual_leave_days": 24}, NO),
        ({"years_of_service": 4, "annual_leave_days": 20}, YES),
        ({"tides": "high"}, "no_rule"),
    ],
    ids=str,
)
def test_facts_are_judged_on_both_sides_of_a_boundary(ruled, facts, verdict):
    assert ruled.check(facts).verdict == verdict


@pytest.mark.parametrize(
    ("situation", "verdict"),
    [
        ("租赁期限半年，房东给了两周免租期。", NO),
        ("租赁期限两年，免租期三周。", YES),
        ("免租期给了两个月，租赁期限还没核实。", OPEN),
        ("房东3月1日收回房屋，3月20日才退押金。", NO),
        ("收回房屋已经10天了，押金还没退。", OPEN),
        ("这批产品检验不合格，还是出货了。", NO),
        ("有个租客饲养了一条烈性犬。", NO),
        ("My password is 8 characters.", NO),
        ("Ann has 7 years of service and gets 22 days of annual leave.", NO),
        ("The incident was reported to the security desk after 2 hours.", YES),
        ("An engineer copied production data to a personal device.", OPEN),
        ("住户会议提前20天通知了全体住户。", YES),
        ("住户会议提前20天发了通知，有两家住户故意没通知。", OPEN),
        ("饮用水的留样放满72小时，每次取一小勺，大概30克。", NO),
        ("Our usernames are 20 characters long.", OPEN),
        ("The choir rehearses on Thursdays.", "no_rule"),
    ],
)
def test_a_plain_description_is_judged_only_as_far_as_it_goes(ruled, situation, verdict):
    assert ruled.check(situation).verdict == verdict


@pytest.mark.parametrize(
    ("plain", "verdict", "with_more"),
    [
        ("My password is 16 characters.", YES, "My password is 16 characters and the whole team knows it."),
        ("租赁期限两年，免租期三周。", YES, "租赁期限两年，免租期三周，阳台上拴着藏獒。"),
        ("租赁期限两年，免租期三周。", YES, "租赁期限两年，免租期三周另收5000元。"),
        (
            "The incident was reported to the security desk after 2 hours.",
            YES,
            "The incident was reported to a friend after 2 hours.",
        ),
        (
            "Ann has 7 years of service and 9 days of annual leave.",
            NO,
            "Ann has 7 years of service and 9 days of sick leave.",
        ),
    ],
)
def test_words_that_no_rule_accounts_for_withhold_the_verdict_and_the_rule_is_shown(ruled, plain, verdict, with_more):
    sure, unsure = ruled.check(plain), ruled.check(with_more)
    assert (sure.verdict, unsure.verdict) == (verdict, OPEN)
    assert sure.findings[0].rule.key in [finding.rule.key for finding in unsure.findings]


def test_a_finding_shows_its_comparison_and_its_missing_facts_settle_it(ruled):
    (missing,) = ruled.check({"押金": "3500元"}).findings[0].missing
    finding = ruled.check({"押金": "3500元", missing: "2000元"}).findings[0]
    assert (finding.verdict, finding.decisive) == (NO, True)
    assert finding.reason == "押金为3500元，不满足≤ 3000元（月租金 2000元 × 150%）"


def test_a_fact_that_no_rule_asks_for_is_pointed_out(ruled):
    assert "楼层" in ruled.check({"检验结果": "通过", "楼层": 3}).warnings[0]


@pytest.mark.parametrize("situation", ["", " ", {}, None, 3, {"a": [1]}, {1: 2}, {"a": float("nan")}, "x" * 5000])
def test_bad_input_is_refused_in_a_line(ruled, situation):
    with pytest.raises(HBrainError):
        ruled.check(situation)


def test_a_known_truth_holds_however_the_unknown_facts_turn_out():
    test = Formula(any=(Formula(all=("a", Formula(not_="b"))), "c"))
    for values in itertools.product((True, False, None), repeat=3):
        worlds = itertools.product(*((True, False) if value is None else (value,) for value in values))
        outcomes = {(a and not b) or c for a, b, c in worlds}
        facts = {name: value for name, value in zip("abc", values, strict=True) if value is not None}
        assert prove(test, facts).truth == (outcomes.pop() if len(outcomes) == 1 else None)


def test_what_a_contract_only_supposes_or_forbids_is_no_breach(ruled):
    clauses = "乙方饲养烈性犬的，甲方可以解除合同。\n\n严禁乙方在楼道内存放电动自行车。\n\n乙方在房屋内饲养烈性犬。"
    review = ruled.review_bytes(clauses.encode(), "contract.md")
    assert [clause.verdict == NO for clause in review.clauses] == [False, False, True]


def test_a_contract_is_reviewed_clause_by_clause_with_amounts_from_other_clauses(ruled, tmp_path):
    contract = tmp_path / "contract.md"
    contract.write_text(
        "# 合同\n\n第一条 租赁期限自2030年1月1日至2030年6月30日。\n\n第二条 免租期为20天。\n\n"
        "第三条 月租金为2000元。\n\n第四条 押金为2500元。\n",
        "utf-8",
    )
    review = ruled.review(contract)
    verdicts = {clause.section: clause.verdict for clause in review.clauses}
    assert (review.verdict, verdicts["第二条"], verdicts["第四条"]) == (NO, NO, YES)
    assert len(ruled.documents()) == 3
    with pytest.raises(HBrainError, match="cannot be reviewed"):
        ruled.review(tmp_path / "absent.docx")
