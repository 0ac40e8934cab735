import io
import zipfile

import pytest
from documents.builders import docx_with, epub_with, pptx_with, zip_with
from documents.views import passage_with, quotes

from hbrain.documents import Options, convert, split_passages
from hbrain.errors import DocumentError
from hbrain.language.sentences import plain


def test_word_keeps_headings_articles_and_tables():
    data = docx_with(
        "# 果园手册", "第一章 总则", "第一条 每日浇水。", "## Prices", [["Fruit", "Kg"], ["Pear | Fig", "4"]]
    )
    document = convert(data, "a.docx")
    assert document.title == "果园手册"
    assert passage_with(document, "浇水").section == ("果园手册", "第一章 总则", "第一条")
    assert quotes(document)[1:] == ["| Fruit | Kg |", "| Pear \\| Fig | 4 |"]


@pytest.mark.parametrize("text", ["### of crates", "```sh", "<!-- keep -->", "a*b*c", "> 5 kg", "- 5 degrees"])
def test_text_that_looks_like_markup_stays_text(text):
    assert [plain(quote) for quote in quotes(convert(docx_with(text, "End."), "a.docx"))] == [text, "End."]


def test_a_raised_number_is_a_power():
    with zipfile.ZipFile(io.BytesIO(docx_with("At most 10@ cells."))) as archive:
        raised = b'</w:t></w:r><w:r><w:rPr><w:vertAlign w:val="superscript"/></w:rPr><w:t>3</w:t></w:r><w:r><w:t>'
        data = zip_with({name: archive.read(name).replace(b"@", raised) for name in archive.namelist()})
    assert "10^3" in convert(data, "a.docx").markdown


def test_comments_and_headers_are_read_apart_from_the_text():
    def part(tag, body):
        return f'<w:{tag} xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main">{body}</w:{tag}>'

    line = "<w:p><w:r><w:t>{}</w:t></w:r></w:p>".format
    number = '<w:p><w:r><w:t>Page </w:t></w:r><w:fldSimple w:instr="PAGE"><w:r><w:t>4</w:t></w:r></w:fldSimple></w:p>'
    beside = {
        "word/comments.xml": part("comments", f'<w:comment w:author="Mira">{line("Make it 40 bar.")}</w:comment>'),
        "word/header1.xml": part("hdr", line("Draft QS-12")),
        "word/header2.xml": part("hdr", line("Draft QS-12")),
        "word/footer1.xml": part("ftr", number),
    }
    with zipfile.ZipFile(io.BytesIO(docx_with("The limit is 30 bar."))) as archive:
        document = convert(zip_with({name: archive.read(name) for name in archive.namelist()} | beside), "a.docx")
    assert quotes(document) == ["The limit is 30 bar.", "Mira: Make it 40 bar.", "Draft QS-12"]
    assert passage_with(document, "Mira").section == ("Comments",)


def test_a_slide_is_a_page():
    document = convert(pptx_with(("Harvest", "Pears first."), ("", ""), ("", "Then figs.")), "a.pptx")
    assert document.title == "Harvest"
    assert [(one.page, one.section[-1]) for one in split_passages(document)] == [(1, "Harvest"), (3, "Slide 3")]


def test_a_book_keeps_its_chapters_and_figures():
    figure = '<p><img src="https://example.org/k.png" alt=""/></p><p>Figure 1: A kiln. It is hot.</p>'
    document = convert(epub_with("Clay", "<h2>Firing</h2><p>Go slowly.</p>", f"<h2>Kilns</h2>{figure}"), "a.epub")
    assert passage_with(document, "slowly").section == ("Clay", "Firing")
    assert quotes(document)[-1] == "![Figure 1: A kiln. It is hot.](https://example.org/k.png)"


@pytest.mark.parametrize("name", ["a.docx", "a.pptx", "a.xlsx", "a.epub"])
def test_refusals_give_the_reason(name):
    cases = {
        "corrupt": docx_with("x")[:200],
        "not the format": zip_with({"other.txt": "x"}),
        "limit of 1 MB": zip_with({"word/document.xml": " " * 3_000_000}),
    }
    for reason, data in cases.items():
        with pytest.raises(DocumentError, match=reason):
            convert(data, name, Options(max_unpacked_megabytes=1))
