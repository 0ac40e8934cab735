import pytest

from hbrain.svo import fingerprint, from_notation, word_key


def of(text):
    return fingerprint(map(from_notation, text.split(";")))


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("Ada > sign > leases", "lease > passive:sign > ada"),
        ("a > run; b > walk", "b > walk; a > run"),
        ("a > go [to > b] [on > c]", "a > go [on > c] [to > b]"),
        ("a > think > (b > win)", "a > believe > (b > win)"),
        ("甲 > 说 > (乙 > 赢)", "甲 > 表示 > (乙 > 赢)"),
        ("(a > melt) > so > (b > sink)", "(a > melt) > therefore > (b > sink)"),
        ("暴雨 > 导致 > 停电", "暴雨 > 是 > 停电:原因"),
        ("(b > sink) > unless > (a > melt)", "(a > not:melt) > then > (b > sink)"),
        ("Oslo > be > capital", "capital > be > Oslo"),
        ("no:clerk > not:sign", "no:clerk > sign"),
        ("clerk > get > no:bonus", "clerk > not:get > bonus"),
        ("a > may:not:enter", "a > must not:enter"),
        ("(heavy) : (a > more than > b)", "(light) : (b > more than > a)"),
        ("甲 > 胜过 > 乙", "乙 > 不如 > 甲"),
        ("(价格:方面) : (甲 > 领先)", "(价格) : (甲 > 领先)"),
    ],
)
def test_equal_meanings_agree(one, other):
    assert of(one) == of(other)


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("a > sue > b", "b > sue > a"),
        ("a > sue > b", "a > not:sue > b"),
        ("a > must:pay", "a > may:pay"),
        ("a > must not:pay", "a > need not:pay"),
        ("all:a > see > b", "a > see > all:b"),
        ("a > go [to > b]", "a > go [from > b]"),
        ("horse:race > end", "race:horse > end"),
        ("a > know > (b > win)", "a > believe > (b > win)"),
        ("(b > sink) > if > (a > melt)", "(b > sink) > only if > (a > melt)"),
        ("(a > melt) > so > (b > sink)", "(a > melt) > yet > (b > sink)"),
        ("甲 > 胜过 > 乙", "甲 > 不如 > 乙"),
        ("(cost) : (a > win)", "(speed) : (a > win)"),
    ],
)
def test_different_meanings_differ(one, other):
    assert of(one) != of(other)


def test_nothing_has_no_fingerprint():
    assert fingerprint([]) == ""


@pytest.mark.parametrize(
    ("one", "other"),
    [("cashiers", "Cashier"), ("children", "child"), ("ＧＰＵｓ", "gpu"), ("學生", "学生"), ("Café", "cafes")],
)
def test_the_forms_of_a_word_share_a_key(one, other):
    assert word_key(one) == word_key(other)
