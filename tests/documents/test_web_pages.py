import pytest
from documents.views import passage_with, quotes

from hbrain.documents import convert
from hbrain.errors import DocumentError


def page(body, head=""):
    return convert(f"<html><head>{head}</head><body>{body}</body></html>".encode(), "a.html")


@pytest.mark.parametrize("wrapper", ["main", "article", "div", "form"])
def test_only_the_content_is_kept(wrapper):
    document = page(
        f"<header>The Clay Site</header><nav>Home</nav><{wrapper}><h1>Kilns</h1><script>track()</script>"
        '<p>A <a href="/k">kiln</a> reaches <b>10<sup>3</sup></b> degrees within a day.</p>'
        f"</{wrapper}><footer>Legal</footer>",
        '<title>Kilns | The Clay Site</title><meta property="article:published_time" content="2024-03-05T08:00">',
    )
    assert (document.title, document.date) == ("Kilns", "2024-03-05")
    assert quotes(document) == ["A kiln reaches 10^3 degrees within a day."]


def test_a_figure_is_its_caption_without_its_bytes():
    document = page('<figure><img src="data:image/png;base64,AAAA"><figcaption>A kiln. Hot.</figcaption></figure>')
    assert quotes(document) == ["![A kiln. Hot.]()"]


def test_a_merged_cell_reaches_each_row():
    table = "<table><tr><th>Team<th>Kg<tr><td rowspan=2>North<td>1<tr><td>2<br>wet</table>"
    assert quotes(page(table)) == ["| Team | Kg |", "| North | 1 |", "| North | 2 wet |"]


def test_a_table_for_layout_is_not_a_table():
    passage = passage_with(page("<table><tr><td><h2>News</h2><p>It rained.</p></table>"), "It rained.")
    assert (passage.kind, passage.section) == ("prose", ("News",))


@pytest.mark.parametrize(
    ("body", "reason"), [("<script>draw()</script>", "no text"), ("<ul><li>x" * 600, "nested")], ids=["scripts", "deep"]
)
def test_refusals_give_the_reason(body, reason):
    with pytest.raises(DocumentError, match=reason):
        page(body)
