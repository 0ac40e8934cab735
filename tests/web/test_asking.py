import json
import re
import threading

import pytest
from documents.builders import pdf_with
from llm import scripted
from playwright.sync_api import expect

from web.browsing import PATIENCE, Site, ask, press, serving, upload

pytestmark = pytest.mark.slow

CHAIN = {
    "heron": "# Project Heron\n\nProject Heron builds a tide gauge. Ilse Brandt leads Project Heron.",
    "ilse": "# Ilse Brandt\n\nIlse Brandt is an engineer. Ilse Brandt works in **Bremen**.",
}
QUESTION = "In which city does the leader of Project Heron work?"


def test_a_citation_opens_its_source_with_the_words_highlighted(site, page):
    filler = [f"Entry {number} records a routine inspection." for number in range(300)]
    site.add(log="\n\n".join(["# Log", *filler, "Valve V9 is rated **40 bar**.", *filler]))
    ask(page, "What is valve V9 rated?")
    press(page, "Source 1")
    mark = page.get_by_role("dialog").locator("mark", has_text="Valve V9 is rated 40 bar.")
    expect(mark).to_be_in_viewport()
    expect(page.get_by_text("Entry 200 records")).to_have_count(0)
    press(page, "Show earlier text")
    expect(page.get_by_role("dialog").get_by_text("Entry 200 records")).to_have_count(1)


def test_why_this_result_draws_the_path_with_its_energies(site, page):
    site.add(**CHAIN)
    ask(page, QUESTION)
    card = page.locator(".evidence", has_text="Bremen")
    card.get_by_text("Why this result").click()
    evidence = next(one for one in site.api("search", question=QUESTION)["evidence"] if one["document"] == "ilse")
    expect(card.locator(".path .strong")).to_have_text([QUESTION, "Project Heron", "Ilse Brandt"])
    expect(card.get_by_text("Reached through “Ilse Brandt”")).to_be_visible()
    expect(card.locator(".figure")).to_have_text(["1.00", *(f"{step['energy']:.2f}" for step in evidence["steps"])])


def test_useful_and_not_useful_feed_learning(site, page):
    site.add(**CHAIN)
    ask(page, QUESTION)
    for words, name in (("Bremen", "Useful"), ("tide gauge", "Not useful")):
        thumb = page.locator(".evidence", has_text=words).get_by_role("button", name=name, exact=True)
        thumb.click()
        expect(thumb).to_have_attribute("aria-pressed", "true")
    assert [change["operation"] for change in site.api("changes")][:2] == ["feedback", "feedback"]


def test_a_disagreement_is_flagged_and_the_unknown_is_not_found(site):
    site.add(
        jan={"text": "报销上限为500元。", "date": "2025-01-10"},
        june={"text": "报销上限为800元。", "date": "2025-06-10"},
    )
    page = site.visit(locale="zh-CN")
    ask(page, "报销上限是多少？")
    expect(page.locator(".disputed")).to_contain_text("数值不同：500元 与 800元")
    expect(page.locator(".disputed .side")).to_contain_text(["2025-01-10", "2025-06-10"])
    ask(page, "葡萄牙的增值税税率是多少？")
    expect(page.locator(".answer .eyebrow")).to_have_text("未找到")
    expect(page.locator(".cite")).to_have_count(0)


def test_a_pdf_opens_at_its_page(page):
    pdf = pdf_with(["The plant opened in May.", "Valve V9 is rated 40 bar.", "Lunch is at noon."])
    page.goto("/library")
    upload(page, "plant manual.pdf", pdf)
    expect(page.locator(".entry")).to_contain_text("Understood")
    ask(page, "What is valve V9 rated?")
    press(page, "Source 1")
    press(page, "PDF, page 2")
    expect(frame := page.locator("iframe")).to_have_attribute("src", re.compile("#page=2$"))
    reply = page.request.get(frame.get_attribute("src"))
    assert (reply.headers["content-type"], reply.body()) == ("application/pdf", pdf)


def test_a_written_answer_is_shown_as_it_comes(browser, llm, tmp_path, monkeypatch):
    seen, send = threading.Event(), scripted._Handler._send

    def in_two_parts(handler, call, reply):
        if call.step != "answer":
            return send(handler, call, reply)
        handler._begin(200, "text/event-stream", {})
        for words, finish in ((f"FOUND\nIt takes forty bar {call.label('V9')}. ", None), ("That is all.", "stop")):
            chunk = {"choices": [{"delta": {"content": words}, "finish_reason": finish}]}
            handler.wfile.write(f"data: {json.dumps(chunk)}\n\n".encode())
            seen.wait(PATIENCE / 1000)
        return None

    monkeypatch.setattr(scripted._Handler, "_send", in_two_parts)
    settings = {"HBRAIN_LLM__BASE_URL": llm.url, "HBRAIN_LLM__MODEL": "scripted", "HBRAIN_LLM__READ": "false"}
    with serving(tmp_path / "store", **settings) as url, Site(browser, url, tmp_path / "store") as site:
        site.add(valve="Valve V9 is rated 40 bar.")
        ask(page := site.visit(), "What is valve V9 rated?")
        expect(page.locator(".draft")).to_have_text("It takes forty bar [1].")
        seen.set()
        expect(page.get_by_text("Written by scripted")).to_be_visible()
        expect(page.locator(".answer")).to_contain_text("That is all.")
