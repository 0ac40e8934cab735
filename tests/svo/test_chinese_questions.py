import pytest

from hbrain.svo import canonical, read


@pytest.mark.parametrize(
    ("question", "pattern"),
    [
        ("谁发明了电话？", "? > 发明 > 电话"),
        ("是谁发明的电话？", "? > 发明 > 电话"),
        ("电话是谁发明的？", "电话 > 被:发明 > ?"),
        ("哪家银行批准了贷款？", "银行:? > 批准 > 贷款"),
        ("谁不喜欢咖啡", "? > 不:喜欢 > 咖啡"),
        ("哪些员工不用打卡？", "员工:? > 不必:打卡"),
        ("会议在哪里举行？", "会议 > 举行 [在 > 地点:?]"),
        ("鲁迅什么时候去世的？", "鲁迅 > 去世 [在 > 时间:?]"),
        ("什么是期权？", "期权 > 是 > ?"),
        ("股价为什么下跌？", "? > 导致 > (股价 > 下跌)"),
        ("股价下跌的原因是什么？", "? > 导致 > (股价 > 下跌)"),
        ("股价下跌带来了什么后果？", "(股价 > 下跌) > 导致 > ?"),
        ("如果合同到期了怎么办？", "(合同 > 到期) > 则 > ?"),
        ("什么情况下顾客可以退货？", "? > 则 > (顾客 > 可以:退货)"),
        ("谁说房价会下跌？", "? > 说 > (房价 > 下跌)"),
        ("专家对疫苗有什么看法？", "专家 > 认为 > ? [对 > 疫苗]"),
    ],
)
def test_a_question_word_becomes_a_slot_to_fill(parser, question, pattern):
    [found] = read(parser.parse([question], named=False))
    assert [canonical(proposition) for proposition in found] == [pattern]


@pytest.mark.parametrize(
    "question",
    [
        "员工可以携带宠物吗？",
        "员工是否必须携带宠物？",
        "员工能不能携带宠物",
        "员工有没有携带宠物？",
        "员工携带不携带宠物？",
    ],
)
def test_a_yes_no_question_has_no_polarity_and_no_modality(parser, question):
    [[action]] = read(parser.parse([question], named=False))
    assert (action.subject.core, action.verb, action.object.core) == ("员工", "携带", "宠物")
    assert (action.polarity, action.modality) == (None, None)


def test_a_question_word_in_a_statement_asks_nothing(parser):
    [[action]] = read(parser.parse(["谁都喜欢咖啡。"], named=False))
    assert "?" not in canonical(action)
