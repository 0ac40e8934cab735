import pytest
from playwright.sync_api import expect

from web.browsing import node_on_screen, painted, press, wait_for_paint

pytestmark = pytest.mark.slow


@pytest.fixture
def page(site, page):
    site.add(
        review="# Harbour review\n\nWe learned that salt ruins the gauges.\n\n- [ ] Ilse Brandt will seal the gauges.",
        ilse="# Ilse Brandt\n\nIlse Brandt is an engineer. Ilse Brandt founded Tidewerk. Tidewerk is based in Bremen.",
    )
    page.goto("/map")
    wait_for_paint(page, "Harbour review")
    return page


def test_it_opens_on_the_digest_and_filters_by_type(page):
    assert "We learned" in painted(page)
    expect(page.get_by_role("button", name="Proposition")).to_have_count(0)
    press(page, "Insight 1")
    expect(page.locator(".node", has_text="We learned")).to_have_count(0)
    page.mouse.click(*node_on_screen(page, "harbour review"))
    expect(page.locator(".panel > h2")).to_have_text("Harbour review")
    assert "We learned" not in painted(page)


def test_a_node_shows_its_summary_and_sources_and_expands(site, page):
    press(page.locator(".panel"), "Ilse Brandt")
    expect(page.locator(".feynman")).to_have_text(site.api("entity", name="Ilse Brandt")["summary"])
    press(page, "Expand")
    page.locator(".node", has_text="Ilse Brandt founded Tidewerk.").click()
    expect(page.locator(".notation")).to_contain_text("Ilse Brandt > found > Tidewerk")
    page.locator(".panel .reference").click()
    expect(page.locator("mark")).to_have_text("Ilse Brandt founded Tidewerk.")


def test_a_search_centres_the_map_on_a_name(page):
    search = page.get_by_label("Find a name or a topic")
    search.fill("tidewerk")
    search.press("Enter")
    expect(page.locator(".panel > h2")).to_have_text("Tidewerk")
    wait_for_paint(page, "Bremen")
    search.fill("zzqx")
    search.press("Enter")
    expect(page.get_by_text("Nothing matches")).to_be_visible()
