"""Small files of each format, built in memory."""

import io
import zipfile
from xml.sax.saxutils import escape

_OFFICE = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
_WORD = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"


def zip_with(parts: dict[str, str | bytes]) -> bytes:
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w") as writer:
        for name, content in parts.items():
            writer.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED)
    return archive.getvalue()


def pdf_with(pages: list[str]) -> bytes:
    """A PDF with these lines on each page, in English or Chinese. A line that opens with "# " is set large."""
    latin = b"<</Type/Font/Subtype/Type1/BaseFont/Helvetica/Encoding/WinAnsiEncoding>>"
    chinese = (
        b"<</Type/Font/Subtype/Type0/BaseFont/STSong-Light/Encoding/UniGB-UCS2-H/DescendantFonts[<</Type/Font"
        b"/Subtype/CIDFontType0/BaseFont/STSong-Light/CIDSystemInfo<</Registry(Adobe)/Ordering(GB1)/Supplement 4>>"
        b"/FontDescriptor<</Type/FontDescriptor/FontName/STSong-Light/Flags 6/FontBBox[0 -200 1000 900]"
        b"/Ascent 880/Descent -120/ItalicAngle 0/StemV 80/CapHeight 880>>/W[1 95 500]>>]>>"
    )
    kids = b" ".join(b"%d 0 R" % (5 + 2 * index) for index in range(len(pages)))
    objects = [b"<</Type/Catalog/Pages 2 0 R>>", b"<</Type/Pages/Count %d/Kids[%s]>>" % (len(pages), kids)]
    objects += [latin, chinese]
    for page in pages:
        content = _page_content(page)
        objects.append(
            b"<</Type/Page/Parent 2 0 R/MediaBox[0 0 612 792]/Resources<</Font<</L 3 0 R/C 4 0 R>>>>"
            b"/Contents %d 0 R>>" % (len(objects) + 2)
        )
        objects.append(b"<</Length %d>>\nstream\n%s\nendstream" % (len(content), content))
    body, offsets = bytearray(b"%PDF-1.4\n"), []
    for number, content in enumerate(objects, 1):
        offsets.append(b"%010d 00000 n \n" % len(body))
        body += b"%d 0 obj\n%s\nendobj\n" % (number, content)
    size = len(objects) + 1
    table = b"xref\n0 %d\n0000000000 65535 f \n%s" % (size, b"".join(offsets))
    return bytes(body) + table + b"trailer\n<</Size %d/Root 1 0 R>>\nstartxref\n%d\n%%%%EOF\n" % (size, len(body))


def _page_content(page: str) -> bytes:
    commands = []
    height = 700
    for line in page.splitlines():
        size = 20 if line.startswith("# ") else 11
        words = line.removeprefix("# ")
        font, encoding = ("L", "ascii") if words.isascii() else ("C", "utf-16-be")
        if words:
            commands.append(f"BT /{font} {size} Tf 72 {height} Td <{words.encode(encoding).hex()}> Tj ET")
        height -= size + 4
    return "\n".join(commands).encode()


def docx_with(*paragraphs: str | list[list[str]]) -> bytes:
    """A Word file. "# " and "## " open headings, and a list of rows is a table."""
    styles = "".join(
        f'<w:style w:type="paragraph" w:styleId="Heading{level}"><w:name w:val="heading {level}"/>'
        f'<w:pPr><w:outlineLvl w:val="{level - 1}"/></w:pPr></w:style>'
        for level in (1, 2)
    )
    body = "".join(_word_paragraph(one) if isinstance(one, str) else _word_table(one) for one in paragraphs)
    return _package(
        "word/document.xml",
        {
            "word/document.xml": f'<w:document xmlns:w="{_WORD}"><w:body>{body}</w:body></w:document>',
            "word/styles.xml": f'<w:styles xmlns:w="{_WORD}">{styles}</w:styles>',
            "word/_rels/document.xml.rels": _relationships([("styles", "styles.xml")]),
        },
    )


def _word_paragraph(text: str) -> str:
    marks, _, rest = text.partition(" ")
    style = f'<w:pPr><w:pStyle w:val="Heading{len(marks)}"/></w:pPr>' if marks in ("#", "##") else ""
    return f'<w:p>{style}<w:r><w:t xml:space="preserve">{escape(rest if style else text)}</w:t></w:r></w:p>'


def _word_table(rows: list[list[str]]) -> str:
    cells = ("".join(f"<w:tc>{_word_paragraph(cell)}</w:tc>" for cell in row) for row in rows)
    return f"<w:tbl>{''.join(f'<w:tr>{row}</w:tr>' for row in cells)}</w:tbl>"


def _relationships(targets: list[tuple[str, str]]) -> str:
    entries = "".join(
        f'<Relationship Id="rId{number}" Type="{_OFFICE}/{kind}" Target="{target}"/>'
        for number, (kind, target) in enumerate(targets, 1)
    )
    namespace = "http://schemas.openxmlformats.org/package/2006/relationships"
    return f'<Relationships xmlns="{namespace}">{entries}</Relationships>'


def _package(main: str, parts: dict[str, str]) -> bytes:
    types = (
        '<Types xmlns="http://schemas.openxmlformats.org/package/2006/content-types">'
        '<Default Extension="xml" ContentType="application/xml"/></Types>'
    )
    return zip_with({"[Content_Types].xml": types, "_rels/.rels": _relationships([("officeDocument", main)]), **parts})
