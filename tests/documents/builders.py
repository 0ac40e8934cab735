"""Small files of each format, built in memory."""

import io
import zipfile
from xml.sax.saxutils import escape

import openpyxl

SCAN = "<scan>"

_OFFICE = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
_WORD = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"


def zip_with(parts: dict[str, str | bytes]) -> bytes:
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w") as writer:
        for name, content in parts.items():
            writer.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED)
    return archive.getvalue()


def pdf_with(pages: list[str]) -> bytes:
    """A PDF with these lines on each page, in English or Chinese. A line that opens with "# " is set large.

    A page that is `SCAN` holds only a picture. Lines after a form feed stand in the bottom margin.
    """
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
    if page == SCAN:
        return b"q 612 0 0 792 0 0 cm BI /W 2 /H 2 /CS /G /BPC 8 /F /AHx ID f0f8f8f0> EI Q"
    commands = []
    height = 700
    for line in page.split("\n"):
        if line.startswith("\f"):
            height, line = 30, line[1:]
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


def pptx_with(*slides: tuple[str, str]) -> bytes:
    """A deck with this title and text on each slide. Either may be empty."""
    namespaces = (
        'xmlns:p="http://schemas.openxmlformats.org/presentationml/2006/main" '
        f'xmlns:a="http://schemas.openxmlformats.org/drawingml/2006/main" xmlns:r="{_OFFICE}"'
    )
    numbers = range(1, len(slides) + 1)
    entries = "".join(f'<p:sldId id="{255 + number}" r:id="rId{number}"/>' for number in numbers)
    parts = {
        "ppt/presentation.xml": f"<p:presentation {namespaces}><p:sldIdLst>{entries}</p:sldIdLst></p:presentation>",
        "ppt/_rels/presentation.xml.rels": _relationships([("slide", f"slides/slide{n}.xml") for n in numbers]),
    }
    for number, (title, text) in enumerate(slides, 1):
        shapes = "".join(
            f"<p:sp><p:nvSpPr><p:nvPr>{role}</p:nvPr></p:nvSpPr>"
            f"<p:txBody><a:p><a:r><a:t>{escape(words)}</a:t></a:r></a:p></p:txBody></p:sp>"
            for role, words in (('<p:ph type="title"/>', title), ("", text))
            if words
        )
        tree = f"<p:cSld><p:spTree>{shapes}</p:spTree></p:cSld>"
        parts[f"ppt/slides/slide{number}.xml"] = f"<p:sld {namespaces}>{tree}</p:sld>"
    return _package("ppt/presentation.xml", parts)


def xlsx_with(sheets: dict[str, list[list]], merged: tuple[str, ...] = (), formats: dict | None = None) -> bytes:
    """A workbook. The merged ranges and the number formats of cells are for its last sheet."""
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    for cells in merged:
        sheet.merge_cells(cells)
    for cell, style in (formats or {}).items():
        sheet[cell].number_format = style
    file = io.BytesIO()
    book.save(file)
    return file.getvalue()


def epub_with(title: str, *chapters: str) -> bytes:
    """A book with this XHTML as the body of each chapter."""
    numbers = range(len(chapters))
    items = "".join(f'<item id="c{n}" href="c{n}.xhtml" media-type="application/xhtml+xml"/>' for n in numbers)
    spine = "".join(f'<itemref idref="c{n}"/>' for n in numbers)
    parts = {
        "mimetype": "application/epub+zip",
        "META-INF/container.xml": '<container xmlns="urn:oasis:names:tc:opendocument:xmlns:container"><rootfiles>'
        '<rootfile full-path="book.opf" media-type="application/oebps-package+xml"/></rootfiles></container>',
        "book.opf": '<package xmlns="http://www.idpf.org/2007/opf" xmlns:dc="http://purl.org/dc/elements/1.1/">'
        f"<metadata><dc:title>{title}</dc:title></metadata><manifest>{items}</manifest><spine>{spine}</spine></package>",
    }
    for number, body in enumerate(chapters):
        parts[f"c{number}.xhtml"] = f'<html xmlns="http://www.w3.org/1999/xhtml"><body>{body}</body></html>'
    return zip_with(parts)
