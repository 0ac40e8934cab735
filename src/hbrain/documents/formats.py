"""Which converter reads which file."""

from pathlib import PurePath

from hbrain.documents.options import Options
from hbrain.documents.text import assemble, assemble_pages, convert_text, decode
from hbrain.domain.source import Converted
from hbrain.errors import DocumentError

SUFFIXES = frozenset({".md", ".markdown", ".txt", ".svo", ".jsonl", ".pdf", ".docx", ".html", ".htm"})


def convert(data: bytes, name: str, options: Options = Options()) -> Converted:  # noqa: B008
    """A file as Markdown."""
    suffix = PurePath(name).suffix.lower()
    if suffix not in SUFFIXES - {".jsonl"}:
        raise DocumentError(f"{suffix or 'a file with no suffix'} is not a supported format")
    if suffix == ".pdf":
        import liteparse

        parser = liteparse.LiteParse(ocr_enabled=False, output_format="markdown", quiet=True, max_pages=5000)
        try:
            pages = [page.markdown if page.text.strip() else "" for page in parser.parse(data).pages]
        except liteparse.ParseError as error:
            raise DocumentError(f"the PDF cannot be read: {error}") from None
        if not any(pages):
            raise DocumentError("the PDF has no text")
        return assemble_pages(pages)
    if suffix == ".docx":
        import anydoc

        try:
            return assemble(anydoc.to_markdown_bytes(data, "docx"))
        except anydoc.ConvertError as error:
            raise DocumentError(f"the file cannot be read: {error}") from None
    text = decode(data, options.encoding)
    if suffix in (".html", ".htm"):
        import html_to_markdown

        return convert_text(html_to_markdown.convert(text).content or "")
    return assemble(f"```svo\n{text.strip()}\n```") if suffix == ".svo" else convert_text(text)
