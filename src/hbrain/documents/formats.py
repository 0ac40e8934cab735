"""Which reader takes which file."""

from collections.abc import Callable
from pathlib import PurePath

from hbrain.documents import markup, ocr
from hbrain.documents.isolation import read_isolated
from hbrain.documents.options import Options
from hbrain.documents.readers import delimited
from hbrain.documents.text import assemble, convert_text, decode
from hbrain.domain.source import Converted
from hbrain.errors import DocumentError


def _markdown(data: bytes, options: Options) -> Converted:
    return convert_text(decode(data, options.encoding))


def _svo(data: bytes, options: Options) -> Converted:
    return assemble(markup.fenced(decode(data, options.encoding), "svo"))


_IN_PROCESS: dict[str, Callable[[bytes, Options], Converted]] = {
    **dict.fromkeys((".md", ".markdown", ".txt"), _markdown),
    **dict.fromkeys((".csv", ".tsv"), delimited.read),
    ".svo": _svo,
}
_ISOLATED = {
    ".pdf": "pdf",
    ".pptx": "slides",
    **dict.fromkeys((".docx", ".doc", ".odt", ".rtf", ".epub"), "office"),
    **dict.fromkeys((".xlsx", ".xlsm"), "workbook"),
    **dict.fromkeys((".html", ".htm", ".xhtml"), "webpage"),
    **dict.fromkeys((".png", ".jpg", ".jpeg", ".tif", ".tiff", ".bmp", ".webp"), "picture"),
}
_SAVE_AS = {".xls": ".xlsx", ".ods": ".xlsx", ".et": ".xlsx", ".ppt": ".pptx", ".odp": ".pptx", ".wps": ".docx"}
_MINERU_SUFFIXES = (".pdf", ".png", ".jpg", ".jpeg", ".bmp", ".webp")
_DEFAULTS = Options()

SUFFIXES = frozenset({*_IN_PROCESS, *_ISOLATED, ".jsonl"})
"""In lower case. JSONL holds many documents, so it is for `records` and not for `convert`."""


def check_file(name: str, size: int, options: Options) -> None:
    """Refuse a file by what is known without reading it."""
    if (suffix := PurePath(name).suffix.lower()) not in SUFFIXES:
        raise DocumentError(_unsupported(suffix))
    options.check_size(size)


def convert(data: bytes, name: str, options: Options = _DEFAULTS) -> Converted:
    """A file as Markdown, by the suffix of its name. The reason in a `DocumentError` does not repeat the name."""
    check_file(name, len(data), options)
    if (suffix := PurePath(name).suffix.lower()) == ".jsonl":
        raise DocumentError("JSONL holds many documents, and cannot be converted as one")
    if not data or data.isspace():
        raise DocumentError("it holds no text: it is empty or only spaces")
    if suffix in _IN_PROCESS:
        return _IN_PROCESS[suffix](data, options)
    reader = _ISOLATED[suffix]
    if options.mineru and suffix in _MINERU_SUFFIXES:
        from hbrain.documents.mineru import parse_remotely

        reader, data = "mineru_result", parse_remotely(data, suffix, options.mineru)
    return read_isolated(f"hbrain.documents.readers.{reader}", data, options)


def can_read_more(warning: str, options: Options) -> bool:
    """Whether a file that was converted with this warning would now give more: its scans have got a reader."""
    return ocr.INSTALL in warning and bool(options.mineru or ocr.available())


def _unsupported(suffix: str) -> str:
    advice = f"save it as {_SAVE_AS[suffix]}" if suffix in _SAVE_AS else f"use one of {' '.join(sorted(SUFFIXES))}"
    return f"{suffix or 'a name with no suffix'} is not a supported format; {advice}"
