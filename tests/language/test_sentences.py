from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from hbrain.language.script import width
from hbrain.language.sentences import LONGEST, plain, split_sentences


@pytest.mark.parametrize(
    "sentences",
    [
        ["Dr. Ortiz paid 3.5 dollars.", "Was it enough?", "Yes!"],
        ["J. R. Hale joined Orbix Inc. in May.", "He left for the U.S.", "The firm closed."],
        ['She said "Stop."', "Nobody did.[2]", "It rained."],
        ["他与P. B. Van合作。", "她说：“好。”", "真的吗？"],
        ["论文由Dr. Ortiz撰写。", "Ortiz signed it."],
        ["Bring saws, files, etc.\nand a lamp."],
    ],
)
def test_sentences_end_where_a_reader_would_stop(sentences):
    text = " ".join(sentences)
    assert [text[start:end] for start, end in split_sentences(text)] == sentences


@pytest.mark.parametrize("text", ["one clause after another, " * 99, "果园" * 999, "x" * 3000])
def test_an_endless_sentence_is_cut(text):
    assert all(width(text[start:end]) <= LONGEST for start, end in split_sentences(text))


@pytest.mark.parametrize(
    ("markdown", "words"),
    [
        ("**Bold** and [a link](https://example.org/a_(b))", "Bold and a link"),
        ("`snake_case` is 2 * 3, \\*not\\* _this_", "snake_case is 2 * 3, *not* this"),
        ("See [[Kiln log]] and [[people/Mira|Mira]].[^1]", "See Kiln log and Mira."),
        ("![A kiln \\[old\\]](kiln.png)", "A kiln [old]"),
        ("<td>one</td><td>two<br>three</td>", "one two three"),
        ("年度报\n告", "年度报告"),
    ],
)
def test_plain_is_what_a_reader_sees(markdown, words):
    assert plain(markdown) == words


@settings(max_examples=200, deadline=None)
@given(st.lists(st.sampled_from([*'aB1 .!?。；：\n"”)*果😀', "Dr", "etc", "word " * 90])).map("".join) | st.text())
def test_sentences_cover_the_text_in_order(text):
    spans = split_sentences(text)
    assert all(before.end <= after.start for before, after in pairwise(spans))
    assert "".join("".join(text[start:end] for start, end in spans).split()) == "".join(text.split())
