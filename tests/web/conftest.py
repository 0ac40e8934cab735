"""One real `hbrain serve` and one Chromium for all the tests. Each test has a space and a token of its own."""

import itertools

import pytest
from llm.scripted import Server

from web.browsing import Site, chromium, serving

_numbers = itertools.count()


@pytest.fixture(scope="package")
def browser():
    with chromium() as browser:
        yield browser


@pytest.fixture(scope="package")
def served(tmp_path_factory):
    store = tmp_path_factory.mktemp("web") / "store"
    with serving(store) as url:
        yield url, store


@pytest.fixture
def site(browser, served):
    with Site(browser, *served, space=f"space{next(_numbers)}") as site:
        yield site


@pytest.fixture
def page(site):
    """An editor's, in English."""
    return site.visit()


@pytest.fixture
def llm():
    server = Server()
    yield server
    server.stop()
