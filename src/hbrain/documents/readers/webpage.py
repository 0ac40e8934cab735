"""HTML: a page's own content, without the site around it."""

import re

import html_to_markdown
from selectolax.lexbor import LexborHTMLParser, LexborNode

from hbrain.documents import markup
from hbrain.documents.dates import iso_date
from hbrain.documents.options import Options
from hbrain.documents.text import assemble, clean, decode
from hbrain.domain.source import Converted
from hbrain.errors import DocumentError
from hbrain.language.lexicon import lexicon

DEEPEST = 500
"""The deepest nesting of elements that is read."""

_SELECTORS = lexicon(__file__, "webpage")
_WIDEST_SPAN = 100
# Link targets and bold type would only clutter a quote.
_CONVERSION = html_to_markdown.ConversionOptions(
    strip_tags=["a", "b", "strong", "i", "em", "cite", "mark", "ins"],
    extract_metadata=False,
    bullets="-",
    preprocessing=html_to_markdown.PreprocessingOptions(enabled=False),
    max_depth=DEEPEST,
)
_PLACEHOLDER = re.compile("\ue000(\\d+)\ue001")


def read(data: bytes, options: Options) -> Converted:
    page = LexborHTMLParser(clean(decode(data, options.encoding)))
    title, dated = _words(page.css_first("head > title")), page.css_first(_SELECTORS["date"])
    date = iso_date(dated.attributes.get("content") or "") if dated else ""
    content = _content(page)
    heading = _words(content.css_first("h1"))
    if heading and re.match(rf"{re.escape(heading)}\s*[-–—|_·:]", title):  # "Ducks - The Bird Site"
        title = heading
    if not (markdown := _markdown(content)).strip():
        raise DocumentError("the page has no text of its own; if scripts draw it, save it from a browser")
    return assemble(markdown, title, date)


def fragment_markdown(html: str) -> str:
    body = LexborHTMLParser(html).body
    return _markdown(body) if body else ""


def _content(page: LexborHTMLParser) -> LexborNode:
    if page.body is None:
        raise DocumentError("the page is a set of frames, with no text of its own")
    for node in reversed(page.body.css(", ".join(_SELECTORS["never"]))):
        if node.tag != "body":
            node.remove()
    half = len(_words(page.body)) / 2
    articles = page.body.css("article")
    candidates = [*page.body.css(_SELECTORS["main"]), *(articles if len(articles) == 1 else [])]
    content = next((node for node in candidates if len(_words(node)) > half / 2), page.body)
    half = len(_words(content)) / 2
    for node in reversed(content.css(", ".join(_SELECTORS["usually"]))):
        if len(_words(node)) < half and not node.css_first("h1"):
            node.remove()
    return content


def _markdown(content: LexborNode) -> str:
    """Tables and figures are written here and the rest by the library, which would leave merged cells empty."""
    written: list[str] = []

    def set_aside(node: LexborNode, markdown: str) -> None:
        node.insert_before(f"\ue000{len(written)}\ue001")
        node.remove()
        written.append(markdown)

    for node in content.css("sup"):
        node.insert_before("^" if re.fullmatch(r"[-−+]?\d+", _words(node)) else "")
    for node in content.css("table"):
        if not _is_layout(node):
            set_aside(node, _table(node))
    for node in content.css("figure"):
        picture, caption = node.css_first("img"), node.css_first("figcaption")
        if picture and caption:
            picture.attrs["alt"] = _words(caption)
            caption.remove()
    for node in content.css("img"):
        alt, source = (node.attributes.get(name) or "" for name in ("alt", "src"))
        is_icon = re.fullmatch(r"[1-3]?\d", node.attributes.get("width") or "")
        set_aside(node, markup.image(markup.inline(alt), source) if alt and not is_icon else "")
    html = re.sub(r"<(/?)(?:table|tbody|thead|tfoot|tr|td|th|caption)\b", r"<\1div", content.html or "")
    result = html_to_markdown.convert(html, _CONVERSION)
    if any("depth" in warning.message.lower() for warning in result.warnings):
        raise DocumentError(f"its elements are nested more deeply than the limit of {DEEPEST}")
    markdown = (result.content or "").replace("<!--", "\\<!--")
    markdown = _PLACEHOLDER.sub(lambda found: _as_block(written[int(found[1])]), markdown)
    return re.sub(r"\n(?:[ \t]*-?[ \t]*\n){2,}", "\n\n", markdown)


def _as_block(markdown: str) -> str:
    return markdown and f"\n\n{markdown}\n\n"


def _is_layout(table: LexborNode) -> bool:
    """Older pages and e-mails arrange their columns with tables."""
    rows = table.css("tr")
    if len(rows) < 2 or len(table.css("td, th")) <= len(rows) or table.attributes.get("role") == "presentation":
        return True
    return len(table.css("table, h1, h2, h3, pre")) > 1  # The table matches itself.


def _table(table: LexborNode) -> str:
    for node in table.css("br, p, li, div"):
        node.insert_before(" ")
    rows: list[list[str | None]] = []
    spanning: dict[tuple[int, int], str | None] = {}
    for number, line in enumerate(table.css("tr")):
        column = 0
        for cell in line.css("td, th"):
            while (number, column) in spanning:
                column += 1
            words = markup.inline(_words(cell))
            for down in range(_span(cell, "rowspan")):
                for across in range(_span(cell, "colspan")):
                    spanning[number + down, column + across] = None if across else words
        rows.append([])
        while (number, len(rows[-1])) in spanning:
            rows[-1].append(spanning.pop((number, len(rows[-1]))))
    return markup.joined([markup.paragraph(markup.inline(_words(table.css_first("caption")))), markup.titled(rows)])


def _span(cell: LexborNode, name: str) -> int:
    written = (cell.attributes.get(name) or "").strip()
    return min(max(int(written[:4]), 1), _WIDEST_SPAN) if written.isdecimal() else 1


def _words(node: LexborNode | None) -> str:
    return " ".join(node.text().split()) if node else ""
