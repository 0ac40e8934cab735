import pytest
from playwright.sync_api import expect

from web.browsing import press, upload

pytestmark = pytest.mark.slow

MEETING = """# Pump review

We learned that the seals fail in the cold.

## Actions

- [ ] Ada Lind will order new seals by 3 May.

| Part | Price |
| --- | --- |
| Seal | 4 euros |
"""
_DROP = """([element, files]) => {
    const dataTransfer = new DataTransfer();
    for (const [name, words] of Object.entries(files)) dataTransfer.items.add(new File([words], name));
    const type = element.matches('.q-uploader') ? 'dragover' : 'drop';
    element.dispatchEvent(new DragEvent(type, {dataTransfer, bubbles: true}));
}"""


def test_a_first_visit_offers_the_examples(page):
    page.goto("/")
    press(page, "Load the examples")
    press(page, "In which city does the leader of Project Kestrel work?")
    expect(page.locator(".answer:not(.draft)")).to_contain_text("Rotterdam")


def test_dropped_files_are_followed_until_they_are_understood(page):
    page.goto("/library")
    expect(page.get_by_text("Your memory is empty")).to_be_visible()
    files = {"pumps.md": MEETING, "质检.txt": "质检合格的产品才能出厂。"}
    for target in (".q-uploader", ".q-uploader__dnd"):
        page.evaluate(_DROP, [page.wait_for_selector(target, state="attached"), files])
    expect(page.locator(".entry .badge")).to_have_text(["Understood"] * 2)
    page.get_by_label("Filter by title").fill("PUMP")
    expect(page.locator(".entry a")).to_have_text(["Pump review"])


def test_a_file_that_replaces_another_says_so(site, page):
    site.add(**{"jan.md": "Ada founded Orbix."})
    page.goto("/library")
    upload(page, "jan.md", b"Mira plays oboe.")
    expect(page.get_by_role("alert")).to_contain_text(["replaces the document of the same name"])


def test_a_failure_says_why_and_can_be_retried(site, page):
    page.goto("/library")
    upload(page, "broken.pdf", b"%PDF-1.7 and nothing more")
    expect(page.locator(".entry .badge")).to_have_text("Failed")
    expect(page.locator(".entry .reason")).to_have_text(site.api("documents")[0]["reason"])
    before = page.wait_for_selector(".entry")
    press(page, "Retry")
    before.wait_for_element_state("hidden")
    assert site.api("changes")[0]["operation"] == "retry"
    upload(page, "program.exe", b"MZ")
    expect(page.get_by_role("alert")).to_contain_text(["program.exe"])


def test_a_pasted_note_is_kept_and_an_empty_one_refused(page):
    page.goto("/library")
    press(page, "Write a note")
    press(page, "Save")
    expect(page.get_by_text("A note needs some text")).to_be_visible()
    page.get_by_label("Type or paste a note").fill("I think that small teams ship faster.")
    press(page, "Save")
    page.locator(".entry a").click()
    expect(page.locator(".statement")).to_contain_text("small teams ship faster")


def test_a_document_is_read_beside_its_digest_and_then_forgotten(site, page):
    site.add(pumps=MEETING)
    page.goto("/library")
    page.get_by_role("link", name="Pump review").click()
    expect(page.get_by_role("cell")).to_have_text(["Part", "Price", "Seal", "4 euros"])
    press(page, "We learned that the seals fail in the cold.")
    expect(page.locator(".paper mark")).to_contain_text("the seals fail in the cold")
    press(page, "Forget")
    press(page.get_by_role("dialog"), "Forget")
    expect(page.get_by_text("Your memory is empty")).to_be_visible()
    assert site.api("documents") == []
    page.go_back()
    expect(page.get_by_text("No document has the id 'pumps'")).to_be_visible()
    expect(page.get_by_role("button", name="Try again")).to_be_visible()
