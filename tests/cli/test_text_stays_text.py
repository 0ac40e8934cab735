import json

import pytest
from rich.cells import cell_len
from rich.text import Text

from hbrain.cli.render import cited, fields, heading, styled, table
from hbrain.cli.terminal import echo, echo_json, warn, write
from hbrain.domain.results import Citation

CODES = "\x1b[2J \x1b]0;title\x07 \x9b31m \r \x08 \u202e \u2066"
MARKUP = "[bold]x[/red] :smile: [link=y]z"
UNRULY = f"{MARKUP} {CODES} end"
CITATION = Citation(document=UNRULY, title=UNRULY, section=UNRULY, page=1, start=0, end=1, quote=UNRULY)


@pytest.fixture(autouse=True)
def plain_terminal(monkeypatch):
    for name in ("COLUMNS", "FORCE_COLOR", "TTY_COMPATIBLE"):
        monkeypatch.delenv(name, raising=False)


@pytest.mark.parametrize(
    "piece",
    [
        UNRULY,
        Text(UNRULY),
        heading(UNRULY),
        styled((UNRULY, "bold")),
        table([UNRULY], [[UNRULY]]),
        fields({UNRULY: UNRULY}),
        cited(CITATION),
    ],
    ids=["string", "text", "heading", "styled", "table", "fields", "citation"],
)
def test_no_piece_turns_text_into_markup_or_control_codes(piece, capsys):
    echo(piece)
    out = capsys.readouterr().out
    assert MARKUP in out
    assert out.replace("\n", "").isprintable()


def test_warnings_and_streamed_text_hold_no_control_codes(capsys):
    warn(f"{UNRULY}\nsecond line")
    write(UNRULY)
    out, err = capsys.readouterr()
    assert MARKUP in out
    assert MARKUP in err
    assert (out + err.removesuffix("\n")).isprintable()


def test_json_is_exact_and_holds_no_control_codes(capsys):
    echo_json([CITATION, "温度≤5℃"], indent=None)
    out = capsys.readouterr().out
    assert json.loads(out)[0]["quote"] == UNRULY
    assert "温度≤5℃" in out
    assert out.strip().isprintable()


@pytest.mark.parametrize("width", range(20, 30))
def test_chinese_fills_its_lines_and_none_starts_with_punctuation(width, capsys, monkeypatch):
    text = "本月 GPU 差旅报销上限为三千元，超出部分须经财务总监（王芳）批准，否则不予报销。"
    monkeypatch.setenv("COLUMNS", str(width))
    echo(text)
    lines = capsys.readouterr().out.splitlines()
    assert "".join(lines).replace(" ", "") == text.replace(" ", "")
    assert all(width - 6 <= cell_len(line) <= width for line in lines[:-1])
    assert not any(line[0] in "，。）" or line[-1] == "（" for line in lines)


def test_a_long_id_is_folded_and_never_cut_short(capsys, monkeypatch):
    monkeypatch.setenv("COLUMNS", "30")
    echo(table([""], [["x" * 70]]))
    assert "".join(capsys.readouterr().out.split()) == "x" * 70


def test_a_line_stays_whole_in_a_pipe(capsys):
    echo("word " * 100)
    assert capsys.readouterr().out == "word " * 99 + "word\n"
