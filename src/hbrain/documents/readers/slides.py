"""PPTX, with a page for each slide."""

import re

from msgspec.structs import replace

from hbrain.documents import markup
from hbrain.documents.archive import open_archive, repacked
from hbrain.documents.options import Options
from hbrain.documents.readers.office import Writer
from hbrain.documents.text import assemble_pages
from hbrain.domain.source import Converted

_PRESENTATION, _RELATIONSHIPS = "ppt/presentation.xml", "ppt/_rels/presentation.xml.rels"
_SLIDE_ENTRY = re.compile(rb"<(?:\w+:)?sldId\s[^>]*?\w+:id=[\"'](?P<id>[^\"']+)[^>]*?(?:/>|>.*?sldId>)", re.DOTALL)
_DIVIDER = "hbrainSlideDivider"
_DIVIDER_SLIDE = (
    '<p:sld xmlns:p="http://schemas.openxmlformats.org/presentationml/2006/main" '
    'xmlns:a="http://schemas.openxmlformats.org/drawingml/2006/main"><p:cSld><p:spTree><p:sp><p:txBody>'
    f"<a:p><a:r><a:t>{_DIVIDER}</a:t></a:r></a:p></p:txBody></p:sp></p:spTree></p:cSld></p:sld>"
)
_DIVIDER_RELATIONSHIP = (
    f'<Relationship Id="{_DIVIDER}" Target="slides/{_DIVIDER}.xml" '
    'Type="http://schemas.openxmlformats.org/officeDocument/2006/relationships/slide"/>'
).encode()


def read(data: bytes, options: Options) -> Converted:
    archive = open_archive(data, options)
    options.check_pages(len(_SLIDE_ENTRY.findall(archive.read(_PRESENTATION))))
    writer = Writer(repacked(archive, _with_dividers, {f"ppt/slides/{_DIVIDER}.xml": _DIVIDER_SLIDE}))
    slides: list[list[str]] = []
    for block in writer.blocks(writer.document.blocks):
        if block.endswith(_DIVIDER):
            slides.append([])
        else:
            slides[-1].append(block)
    pages = [_titled(markup.joined(blocks), number) for number, blocks in enumerate(slides, 1)]
    return replace(assemble_pages(pages), slides=True)


def _with_dividers(name: str, part: bytes) -> bytes:
    """Put a marked slide before each of the deck's own, since anydoc does not say where a slide begins."""
    if name == _RELATIONSHIPS:
        return part.replace(b"</Relationships>", _DIVIDER_RELATIONSHIP + b"</Relationships>")
    return _SLIDE_ENTRY.sub(_after_divider, part) if name == _PRESENTATION else part


def _after_divider(entry: re.Match[bytes]) -> bytes:
    start, end = (edge - entry.start() for edge in entry.span("id"))
    return entry[0][:start] + _DIVIDER.encode() + entry[0][end:] + entry[0]


def _titled(slide: str, number: int) -> str:
    """A slide with no title must not fall under the title of the one before."""
    if number == 1 and slide.startswith("## "):
        return slide[1:]  # The first slide's title is the deck's.
    return slide if not slide or slide.startswith("#") else f"## Slide {number}\n\n{slide}"
