import re
from itertools import pairwise

import pytest
from documents.views import passage_with, quotes
from hypothesis import given, settings
from hypothesis import strategies as st

from hbrain.documents import convert, convert_text, split_passages
from hbrain.domain.source import Converted
from hbrain.language.script import width

STATUTE = """果园管理办法
第一章 总则
第一条 为了管好果园，制定本办法。
本办法适用于全部果园。
第2条 有下列情形之一的，应当停止采摘：
（一）连续降雨的；
（二）果实未熟的。
第二章 仓储
第一节 冷库
**第十条之一** 冷库每日检查一次。
第一条规定的果园另行检查。
"""


def sections(text):
    return [passage.section for passage in split_passages(convert_text(text))]


def test_headings_give_the_section_and_are_not_quoted():
    text = "# Guide\n\nHello.\n\n## *Leave* ##\n\nTen days.\n\nPay\n---\nMonthly."
    assert sections(text) == [("Guide",), ("Guide", "Leave"), ("Guide", "Pay")]
    assert quotes(convert_text(text)) == ["Hello.", "Ten days.", "Monthly."]


def test_a_heading_with_nothing_under_it_is_text():
    assert quotes(convert_text("# Plan\n## Paint the shed\n## Fix the gate")) == ["Paint the shed", "Fix the gate"]


@pytest.mark.parametrize("text", [STATUTE, STATUTE.replace("\n", "\n\n"), STATUTE.replace("\n", "\n\u3000\u3000")])
def test_an_article_runs_over_its_paragraphs_and_items(text):
    assert sections(text) == [
        (),
        ("第一章 总则", "第一条"),
        ("第一章 总则", "第2条"),
        ("第二章 仓储", "第一节 冷库", "第十条之一"),
    ]
    assert len(passage_with(convert_text(text), "果实未熟").sentences) == 3


def test_english_articles():
    text = "Article 5. Rent is due monthly.\n**Section 4.2** Pets are allowed.\n\n## Article 6: Keys\n\nTwo are given."
    assert sections(text) == [("Article 5",), ("Section 4.2",), ("Keys", "Article 6")]
    assert quotes(convert_text(text))[0] == "Article 5. Rent is due monthly."


@pytest.mark.parametrize("text", ["Article 5 of the lease is void.", "第一条铁路建于此地。", "第一节课很有趣"])
def test_a_mention_opens_no_article_or_chapter(text):
    assert sections(f"{text}\n\nMore.") == [()]


def test_a_section_carries_over_a_page_but_a_passage_does_not():
    passages = split_passages(Converted("# Valves\nOne.\nTwo.\n", pages=(0, 14, 14)))
    assert [(passage.page, passage.section) for passage in passages] == [(1, ("Valves",)), (3, ("Valves",))]


def test_short_paragraphs_merge_and_a_long_one_is_cut_evenly():
    sentence = "The pump moves water from the lower pond. "
    assert len(sections("\n\n".join([sentence] * 20))) == len(sections(sentence * 46)) == 1
    sizes = [len(passage.sentences) for passage in split_passages(convert_text(sentence * 80))]
    assert len(sizes) == 3
    assert max(sizes) - min(sizes) <= 1


@pytest.mark.parametrize(
    ("lead", "rule", "line"),
    [
        ("Bring these:", "", "- Crate {} of pears from the north field"),
        ("| Crate | Fruit |", "|-|-|\n", "| {} | pears |"),
    ],
)
def test_a_cut_list_or_table_keeps_its_lead(lead, rule, line):
    document = convert_text(f"{lead}\n{rule}" + "\n".join(map(line.format, range(300))))
    first, *later = split_passages(document)
    assert first.lead is None
    assert {document.markdown[slice(*passage.lead)] for passage in later} == {lead}
    assert len(quotes(document)) == 301


