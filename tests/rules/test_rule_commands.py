import csv

import pytest


@pytest.fixture
def on_rules(hbrain, ruled):
    return lambda *arguments: hbrain(*arguments, "--store", ruled.settings.store)


def test_the_exit_code_tells_the_verdict(on_rules):
    assert [on_rules("check", "--fact", f"检验结果={value}").code for value in ("通过", "不通过", "未知")] == [0, 3, 4]
    assert on_rules("check", "The choir rehearses on Thursdays.").code == 5
    assert [on_rules("check", *arguments).code for arguments in ((), ("{oops",), ("--fact", "x"))] == [1, 1, 1]


def test_a_finding_is_printed_with_its_quote_source_and_comparison(on_rules):
    out = on_rules("check", '{"password": "8 characters"}').out
    assert all(words in out for words in ("Not compliant", "at least 12", "Security Policy", "≥ 12 characters"))


def test_a_file_is_reviewed(on_rules, tmp_path):
    (path := tmp_path / "setup.txt").write_text("Our passwords are 8 characters long.")
    outcome = on_rules("check", "--file", path)
    assert (outcome.code, "Our passwords" in outcome.out) == (3, True)


def test_rules_are_listed_as_text_and_as_json(on_rules):
    assert "免租期 ≤ 7天" in on_rules("rules", "leasing").out
    assert [rule["modality"] for rule in on_rules("rules", "--party", "contractors", "--json").json] == ["may"]


def test_an_own_rule_is_added_listed_as_inert_csv_and_withdrawn(hbrain):
    key = hbrain("rules", "--add", "=cmd() must be signed.", "--json").json[0]["key"]
    (row,) = csv.DictReader(hbrain("rules", "--csv").out.removeprefix("\ufeff").splitlines())
    assert (row["key"], row["quote"]) == (key, "'=cmd() must be signed.")
    assert [hbrain("rules", "--withdraw", key).code for _ in range(2)] == [0, 1]
