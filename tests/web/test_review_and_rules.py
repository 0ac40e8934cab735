import pytest
from playwright.sync_api import expect

from web.browsing import press, upload

pytestmark = pytest.mark.slow

HANDBOOK = "# Handbook\n\nThe probation period must not exceed 3 months.\n\nVisitors must wear a badge."


def test_an_action_is_ticked_off_and_opened_again(site, page):
    site.add(meeting="# Meeting\n\n- [ ] Ada Lind will order seals by 3 May.\n\nDo we need a second supplier?")
    page.goto("/review")
    expect(page.get_by_text("Do we need a second supplier?")).to_be_visible()
    action = page.get_by_role("checkbox", name="order seals")
    for done in (True, False):
        action.click()
        expect(action).to_be_checked(checked=done)
        assert site.api("digest")["actions"][0]["done"] is done


def test_a_conflict_is_shown_side_by_side_and_its_dismissal_undone(site, page):
    site.add(a="Noor works at Orbix.", b="Noor no longer works at Orbix.")
    page.goto("/review/conflicts")
    left, right = (page.locator(".side", has_text=words).bounding_box() for words in ("Noor works", "no longer"))
    assert left["y"] == right["y"]
    press(page, "Not a conflict")
    expect(page.get_by_role("button", name="Undo")).to_be_focused()
    assert site.api("conflicts") == []
    page.keyboard.press("Enter")
    expect(page.get_by_text("Noor works at Orbix.").first).to_be_visible()
    assert len(site.api("conflicts")) == 1


def test_a_suggested_merge_is_made_and_undone(site, page):
    site.add(a="Katherine Moss founded Orbix.", b="Katharine Moss leads Orbix.")
    page.goto("/review/duplicates")
    press(page, "Merge")
    expect(page.get_by_text("Merged", exact=True)).to_be_visible()
    assert site.api("entity", name="Katherine Moss")["total_mentions"] == 2
    press(page, "Undo")
    expect(page.get_by_role("button", name="Merge", exact=True)).to_be_visible()
    assert site.api("entity", name="Katherine Moss")["total_mentions"] == 1


def test_a_changed_view_has_a_timeline_that_outlasts_the_decision(site, page):
    site.api("note", text="I think that annual billing is better than monthly billing.", date="2024-01-05")
    site.api("note", text="I changed my mind: monthly billing is better than annual billing.", date="2024-03-05")
    page.goto("/review/changes")
    press(page, "Keep the newer")
    expect(page.get_by_text("The newest stands")).to_be_visible()
    page.reload()
    expect(page.locator(".timeline .eyebrow")).to_have_text(["2024-01-05", "2024-03-05"])
    assert len(site.api("digest")["insights"]) == 1
    press(page, "Undo")
    expect(page.get_by_text("May have changed")).to_be_visible()


def judged(page, situation):
    page.goto("/rules")
    page.get_by_label("Describe a situation").fill(situation)
    press(page, "Check")
    return page.locator(".verdict h2")


def test_a_corrected_limit_changes_the_verdict_until_it_is_undone(site, page):
    site.add(handbook=HANDBOOK)
    expect(judged(page, "The probation period is 5 months.")).to_have_text("Not compliant")
    expect(page.locator(".finding").first).to_contain_text("≤ 3 months")
    page.get_by_role("link", name="Browse").click()
    page.get_by_label("Filter by words").fill("probation")
    expect(page.locator(".rule")).to_have_count(1)
    press(page, "Correct the rule")
    page.get_by_label("Limit").fill("6")
    press(page, "Save")
    expect(page.locator(".rule")).to_contain_text("≤ 6 months")
    expect(judged(page, "The probation period is 5 months.")).to_have_text("Compliant")
    page.goto("/rules/browse")
    press(page, "Undo the correction")
    expect(page.get_by_text("≤ 3 months")).to_be_visible()


def test_a_rule_of_ones_own_is_written_and_removed(page):
    page.goto("/rules/browse")
    press(page, "Write a rule")
    page.get_by_role("dialog").get_by_role("textbox").fill("Drivers must carry a licence.")
    press(page, "Save")
    press(page.locator(".rule", has_text="Drivers must carry a licence."), "Remove the rule")
    expect(page.get_by_text("No rules yet")).to_be_visible()


def test_a_contract_is_checked_by_clause_and_not_kept(site):
    site.add(handbook=HANDBOOK)
    page = site.visit("reader")
    page.goto("/rules")
    upload(page, "offer.md", b"1. The probation period is 6 months.\n\n2. Lunch is at noon.")
    expect(page.locator(".verdict h2")).to_have_text("Not compliant")
    expect(page.get_by_role("article").first).to_contain_text("The probation period is 6 months.")
    assert [document["id"] for document in site.api("documents")] == ["handbook"]
