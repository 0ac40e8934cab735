"""The archive that MinerU returns. Its content list gives the page of every block."""

from collections.abc import Iterator

from msgspec import Struct, json

from hbrain.documents import markup
from hbrain.documents.archive import open_archive
from hbrain.documents.options import Options
from hbrain.documents.readers.webpage import fragment_markdown
from hbrain.documents.text import assemble, assemble_pages, decode
from hbrain.domain.source import Converted
from hbrain.errors import DocumentError

_FURNITURE = ("header", "footer", "page_number")


class _Item(Struct):
    type: str
    page_idx: int
    text: str = ""
    text_level: int | None = None
    list_items: tuple[str, ...] = ()
    code_body: str = ""
    table_body: str = ""
    table_caption: tuple[str, ...] = ()
    table_footnote: tuple[str, ...] = ()
    img_path: str = ""
    image_caption: tuple[str, ...] = ()
    chart_caption: tuple[str, ...] = ()
    image_footnote: tuple[str, ...] = ()


def read(data: bytes, options: Options) -> Converted:
    archive = open_archive(data, options)
    for name in archive.namelist():
        if name.endswith("content_list.json"):
            items = json.decode(archive.read(name), type=list[_Item])
            count = max((item.page_idx + 1 for item in items), default=0)
            options.check_pages(count)
            pages: list[list[str]] = [[] for _ in range(count)]
            for item in items:
                pages[item.page_idx] += () if item.type in _FURNITURE else _blocks(item)
            return assemble_pages([markup.joined(page) for page in pages])
    for name in archive.namelist():
        if name.endswith(".md"):
            return assemble(decode(archive.read(name), "utf-8"), warnings=["MinerU gave no page numbers"])
    raise DocumentError("MinerU's result holds no text")


def _blocks(item: _Item) -> Iterator[str]:
    yield markup.heading(item.text, item.text_level) if item.text_level else item.text
    yield from item.list_items
    yield markup.fenced(item.code_body)
    yield from item.table_caption
    if item.table_body:
        yield fragment_markdown(item.table_body).strip()
    elif item.img_path:
        yield markup.image(" ".join([*item.image_caption, *item.chart_caption]), f"#page={item.page_idx + 1}")
    yield from (*item.table_footnote, *item.image_footnote)
