from typing import get_args

import pytest

from hbrain.domain.knowledge import RelationType

STATED = [
    ("The Safety Manual defines the Kelvin Protocol.", "Safety Manual", "defines", "Kelvin Protocol"),
    ("A memory leak caused the outage.", "memory leak", "causes", "outage"),
    ("The billing service depends on the Postgres cluster.", "billing service", "depends_on", "Postgres cluster"),
    ("The pump requires a filter.", "pump", "requires", "filter"),
    ("Automatic renewal prevents certificate expiry.", "automatic renewal", "mitigates", "certificate expiry"),
    ("The audit report contradicts the invoice.", "audit report", "contradicts", "invoice"),
    ("KX-17 inhibits ALK.", "KX-17", "affects", "ALK"),
    ("The lease prohibits smoking.", "lease", "prohibits", "smoking"),
    ("The licence permits testing.", "licence", "permits", "testing"),
    ("Priya Nair is responsible for the migration.", "Priya Nair", "responsible_for", "migration"),
    ("Tarn Labs conducts the calibration.", "Tarn Labs", "performs", "calibration"),
    ("Tarn Labs uses the KX-17 scanner.", "Tarn Labs", "uses", "KX-17"),
    ("Ada Voss founded Tarn Labs.", "Ada Voss", "creates", "Tarn Labs"),
    ("The toolkit includes:\n\n- a torque wrench\n- a gauge", "toolkit", "contains", "torque wrench"),
    ("Tom Becker works at Tarn Labs.", "Tom Becker", "belongs_to", "Tarn Labs"),
    ("Lake Orm is located in Norway.", "Lake Orm", "part_of", "Norway"),
    ("KX-17 measures surface roughness.", "KX-17", "measures", "surface roughness"),
    ("Valve V9 is rated 40 bar.", "Valve V9", "attribute", "40 bar"),
    ("The test confirms the defect.", "test", "evidence_for", "defect"),
    ("The Safety Manual describes Lake Orm.", "Safety Manual", "describes", "Lake Orm"),
    ("The Safety Manual mentions Ada Voss.", "Safety Manual", "mentions", "Ada Voss"),
    ("KX-18 is derived from KX-17.", "KX-18", "derived_from", "KX-17"),
    ("冷却泵故障导致了产线停机。", "冷却泵故障", "causes", "产线停机"),
    ("原材料短缺导致交付延误。", "原材料短缺", "causes", "交付延误"),
    ("服务器宕机造成订单丢失。", "服务器宕机", "causes", "订单丢失"),
    ("由于芯片供应不足，工厂停产了。", "芯片供应不足", "causes", "工厂停产"),
    ("订单系统依赖支付网关。", "订单系统", "depends_on", "支付网关"),
    ("物流部由孙强负责。", "孙强", "responsible_for", "物流部"),
    ("質量部負責出貨檢驗。", "質量部", "responsible_for", "出貨檢驗"),
    ("本月差旅报销上限为三千元。", "差旅报销上限", "attribute", "三千元"),
    ("甲公司财务总监王芳生于1970年。", "王芳", "attribute", "1970年"),
]


@pytest.mark.parametrize(("text", "source", "type", "target"), STATED)
def test_a_plain_statement_gives_its_relation(read, text, source, type, target):
    assert (source, type, target) in read(text).relations


@pytest.mark.parametrize(
    "text", ["原材料短缺没有导致交付延误。", "如果原材料短缺，交付就会延误。", "暴雨导致工厂无法停产。"]
)
def test_a_chinese_clause_that_is_denied_or_supposed_is_no_cause_or_effect(read, text):
    assert not read(text).relations


def test_the_statements_above_cover_every_relation():
    assert {type for _, _, type, _ in STATED} == set(get_args(RelationType))


@pytest.mark.parametrize(
    "text",
    [
        "KX-17 does not inhibit ALK.",
        "Tom Becker no longer works at Tarn Labs.",
        "Neither Tarn Labs nor Vega Ltd uses Oracle.",
        "It is not true that Vega Ltd owns Tarn Labs.",
        "According to Dana, Vega Ltd acquired Tarn Labs.",
        "If the leak causes an outage, Tarn Labs uses the backup server.",
        "Vega Ltd might buy Tarn Labs.",
        "Vega Ltd plans to acquire Tarn Labs.",
        "Does Tarn Labs use Oracle?",
        "订单系统不依赖支付网关。",
        "据说宏远集团收购了恒达精密有限公司。",
        "若台风登陆，暴雨会造成停电。",
        "宏远集团计划收购恒达精密有限公司。",
        "孙强不再负责物流部。",
    ],
)
def test_what_is_denied_reported_supposed_or_asked_gives_no_relation(read, text):
    assert read(text).relations == set()


@pytest.mark.parametrize(
    ("text", "speaker", "claim"),
    [
        ("Marco Ruiz said that Vega Ltd acquired Tarn Labs.", "Marco Ruiz", "Vega Ltd acquired Tarn Labs"),
        ("赵磊认为涨价影响了销量。", "赵磊", "涨价影响了销量"),
    ],
)
def test_what_somebody_says_is_a_statement_of_theirs(read, text, speaker, claim):
    found = read(text)
    assert found.types[claim] == "Statement"
    assert {relation for relation in found.relations if relation[1] != "mentions"} == {(speaker, "creates", claim)}


def test_an_opening_sentence_is_read_even_if_its_subject_looks_like_a_clause(read):
    title = "We Sail at Dawn"
    text = f"{title} is a 1961 Danish film directed by Ada Voss and starring Tom Becker and Lena Ortiz."
    assert read(text, title).relations == {
        (title, "belongs_to", "Danish film"),
        ("Ada Voss", "creates", title),
        (title, "contains", "Tom Becker"),
        (title, "contains", "Lena Ortiz"),
    }


def test_chinese_clauses_share_their_subject(read):
    found = read("星河科技有限公司（以下简称星河科技）成立于2015年，总部位于深圳。")
    assert found.relations == {("星河科技有限公司", "attribute", "2015年"), ("星河科技有限公司", "attribute", "深圳")}
    assert found.aliases["星河科技有限公司"] == {"星河科技"}


def test_a_table_alone_gives_each_row_its_owner_and_values(read):
    found = read("| Project | Owner | Budget | Remark |\n|--|--|--|--|\n| Beacon | Marco Ruiz | $12,500 | on hold |")
    assert found.relations == {("Marco Ruiz", "responsible_for", "Beacon"), ("Beacon", "attribute", "$12,500")}
