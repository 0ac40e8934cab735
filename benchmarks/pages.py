"""Time the web page on a store: `python benchmarks/pages.py STORE`. It needs Playwright, and Chromium on PATH.

A page is usable when nothing on it is still loading. Its first visit also warms the server, and is given apart.
The map is then expanded, node by node, until it is full, and is dragged and zoomed for 120 frames each.
"""

import argparse
import json
import shutil
import subprocess
import sys
from collections.abc import Callable
from functools import partial
from statistics import median
from time import perf_counter

from playwright.sync_api import Page, sync_playwright

from hbrain.server.web.atlas import MOST_NODES

PATHS = (
    *("/", "/library", "/map", "/review", "/review/conflicts", "/review/duplicates", "/review/changes"),
    *("/rules", "/rules/browse"),
)
_FLAGS = "--disable-quic --disable-background-networking --disable-component-update --disable-sync"
_MAP = "getElement(document.querySelector('.nicegui-echart'))"
_USABLE = f"""window.did_handshake && document.querySelector('h1') && !document.querySelector('[aria-busy]')
    && (!document.querySelector('.canvas') || {_MAP}?.chart?.getOption()?.series?.length)"""
_FRAMES = """async type => {
    const canvas = document.querySelector('canvas'), {x, y} = canvas.getBoundingClientRect(), times = [];
    const fire = (type, step) => canvas.dispatchEvent(new (type == 'mousewheel' ? WheelEvent : MouseEvent)(type, {
        bubbles: true, clientX: x + 20 + step % 60, clientY: y + 20, deltaY: step % 20 < 10 ? -40 : 40, which: 1}));
    fire('mousedown', 0);
    for (let step = 0; step < 120; step++) {
        fire(type, step);
        times.push(await new Promise(requestAnimationFrame));
    }
    fire('mouseup', 0);
    return times.slice(1).map((time, at) => time - times[at]).sort((a, b) => a - b);
}"""


def timed(page: Page, action: Callable[[], object], until: str = _USABLE) -> float:
    start = perf_counter()
    action()
    page.wait_for_function(until)
    return perf_counter() - start


def time_pages(page: Page, question: str, visits: int) -> None:
    timed(page, partial(page.goto, "/library"))
    document = page.locator(".entry a").first.get_attribute("href")
    print(f"{'Page':20} {'First':>7} {'Median':>7}")
    for path in (*PATHS, document):
        first, *later = (timed(page, partial(page.goto, path, wait_until="commit")) for _ in range(visits + 1))
        print(f"{path.partition('?')[0]:20} {first:6.2f}s {median(later):6.2f}s", flush=True)
    answers = []
    for _ in range(visits + 1):
        timed(page, partial(page.goto, "/"))
        page.get_by_role("textbox").fill(question)
        answers.append(timed(page, partial(page.keyboard.press, "Enter"), "document.querySelector('section.answer')"))
    print(f"{'an answer':20} {answers[0]:6.2f}s {median(answers[1:]):6.2f}s", flush=True)


def time_map(page: Page) -> None:
    timed(page, partial(page.goto, "/map"))
    nodes, tried, times = f"{_MAP}.options.series[0].data", set(), []
    while len(shown := page.evaluate(nodes)) < MOST_NODES:
        if not (names := [one["id"] for one in shown if one["symbol"] == "circle" and one["id"] not in tried]):
            break
        tried.add(names[0])
        before = page.wait_for_selector(".panel > h2")
        page.evaluate(f"id => {_MAP}.$emit('chart:click', {{data: {{id}}}})", names[0])
        before.wait_for_element_state("hidden")
        page.evaluate("document.querySelectorAll('.panel > h2, .toast').forEach(one => one.dataset.old = 1)")
        changed = "document.querySelector(':is(.panel > h2, .toast):not([data-old]), .q-notification__badge')"
        times.append(timed(page, page.get_by_role("button", name="Expand").click, changed))
    print(f"The map has {len(shown)} nodes after {len(times)} expansions, of {median(times):.2f}s each (median)")
    for name, event in (("Dragging", "mousemove"), ("Zooming", "mousewheel")):
        frames = page.evaluate(_FRAMES, event)
        print(f"{name}: {median(frames):.0f} ms a frame, {frames[len(frames) * 95 // 100]:.0f} ms at the 95th centile")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("store", help="A store without tokens")
    parser.add_argument("--question", default="Where was the director of the film El Tonto born?")
    parser.add_argument("--visits", type=int, default=3)
    given = parser.parse_args()
    command = [sys.executable, "-m", "hbrain", "serve", "--store", given.store, "--port", "0", "--json"]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as server, sync_playwright() as playwright:
        try:
            url = json.loads(server.stdout.readline())["page"]
            browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=_FLAGS.split())
            page = browser.new_page(base_url=url, locale="en-US")
            page.set_default_timeout(300_000)
            time_pages(page, given.question, given.visits)
            time_map(page)
        finally:
            server.terminate()


if __name__ == "__main__":
    main()
