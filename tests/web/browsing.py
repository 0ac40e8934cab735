"""The server as a user starts it, and a browser that notes every error and every request to another host."""

import json
import os
import shutil
import subprocess
import sys
from contextlib import closing, contextmanager

import httpx2
import pytest
from playwright.sync_api import expect, sync_playwright

from hbrain.store import tokens
from hbrain.store.database import Database

PATIENCE = 120_000
_FLAGS = "--disable-gpu --disable-quic --disable-background-networking --disable-component-update --disable-sync"
_KEPT = ("HBRAIN_MODELS", "HBRAIN_CONDA_CHANNEL")
_NODE_ON_SCREEN = """id => {
    const element = document.querySelector('.nicegui-echart'), box = element.getBoundingClientRect();
    const {chart} = getElement(element), node = chart.getOption().series[0].data.find(node => node.id.includes(id));
    const [x, y] = chart.convertToPixel({seriesIndex: 0}, [node.x, node.y]);
    return [box.x + x, box.y + y];
}"""
_PAINTED = """() => (getElement(document.querySelector('.nicegui-echart')).chart
    ?.getZr().storage.getDisplayList() ?? []).map(shape => shape.style.text ?? '').join('')"""


@contextmanager
def chromium():
    if not (path := shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")):
        pytest.skip("Chromium is not on PATH")
    expect.set_options(timeout=PATIENCE)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=_FLAGS.split())


@contextmanager
def serving(store, **variables):
    """In a process of its own, since NiceGUI allows one page to a process."""
    own = {
        name: value for name, value in os.environ.items() if name in _KEPT or not name.startswith(("HBRAIN_", "PYTEST"))
    }
    command = [sys.executable, "-m", "hbrain", "serve", "--store", store, "--port", "0", "--workers", "1", "--json"]
    environment = own | {"XDG_CONFIG_HOME": str(store.parent)} | variables
    with (store.parent / "server.log").open("w+") as log:
        with subprocess.Popen(command, env=environment, cwd=store.parent, stdout=subprocess.PIPE, stderr=log) as server:
            try:
                yield json.loads(server.stdout.readline())["page"]
            finally:
                server.terminate()
        log.seek(0)
        assert "Traceback" not in (said := log.read()), said


class Site:
    """One space of the server. On leaving, no page may have logged an error or called another host."""

    def __init__(self, browser, url, store, space="default"):
        self.browser, self.url, self.store, self.space = browser, url, store, space
        self.faults, self._contexts = [], []

    def __enter__(self):
        return self

    def __exit__(self, *_):
        faults = list(self.faults)
        for context in self._contexts:
            context.close()
        assert not faults

    @contextmanager
    def sql(self):
        with closing(Database(self.store)) as database, database.writing() as sql:
            yield sql

    def token(self, role, name=None, also=()):
        with self.sql() as sql:
            name = name or f"token{len(tokens.listed(sql))}-{self.space}"
            return tokens.make(sql, name, dict.fromkeys([self.space, *also], role))

    def api(self, operation, **arguments):
        url, bearer = f"{self.url}/api/v1/spaces/{self.space}/{operation}", f"Bearer {self.token('owner')}"
        reply = httpx2.post(url, json=arguments, headers={"authorization": bearer}, timeout=300, trust_env=False)
        return reply.raise_for_status().json()

    def add(self, **texts):
        """Each is a text, or a record without its id."""
        records = [{"id": id} | ({"text": one} if isinstance(one, str) else one) for id, one in texts.items()]
        assert not self.api("add_texts", texts=records)["failed"]

    def visit(self, role="editor", token=None, **options):
        context = self.browser.new_context(**{"base_url": self.url, "locale": "en-US"} | options)
        self._contexts.append(context)
        context.set_default_timeout(PATIENCE)
        if role:
            context.add_cookies([{"name": "hbrain_token", "value": token or self.token(role), "url": self.url}])
        context.on("console", lambda message: message.type == "error" and self.faults.append(message.text))
        context.on("weberror", lambda error: self.faults.append(str(error.error)))
        context.on("request", self._note)
        return context.new_page()

    def _note(self, request):
        if request.url.startswith("http") and not request.url.startswith(f"{self.url}/"):
            self.faults.append(request.url)


def press(scope, name):
    scope.get_by_role("button", name=name, exact=True).first.click()


def ask(page, question):
    page.goto("/")
    page.get_by_role("search").get_by_role("textbox").fill(question)
    page.keyboard.press("Enter")


def upload(page, name, data):
    with page.expect_file_chooser() as chooser:
        page.locator(".drop > .button").click()
    chooser.value.set_files({"name": name, "mimeType": "application/octet-stream", "buffer": data})


def wait_for_paint(page, words):
    """Until the map's canvas shows these words."""
    page.locator(".nicegui-echart canvas").first.wait_for()
    page.wait_for_function(f"words => ({_PAINTED})().includes(words)", arg=words)


def painted(page):
    return page.evaluate(_PAINTED)


def node_on_screen(page, id):
    return page.evaluate(_NODE_ON_SCREEN, id)
