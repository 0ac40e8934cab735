import pytest

from hbrain import parse


@pytest.mark.parametrize(
    ("sentence", "rewrite"),
    [
        ("Members need not book seats.", "Members are not required to book seats."),
        ("Not all staff must attend the training.", "Some staff need not attend the training."),
        ("Not all visitors may enter the lab.", "Some visitors must not enter the lab."),
        ("并非所有员工都必须参加培训。", "有些员工不必参加培训。"),
        ("Why did the server crash?", "? > cause > (server > crash)"),
        ("The storm caused the server crash.", "storm > cause > (server > crash)"),
        ("有些商店不收现金。", "并非所有商店都收现金。"),
        ("有些员工不喜欢加班。", "不是所有员工都喜欢加班。"),
        ("鱼苗死亡导致养殖户亏损。", "因为鱼苗死亡，所以养殖户亏损了。"),
        ("园丁修剪了树篱。", "是园丁修剪了树篱。"),
        ("电车比公交快。", "公交比电车慢。"),
        ("令牌过期了会怎么样？", "如果令牌过期，会怎么样？"),
        ("哪个班的学生都交了作文？", "哪个班的学生全都交了作文？"),
        ("什么时候警报会响？", "警报什么时候会响？"),
        ("这款面霜不含酒精。", "面霜 > 不:含 > 酒精"),
        ("小王养了猫。", "小王 > 养 > 猫"),
    ],
)
def test_two_wordings_have_one_fingerprint(sentence, rewrite):
    first, second = parse(sentence), parse(rewrite)
    assert first.fingerprint
    assert first.fingerprint == second.fingerprint, (first.canonical, second.canonical)
