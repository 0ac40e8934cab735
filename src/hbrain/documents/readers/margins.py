"""What stands beside a Word file's text, and anydoc leaves out: comments, headers and footers."""

import re
from collections.abc import Iterator
from xml.etree.ElementTree import Element, fromstring
from zipfile import ZipFile

from hbrain.documents import markup

_COMMENTS = "word/comments.xml"
_RUNNING = re.compile(r"word/(?:header|footer)\d*\.xml")
_PAGE_WORDS = len("Pageof")


def margins(archive: ZipFile) -> Iterator[str]:
    """Blocks of Markdown, under headings of their own, so that nobody takes a comment for the text itself."""
    names = archive.namelist()
    comments = fromstring(archive.read(_COMMENTS)).findall("{*}comment") if _COMMENTS in names else []
    parts = (fromstring(archive.read(name)) for name in sorted(filter(_RUNNING.fullmatch, names), reverse=True))
    running = (_words(line) for part in parts for line in part.findall(".//{*}p") if not _is_page_number(line))
    for title, lines in (("Comments", map(_comment, comments)), ("Headers and footers", running)):
        if distinct := list(dict.fromkeys(filter(None, lines))):
            yield markup.heading(title, 1)
            yield from (markup.paragraph(markup.inline(line)) for line in distinct)


def _comment(comment: Element) -> str:
    author = next((value for name, value in comment.attrib.items() if name.endswith("}author")), "")
    words = " ".join(filter(None, map(_words, comment.findall(".//{*}p"))))
    return f"{author}: {words}" if author and words else words


def _words(paragraph: Element) -> str:
    return " ".join("".join(_pieces(paragraph)).split())


def _pieces(element: Element) -> Iterator[str]:
    for child in element:
        match child.tag.rpartition("}")[2]:
            case "t":
                yield child.text or ""
            case "tab" | "br":
                yield " "
            case "p":  # of a text box, and read in its own turn
                pass
            case _:
                yield from _pieces(child)


def _is_page_number(paragraph: Element) -> bool:
    fields = (f"{element.text} {element.attrib}" for element in paragraph.iter())
    return any("PAGE" in field for field in fields) and sum(map(str.isalpha, _words(paragraph))) <= _PAGE_WORDS