def test_markup_is_outside_the_sentences():
    text = (
        "<!-- draft\n\nnote -->\n\n> - Quoted item\n\n1. One\n   - Nested\n\n[site]: https://example.org\n"
        "[Note]: unpaid\n\n***\n\n![A kiln. Hot.](kiln.png)\nAfter it.\n\n```py\nx = 1. + Y\n\nz()\n```"
    )
    expected = ["Quoted item", "One", "Nested", "[Note]: unpaid", "![A kiln. Hot.](kiln.png)", "After it."]
    assert quotes(convert_text(text)) == [*expected, "x = 1. + Y", "z()"]


@pytest.mark.parametrize(
    "lines",
    [
        ["Acme supplies part 1", "Acme supplies part 2", "Acme supplies part 3"],
        ["milk", "eggs", "rye bread"],
        ["姓名：王芳", "部门：财务部"],
        ["Opening hours", "The shop opens at nine on every weekday but Monday."],
    ],
)
def test_records_are_not_glued(lines):
    assert quotes(convert_text("\n".join(lines))) == lines


@pytest.mark.parametrize(
    "text",
    [
        "The contract was signed in the spring by Mira Osei and\nJonas Berg, who then left for Oslo.",
        "Bring tools (saws, files, drills, etc.)\n*or* borrow them here.",
        "果园的负责人应当在每年三月以前依照本办法\n第三条的规定提交报告。",
    ],
)
def test_wrapped_prose_is_one_sentence(text):
    assert quotes(convert_text(text)) == [text]


def test_an_indented_paragraph_is_prose():
    (passage,) = split_passages(convert_text("    今天下雨。明天晴。\n    后天有风。"))
    assert (passage.kind, len(passage.sentences)) == ("prose", 3)


def test_svo_has_a_sentence_a_line():
    (passage,) = split_passages(convert(b"Ada > founded > Orbix\n\nOrbix > hires > ?\n", "facts.svo"))
    assert (passage.kind, len(passage.sentences)) == ("svo", 2)


@pytest.mark.parametrize("unit", ["a", "[", "*", "_", "|", " ", "<!--", "`", "> ", "- ", "![", ".", "[a](", "第一条"])
def test_a_long_run_of_one_sign_ends(unit):
    for opening in ("", "x", "# "):
        assert split_passages(convert_text(f"{opening}{unit * 50_000}end"))


SIGNS = [
    *("\n", "\n", "\n\n", " ", "    ", "\t", "# ", "## ", "- ", "1. ", "> ", "```", "~~~", "|", "|---|", "---", "==="),
    *(
        ". ",
        "。",
        "：",
        "！",
        "*",
        "**",
        "[",
        "]",
        "<div>",
        "<br>",
        "\\",
        "\u3000",
        "第一条 ",
        "第二章 ",
        "（一）",
        "•",
    ),
    *("Article 5", "Dr.", "果园", "😀"),
]


@settings(max_examples=300, deadline=None)
@given(st.lists(st.sampled_from([*SIGNS, *[None] * 12]), max_size=40), st.lists(st.integers(0, 40), max_size=2))
def test_any_text_gives_ordered_spans_and_loses_no_word(parts, breaks):
    parts = [part or f"Word{index}x" for index, part in enumerate(parts)]
    text = "".join(parts)
    pages = (0, *sorted(len("".join(parts[:index])) for index in breaks))
    passages = split_passages(Converted(text, pages=pages))
    spans = [span for passage in passages for span in passage.sentences]
    assert all(before.end <= after.start for before, after in pairwise(spans))
    assert all(0 <= start < end <= len(text) and text[start:end] == text[start:end].strip() for start, end in spans)
    for passage in passages:
        assert (passage.start, passage.end) == (passage.sentences[0].start, passage.sentences[-1].end)
        assert pages[passage.page - 1] <= passage.start < passage.end <= (*pages, len(text))[passage.page]
        assert width(text[slice(*passage.sentences[0])]) <= 2000
    reachable = " ".join([*(text[start:end] for start, end in spans), *(" ".join(p.section) for p in passages)])
    outside_fence_info = re.sub(r"(```|~~~).*", "", text)
    assert set(re.findall(r"Word\d+x", outside_fence_info)) <= set(re.findall(r"Word\d+x", reachable))
