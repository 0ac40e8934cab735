from datetime import date

import pytest

from hbrain.documents import BadRecord, Options, Record, convert, convert_text, decode, files_in, record_from, records
from hbrain.documents.dates import iso_date
from hbrain.errors import DocumentError


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "gb18030"])
def test_the_encoding_is_detected(encoding):
    assert convert("质检合格".encode(encoding), "A.TXT").markdown == "质检合格"


def test_a_named_encoding_is_used():
    assert convert("Привет".encode("koi8-r"), "a.txt", Options(encoding="koi8-r")).markdown == "Привет"
    for wrong in ("ascii", "klingon"):
        with pytest.raises(DocumentError, match=wrong):
            decode("é".encode(), wrong)


def test_damaged_utf8_loses_only_the_damage_and_says_so():
    data = "质检合格，可以出厂。".encode()
    document = convert(data[:4] + data[5:], "a.txt")
    assert document.markdown == "质\ufffd合格，可以出厂。"
    assert "damaged" in document.warnings[0]


def test_clean_text_is_unchanged():
    assert convert_text("  温度≤5℃ 𠮷😀\n\n").markdown == "  温度≤5℃ 𠮷😀\n\n"


def test_text_is_cleaned():
    assert convert_text("\ufeffa\r\nb\rc\x00 \x1b[31mred\x1b[0m \ud800").markdown == "a\nb\nc red \ufffd"


@pytest.mark.parametrize(
    ("data", "name", "reason"),
    [
        (b"", "a.pdf", "empty"),
        (" \u3000\n".encode(), "a.md", "only spaces"),
        (b",,\n,,\n", "a.csv", "no text"),
        (bytes(range(256)) * 9, "a.txt", "binary"),
        (b"x", "a.exe", "not a supported format"),
        (b"x", "a.xls", "save it as .xlsx"),
        (b"x" * 1_100_000, "a.txt", "limit of 1 MB"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_refusals_give_the_reason(data, name, reason):
    with pytest.raises(DocumentError, match=reason):
        convert(data, name, Options(max_megabytes=1))


def test_front_matter_gives_the_title_and_date_and_loses_nothing():
    note = convert_text("---\ntitle: Kiln log\ndate: 2024-03-05\ntags: [clay, glaze]\nv: 1.10\n---\n# Other\nFired.")
    assert (note.title, note.date) == ("Kiln log", "2024-03-05")
    assert note.markdown == "- tags: clay, glaze\n- v: 1.10\n\n# Other\nFired."


@pytest.mark.parametrize("text", ["---\nJust a line.\n---\nMore.", "---\na: [broken\n---\nMore."])
def test_what_only_looks_like_front_matter_stays(text):
    assert convert_text(text).markdown == text


def test_only_a_leading_h1_is_a_title():
    assert [convert_text(text).title for text in ("\n# *Kilns*\nx", "x\n\n# Kilns", "## Kilns")] == ["Kilns", "", ""]


@pytest.mark.parametrize(
    "written", ["2024-3-25", "2024年3月25日", "20240325", "2024-03-25T09:00:00Z", "25/03/2024", "March 25, 2024"]
)
def test_dates_with_one_reading(written):
    assert iso_date(written) == "2024-03-25"


def test_a_bad_line_does_not_cost_the_others():
    lines = [
        '{"_id": 0, "text": "One\u2028line.", "title": null}',
        "",
        "{oops",
        '{"body": "x"}',
        '{"text": "x", "date": "01/02/2024"}',
        '{"id": "b", "text": "Two.", "title": "T", "date": "2024/6/1"}',
    ]
    first, *bad, last = records("\r\n".join(lines).encode())
    assert (first, last) == (Record("One\u2028line.", "0"), Record("Two.", "b", "T", "2024-06-01"))
    assert all(isinstance(one, BadRecord) for one in bad)
    assert [(one.line, one.reason.split()[0]) for one in bad] == [(3, "not"), (4, "the"), (5, '"date"')]


def test_records_from_python():
    record = record_from({"text": "x", "id": 7.0, "title": float("nan"), "date": date(2024, 1, 2)})
    assert record == Record("x", "7", "", "2024-01-02")
    for bad in ("text", {"text": 5}, {"text": " "}, {"text": "x", "id": [1]}):
        with pytest.raises(DocumentError):
            record_from(bad)


def test_a_folder_lists_its_documents_once(tmp_path):
    for name in ("b.MD", "a/jan.txt", ".hidden.md", "~$draft.docx", "b.md~", "run.exe", ".git/notes.md"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text("x")
    (tmp_path / "a" / "loop").symlink_to(tmp_path)
    (tmp_path / "alias").symlink_to(tmp_path / "a")
    (tmp_path / "unmounted").symlink_to(tmp_path / "nowhere")
    listing = files_in(tmp_path)
    assert listing.files == [tmp_path / "a/jan.txt", tmp_path / "b.MD"]
    assert (listing.skipped, list(listing.unreadable)) == (5, [tmp_path / "unmounted"])


def test_a_missing_folder_is_reported(tmp_path):
    assert list(files_in(tmp_path / "gone").unreadable) == [tmp_path / "gone"]
