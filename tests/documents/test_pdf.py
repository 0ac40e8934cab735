import io

import pytest
from documents.builders import SCAN, pdf_with
from documents.views import passage_with, quotes

from hbrain.documents import Options, convert, ocr
from hbrain.documents.layout import Line
from hbrain.documents.readers import pdf, picture
from hbrain.documents.scans import arranged
from hbrain.errors import DocumentError


def test_a_sentence_is_found_on_its_page():
    document = convert(pdf_with(["# Pump manual\nRead this first.", "", "Valve V9 is rated 40 bar."]), "a.pdf")
    passage = passage_with(document, "Valve V9 is rated 40 bar.")
    assert (document.title, passage.page, passage.section) == ("Pump manual", 3, ("Pump manual",))


def test_wrapped_chinese_has_no_spaces_and_keeps_its_articles():
    page = "第一章 总则\n第一条 果园的负责人应当在每年三月以前提交年度报\n告，并说明产量。\n第二条 报告应当公开。"
    document = convert(pdf_with([page]), "a.pdf")
    assert quotes(document)[0] == "第一条 果园的负责人应当在每年三月以前提交年度报告，并说明产量。"
    assert passage_with(document, "公开").section == ("第一章 总则", "第二条")


def test_a_hyphen_at_a_line_end_stays_only_in_a_compound():
    page = "The committee met, and then the commit-\ntee wrote to them about their long-\nterm plan."
    document = convert(pdf_with([page, "The term is long."]), "a.pdf")
    assert "then the committee wrote to them about their long-term plan." in document.markdown


def test_a_running_footer_is_kept_once_and_page_numbers_go():
    pages = [f"Bay {n} holds pears.\n\fOrbix confidential - Page {n} of 3" for n in (1, 2, 3)]
    assert convert(pdf_with(pages), "a.pdf").markdown.count("Orbix") == 1
    assert quotes(convert(pdf_with(["One.\n\f- 1 -", "Two.\n\f- 2 -"]), "a.pdf")) == ["One.", "Two."]


def test_pages_past_a_thousand_are_read():
    document = convert(pdf_with([f"Bay {n} holds pears." for n in range(1, 1011)]), "a.pdf")
    assert passage_with(document, "Bay 1010 ").page == 1010


LOCKED = pdf_with(["x"]).replace(
    b"/Root", b"/ID[<00><00>]/Encrypt<</Filter/Standard/V 1/R 2/P -4/O<%s>/U<%s>>>/Root" % (b"11" * 32, b"22" * 32)
)


@pytest.mark.parametrize(
    ("data", "reason"),
    [
        (pdf_with([""]), "no text"),
        (pdf_with(["x"])[:90], "corrupt"),
        (b"plain words", "not a PDF"),
        (LOCKED, "password"),
        (pdf_with(["x"] * 3), "limit of 2"),
    ],
    ids=["blank", "cut", "other", "locked", "long"],
)
def test_refusals_give_the_reason(data, reason):
    with pytest.raises(DocumentError, match=reason):
        convert(data, "a.pdf", Options(max_pages=2))


def test_without_the_extra_a_scan_names_the_command(monkeypatch):
    monkeypatch.setattr(ocr, "available", lambda: False)
    for reader in (pdf, picture):
        with pytest.raises(DocumentError, match=r'pip install "\.\[ocr\]"'):
            reader.read(pdf_with([SCAN]), Options())
    (warning,) = pdf.read(pdf_with(["Typed.", SCAN, SCAN, "", SCAN]), Options()).warnings
    assert "pages 2-3, 5" in warning
    assert "pip install" in warning


@pytest.mark.skipif(not ocr.available(), reason="needs the ocr extra")
@pytest.mark.parametrize("kind", ["png", "pdf"])
def test_a_scan_is_read(kind):
    from PIL import Image, ImageDraw

    page, file = Image.new("L", (1600, 500), "white"), io.BytesIO()
    ImageDraw.Draw(page).text((80, 200), "The boiler was checked in May.", font_size=60)
    page.save(file, kind, resolution=200)
    assert passage_with(convert(file.getvalue(), f"a.{kind}"), "boiler was checked in May").page == 1


def box(text, left, row, length):
    return Line(text, left, 20 * row, left + length, 12)


def test_scanned_columns_are_read_one_after_the_other():
    boxes = [box(f"{side}{row}", left, row, 40) for row in range(5) for side, left in (("L", 5), ("R", 55))]
    assert "".join(line.text[0] for line in arranged(boxes, 100)) == "LLLLLRRRRR"


def test_a_scanned_table_keeps_its_empty_cells():
    rows = [["Bay", "Fruit", "Kg"], ["1", "pear", "40"], ["2", "", "15"], ["3", "fig", "9"]]
    boxes = [box(text, 30 * i, row, 10) for row, cells in enumerate(rows) for i, text in enumerate(cells) if text]
    (table,) = arranged(boxes, 100)
    assert "| 2 |  | 15 |" in table


@pytest.mark.parametrize(
    ("foot", "head", "joint"),
    [
        ("Before each shift, the operator of the north kiln must", "check the damper.", " "),
        ("The glaze for the north kiln is ordered twice a year from", "Orbix Minerals.", " "),
        ("果园的负责人应当在每年三月以前，向合作社提交年度报", "告并说明产量。", ""),
    ],
)
def test_a_sentence_over_a_page_break_is_quoted_whole_from_its_first_page(foot, head, joint):
    rest = " Logs are kept." if joint else "记录应当保存。"
    document = convert(pdf_with([foot, head + rest]), "a.pdf")
    assert quotes(document) == [foot + joint + head, rest.strip()]
    assert [passage_with(document, words).page for words in (head, rest.strip())] == [1, 2]


def test_a_line_with_no_stop_does_not_swallow_the_next_page():
    pages = ["Prepared for the board of the Northern Orchard Cooperative", "Pears are picked first."]
    assert quotes(convert(pdf_with(pages), "a.pdf")) == pages
