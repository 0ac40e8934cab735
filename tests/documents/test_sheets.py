from datetime import date

import pytest
from documents.builders import xlsx_with
from documents.views import quotes

from hbrain.documents import convert, split_passages


def numbered(document):
    return {
        document.markdown[start:end]: row
        for passage in split_passages(document)
        for (start, end), row in zip(passage.sentences, passage.rows, strict=False)
    }


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "gb18030"])
@pytest.mark.parametrize("delimiter", ",;\t")
def test_csv_as_people_save_it(delimiter, encoding):
    text = '采购清单\r\n\r\n名称@数量@备注\r\n梨@"1,5"@"两行\r\n文字"\r\n@@\r\n无花果@@缺货\r\n'.replace("@", delimiter)
    document = convert(text.encode(encoding), "a.csv")
    assert quotes(document)[0] == "采购清单"
    assert numbered(document) == {"| 名称 | 数量 | 备注 |": 3, "| 梨 | 1,5 | 两行 文字 |": 4, "| 无花果 |  | 缺货 |": 6}


def test_a_stray_quotation_mark_swallows_no_rows():
    assert numbered(convert(b'a,b\n1,"open\n2,shut\n', "a.csv"))["| 2 | shut |"] == 3


def test_every_row_of_a_long_sheet_has_its_number_and_header():
    rows = [["Stock list"], [], ["Part", "Supplier"], *([f"P{n}", "Acme"] for n in range(4, 400))]
    document = convert(xlsx_with({"Stock": rows}), "a.xlsx")
    assert all(numbered(document)[f"| P{n} | Acme |"] == n for n in (4, 200, 399))
    last = split_passages(document)[-1]
    assert (last.section, document.markdown[slice(*last.lead)]) == (("Stock",), "| Part | Supplier |")
    assert document.markdown[last.start :].startswith(f"| P{last.row} ")


def test_values_read_as_the_sheet_shows_them():
    rows = [list("abcdef"), [0.155, 7, 12.5, date(2024, 3, 5), 0.1 + 0.2, 3]]
    formats = {"A2": "0.0%", "B2": "000", "C2": '"¥"#,##0.00', "F2": '0"天"'}
    document = convert(xlsx_with({"S": rows}, formats=formats), "a.xlsx")
    assert quotes(document)[1] == "| 15.5% | 007 | ¥12.5 | 2024-03-05 | 0.3 | 3天 |"


def test_merged_cells_reach_each_row_and_column():
    rows = [["Team", "Sales", None], [None, "Spring", "Autumn"], ["North", 1, 2], [None, 3, 4]]
    document = convert(xlsx_with({"S": rows}, merged=("A1:A2", "B1:C1", "A3:A4")), "a.xlsx")
    assert numbered(document) == {
        "| Team | Sales Spring | Sales Autumn |": 2,
        "| North | 1 | 2 |": 3,
        "| North | 3 | 4 |": 4,
    }


def test_each_table_of_a_sheet_has_its_own_header():
    rows = [
        ["Fruit", "Kg"],
        ["Pear", 4, None, "Van", "Km"],
        ["Fig", 2, None, "V1", 80],
        [],
        ["Day", "Rain"],
        ["Mon", 3],
    ]
    document = convert(xlsx_with({"S": rows}), "a.xlsx")
    headers = [(one.row, document.markdown[slice(*one.sentences[0])]) for one in split_passages(document)]
    assert headers == [(1, "| Fruit | Kg |"), (2, "| Van | Km |"), (5, "| Day | Rain |")]
