import re

import pytest
from playwright.sync_api import expect

from hbrain.store import tokens
from web.browsing import ask, node_on_screen, press, upload, wait_for_paint

pytestmark = pytest.mark.slow

PAGES = ("/", "/library", "/map", "/review", "/review/conflicts", "/review/duplicates", "/review/changes", "/rules")


def settled(page, path):
    page.goto(path)
    page.locator("h1").wait_for(state="attached")
    expect(page.locator("[aria-busy]")).to_have_count(0)


def test_a_token_signs_in_and_stops_working_once_revoked(site):
    site.add(secret="The vault code is 4711.")
    token, page = site.token("reader", "ann"), site.visit(None)
    page.goto("/library")
    for typed in ("wrong", token):
        page.get_by_label("Access token").fill(typed)
        page.keyboard.press("Enter")
        page.get_by_text("unknown, or has been revoked" if typed == "wrong" else "What would you like").wait_for()
    assert token not in page.evaluate("document.cookie") + page.content()
    page.get_by_role("textbox").fill("What is the vault code?")
    with site.sql() as sql:
        tokens.revoke(sql, "ann")
    page.keyboard.press("Enter")
    expect(page.get_by_label("Access token")).to_be_visible()
    assert page.request.get(f"/original?space={site.space}&id=secret").status == 401


def test_signing_out_asks_for_the_token_again(page):
    page.goto("/")
    press(page, "Sign out")
    expect(page.get_by_label("Access token")).to_be_visible()


def test_a_reader_is_offered_no_change_and_sees_no_other_space(site):
    site.add(memo="# Memo\n\n- [ ] Ada Lind will order seals by 3 May.")
    page = site.visit("reader")
    page.context.add_cookies([{"name": "hbrain_space", "value": "other", "url": site.url}])
    page.goto("/library")
    expect(page.get_by_role("link", name="Memo")).to_be_visible()
    expect(page.get_by_role("button", name=re.compile("Forget|Write|Choose"))).to_have_count(0)
    page.goto("/review")
    expect(page.get_by_role("checkbox")).to_be_disabled()
    assert page.request.get("/original?space=other&id=memo").status == 403


def test_an_open_page_cannot_change_anything_once_its_token_is_gone(site):
    site.add(memo="Lunch is at noon.")
    page = site.visit(token=site.token("editor", "bob"))
    page.goto("/library")
    page.locator(".entry a").click()
    expect(page.locator(".summary")).to_be_visible()
    press(page, "Forget")
    expect(page.get_by_role("dialog")).to_be_visible()
    with site.sql() as sql:
        tokens.revoke(sql, "bob")
    press(page.get_by_role("dialog"), "Forget")
    expect(page.get_by_label("Access token")).to_be_visible()
    assert len(site.api("documents")) == 1


def test_a_token_for_two_spaces_switches_between_them(site):
    site.add(memo="# Memo\n\nLunch is at noon.")
    page = site.visit(token=site.token("editor", also=["人事"]))
    page.goto("/library")
    expect(page.get_by_role("link", name="Memo")).to_be_visible()
    page.locator(".q-select").click()
    page.get_by_role("option", name="人事").click()
    expect(page.get_by_text("Your memory is empty")).to_be_visible()


def test_markup_in_a_document_stays_text_everywhere(site, page):
    title = "<img src=/trap onerror=trap()><script>trap()</script>"
    bait = r"\<img src=/trap onerror=trap()\> &lt;script&gt;trap()&lt;/script&gt; ![logo](/trap.png) ${trap()} {a|b}"
    said = f"We learned that Orbix needs {bait} badly.\n\n- [ ] Ada will fix {bait} today.\n\nStaff must read {bait}."
    site.add(**{f"{title}.md": {"title": title, "text": f"{said}\n\n<iframe src=/trap></iframe>"}})
    page.expose_function("trap", lambda: site.faults.append("a document's script ran"))
    page.on("request", lambda request: request.url.startswith(f"{site.url}/trap") and site.faults.append(request.url))

    def shows_as_text(scope, words="<img src=/trap onerror=trap()>"):
        expect(page.locator(scope).first).to_contain_text(words)
        expect(page.locator("#app, [role=dialog]").locator("img, script, iframe")).to_have_count(0)

    ask(page, f"What did we learn that Orbix needs? {title}")
    shows_as_text(".evidence")
    page.locator(".evidence .reference").first.click()
    shows_as_text(".reader")
    page.get_by_role("link", name="Open the document").click()
    shows_as_text(".heading h1", title)
    shows_as_text(".digest")
    for path, scope in (("/library", ".entry"), ("/review", ".task"), ("/rules/browse", ".rule"), ("/map", ".nodes")):
        page.goto(path)
        shows_as_text(scope)
    wait_for_paint(page, "We learned")
    page.mouse.move(*node_on_screen(page, "we learned"))
    wait_for_paint(page, "badly")  # which only the tooltip has
    shows_as_text(".nodes")


def test_an_html_original_is_a_download(site, page):
    page.goto("/library")
    upload(page, "page.html", b"<h1>Notice</h1><p>Lunch is at noon.</p><script>alert(1)</script>")
    page.get_by_role("link", name="Notice").click()
    headers = page.request.get(page.get_by_role("link", name="Original file").get_attribute("href")).headers
    assert headers["content-type"] == "application/octet-stream"
    assert headers["content-disposition"].startswith("attachment")


def test_language_and_theme_follow_the_browser_until_they_are_chosen(site):
    page = site.visit(locale="zh-CN", color_scheme="dark")
    page.goto("/rules")
    expect(page.locator("html[lang=zh-CN] body.body--dark h1")).to_have_text("规则")
    press(page, "English")
    press(page, "Switch between light and dark")
    expect(page.locator("html[lang=en] body.body--light h1")).to_have_text("Rules")


def test_every_page_fits_a_phone(site):
    site.add(a={"title": "Unbroken" * 30, "text": "Noor works at Orbix."}, b="Noor no longer works at Orbix.")
    page = site.visit(viewport={"width": 360, "height": 720})
    for path in (*PAGES, "/document?id=a"):
        settled(page, path)
        assert page.evaluate("document.documentElement.scrollWidth") <= 360, path


def test_a_question_and_its_source_need_only_the_keyboard(site, page):
    site.add(valve="Valve V9 is rated 40 bar.")
    page.goto("/")
    expect(page.get_by_role("textbox")).to_be_focused()
    page.keyboard.type("What is valve V9 rated?\n")
    expect(citation := page.get_by_role("button", name="Source 1")).to_be_visible()
    for key in ("Tab", "Tab", "Enter"):
        page.keyboard.press(key)
    expect(page.locator("mark")).to_be_visible()
    page.wait_for_function("document.activeElement.closest('[role=dialog]')")
    page.keyboard.press("Escape")
    expect(citation).to_be_focused()
