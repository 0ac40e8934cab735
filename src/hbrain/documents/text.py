"""Bytes to text, and text to the Markdown that is stored."""

import re
from collections.abc import Sequence
from itertools import accumulate

from hbrain.documents.front_matter import split_front_matter
from hbrain.documents.outline import division_rank
from hbrain.domain.source import Converted
from hbrain.errors import DocumentError
from hbrain.language.sentences import plain

_ENCODINGS = (
    *("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"),
    *("gb18030", "big5hkscs", "cp932", "cp1252"),
)
_SOUND_BYTES_TO_A_LOST = 8
_LINE_END = re.compile("\r{1,2}\n|[\r\v\f\x85\u2028\u2029]")
_CONTROL = re.compile("\x1b\\[[0-9;]*[A-Za-z]|[\x00-\x08\x0e-\x1f\x7f-\x9f\ufeff]")
_SURROGATE = re.compile("[\ud800-\udfff]")
_VISIBLE = re.compile(r"[^\s\u200b-\u200f\u2060]")
_LEADING_H1 = re.compile(r"\s*+(?:#[ \t]++(?P<hashed>.{1,700})|(?P<underlined>.{1,700})\n===+[ \t]*)$", re.MULTILINE)


def decode(data: bytes, encoding: str | None = None) -> str:
    """The text of a file, in the encoding given or else the one detected."""
    import chardet

    if not encoding and (text := _damaged_utf8(data)):
        return text.removeprefix("\ufeff")
    encoding = encoding or chardet.detect(data, max_bytes=len(data) or 1, include_encodings=_ENCODINGS)["encoding"]
    if encoding is None:
        raise DocumentError("it holds binary data, not text; if it is text, name its encoding with --encoding")
    try:
        return data.decode(encoding).removeprefix("\ufeff")
    except LookupError:
        raise DocumentError(f"{encoding!r} is not the name of a text encoding; try utf-8 or gb18030") from None
    except UnicodeError:
        raise DocumentError(f"it is not valid {encoding} text; name its encoding with --encoding") from None


def convert_text(text: str) -> Converted:
    """Markdown as it is stored. A text with no front matter and nothing to clean is unchanged."""
    matter, body = split_front_matter(clean(text))
    markdown = "\n\n".join(filter(None, [matter.properties, body]))
    return _document(markdown if markdown.strip() else matter.title, matter.title or _leading_h1(body), matter.date)


def assemble(markdown: str, title: str = "", date: str = "", warnings: Sequence[str] = ()) -> Converted:
    """A document from a converter's Markdown."""
    markdown = clean(markdown).strip() + "\n"
    heading = _leading_h1(markdown)
    title = " ".join(clean(title).split()) or (heading if division_rank(heading) is None else "")
    return _document(markdown, title, date, warnings)


def assemble_pages(pages: Sequence[str], warnings: Sequence[str] = ()) -> Converted:
    """A document from the Markdown of each page. An empty page keeps its number."""
    texts = [f"{text}\n\n" if (text := clean(page).strip()) else "" for page in pages]
    whole = assemble("".join(texts), warnings=warnings)
    starts = (min(start, len(whole.markdown)) for start in accumulate(map(len, texts[:-1]), initial=0))
    return Converted(whole.markdown, whole.title, tuple(starts), warnings=whole.warnings)


def clean(text: str) -> str:
    """The text with Unix line ends, and without what a database or a terminal would choke on."""
    if _SURROGATE.search(text):
        text = text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    return _CONTROL.sub("", _LINE_END.sub("\n", text))


def _damaged_utf8(data: bytes) -> str:
    """Its text, if it is UTF-8 but for a few bytes. A detector would rule UTF-8 out, and garble all the rest."""
    sound = data.decode(errors="ignore")
    lost = len(data) - len(sound.encode())
    beyond_ascii = len(data) - lost - len(sound.encode("ascii", "ignore"))
    return data.decode(errors="replace") if 0 < lost <= beyond_ascii // _SOUND_BYTES_TO_A_LOST else ""


def _document(markdown: str, title: str, date: str, warnings: Sequence[str] = ()) -> Converted:
    if not _VISIBLE.search(markdown):
        raise DocumentError("it holds no text: it is empty or only spaces")
    if damaged := markdown.count("\ufffd"):
        warnings = [*warnings, f"characters that are damaged in the file ({damaged:,}) show as \ufffd"]
    return Converted(markdown, title, date=date, warnings=tuple(warnings))


def _leading_h1(markdown: str) -> str:
    found = _LEADING_H1.match(markdown)
    return plain(found["hashed"] or found["underlined"]).removesuffix(" #") if found else ""
