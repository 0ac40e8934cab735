from fractions import Fraction

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from hbrain.language.quantities import Quantity, quantities


def one(text):
    (found,) = quantities(text)
    return found


@pytest.mark.parametrize(
    ("a", "b"),
    [
        ("半年", "6个月"), ("八百元", "800元"), ("2 weeks", "14 days"), ("两周", "十四日"), ("一年半", "18 months"),
        ("两个半月", "2.5个月"), ("1年零3个月", "十五个月"), ("one year and six months", "18个月"), ("八成", "80%"),
        ("百分之八十", "eighty percent"), ("万分之五", "0.05%"), ("1.5倍", "150%"), ("三分之二", "two-thirds"),
        ("一万五", "15,000"), ("1.5万元", "¥15000"), ("人民币伍仟元", "５０００块"), ("$1.5m", "1.5 million dollars"),
        ("thirty (30) days", "a 30-day"), ("two hundred and fifty euros", "€250"), ("三個月", "3 Months"),
        ("2公斤", "2000 g"), ("72小时", "三天"), ("第12天", "12 days"), ("3-5万元", "三万至五万元"),
        ("两三天", "2 to 3 days"),
        ("twice the", "两倍"), ("four spaces", "4 spaces"), ("零下18℃", "-18°C"), ("一千零五元", "1005元"),
    ],
)  # fmt: skip
def test_one_amount_in_two_spellings_is_the_same(a, b):
    assert one(a).same(one(b))
    assert not one(a).differs(one(b))


@pytest.mark.parametrize(("a", "b"), [("5个工作日", "5天"), ("100美元", "100元"), ("10周岁", "10年"), ("3次", "3倍")])
def test_unlike_units_are_not_comparable(a, b):
    assert not one(a).comparable(one(b))
    assert not one(a).same(one(b))
    assert not one(a).differs(one(b))


@pytest.mark.parametrize(
    ("bound", "texts"),
    [
        ("le", ["不得超过一个月", "十五日内", "三年以下", "上限为500元", "温度≤5℃", "must not exceed 10 MB"]),
        ("le", ["no more than $50", "within 3 days", "8 hours or less"]),
        ("lt", ["不满一年", "未满十八周岁", "不足十年", "500元以下（不含）", "under 18 years old"]),
        ("ge", ["三个月以上", "已满10年", "不低于80%", "5万元（含）以上", "at least 12 characters", "5 years or more"]),
        ("gt", ["超过五千元", "三个多月", "二十多天", "more than 2 hours"]),
        ("ge", ["5 or more years"]),
        ("about", ["大约三天", "500元左右", "roughly 5 km"]),
        ("eq", ["违约3次", "年休假5天", "送达3日"]),
    ],
)  # fmt: skip
def test_bounds_are_inclusive_or_exclusive_as_written(bound, texts):
    assert {text: one(text).bound for text in texts} == dict.fromkeys(texts, bound)


@pytest.mark.parametrize(
    "text",
    ["2024年3月5日", "第三十七条第二款", "每月15日", "version 1.4.7", "KX-17", "on March 3, 2021", "in 1995",
     "at 10:30", "同一用人单位一次性支付", "这是一个十分重要的问题", "周三", "no one came", "2024-03-05", "千万不要"],
)  # fmt: skip
def test_dates_references_and_idioms_are_no_amounts(text):
    assert quantities(text) == []


def test_a_tier_gives_both_its_ends_with_their_spans():
    text = "期限三个月以上不满一年的"
    assert [(text[q.start : q.end], q.written) for q in quantities(text)] == [
        ("三个月以上", "三个月"),
        ("不满一年", "一年"),
    ]


@pytest.mark.parametrize(
    ("fact", "operator", "limit", "outcome"),
    [
        ("6周", "le", "一个月", False), ("4周", "le", "一个月", True), ("30天", "le", "一个月", None),
        ("24个月", "le", "二年", True), ("24个月", "lt", "二年", False), ("三个多月", "le", "六个月", True),
        ("三个多月", "le", "三个月", False), ("不到一年", "le", "六个月", None), ("3天", "le", "5个工作日", True),
        ("7天", "le", "5个工作日", None), ("6个工作日", "le", "5天", False), ("$5", "le", "100元", None),
        ("大约30天", "le", "30天", None),
    ],
)  # fmt: skip
def test_a_comparison_is_unknown_where_it_could_go_either_way(fact, operator, limit, outcome):
    assert one(fact).meets(operator, one(limit)) is outcome


PIECES = [
    *"0159.,-%$ ()一二两十百千万亿零点半多几个月年天元成倍第至İ",
    "分之",
    "不",
    "超过",
    "以上",
    "one ",
    "hundred ",
    "million",
    "a ",
]


@settings(max_examples=400, deadline=None)
@given(st.one_of(st.text(), st.lists(st.sampled_from(PIECES), max_size=14).map("".join)))
def test_any_text_gives_ordered_spans_that_hold_their_amounts(text):
    end = 0
    for found in quantities(text):
        assert end <= found.start < found.end <= len(text)
        assert found.written in text[found.start : found.end]
        assert found.same(found)
        end = found.end


def in_chinese(value):
    written = ""
    for place, unit in ((1000, "千"), (100, "百"), (10, "十"), (1, "")):
        digit = value // place % 10
        written += "零一二三四五六七八九"[digit] + unit if digit else "零" * (not written.endswith("零"))
    return written.strip("零")


@given(st.integers(1, 9999))
def test_chinese_and_arabic_numerals_agree(value):
    assert one(f"{in_chinese(value)}元").value == one(f"{value:,} yuan").value == value


DURATIONS = st.tuples(st.integers(1, 400).map(Fraction), st.sampled_from(["day", "week", "month", "working day"])).map(
    lambda amount: Quantity(*amount)
)


@given(DURATIONS, DURATIONS)
def test_comparisons_agree_with_their_mirror_and_their_opposite(a, b):
    assert a.meets("lt", b) is b.meets("gt", a)
    assert (a.meets("le", b), a.meets("gt", b)) in [(True, False), (False, True), (None, None)]
