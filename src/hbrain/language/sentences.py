"""Split a paragraph into sentences, and strip one down to the words that a reader sees."""

import html
import re
from collections.abc import Iterator
from itertools import pairwise

from hbrain.domain.source import Span
from hbrain.language.lexicon import lexicon
from hbrain.language.script import HAN, width

LONGEST = 700
"""A sentence wider than this is cut at its best pause, so that a quote stays readable and a parse quick."""

_WORDS = lexicon(__file__, "sentences")
_ABBREVIATIONS, _CLOSING, _OPENERS = (
    frozenset(_WORDS[k]) for k in ("abbreviations", "closing_abbreviations", "openers")
)

_CLOSERS = "\"'”’」』）》)\\]*_"
_STOP = re.compile(
    rf"[。！？｡]+[”’」』）*_]*|(?<=[{HAN}])[!?]+|(?<=[{HAN}])\.(?=[{HAN}])|[；：][ \t]*(?=\n)"
    rf"|(?<![.!?])(?P<latin>[.!?]+)[{_CLOSERS}]*(?:\[\d+\])*(?=\s)"
)
_LAST_WORD = re.compile(rf"[^\W{HAN}]{{0,12}}$")
_NEXT_WORD = re.compile(r"(?P<gap>\s+)[\"'“‘(\[*_]*(?P<word>\w*)")
_PAUSES = [re.compile(pause) for pause in (r"\n", r"[;；]", r"[，：]|[,:]\s", r"[\s、]")]

_MARKUP = re.compile(
    r"\\(?P<escaped>[!-/:-@\[-`{-~])"
    r"|(?<!`)`++(?P<code>[^`]++)`+"
    r"|!?\[\[(?:[^\[\]|]*\|)?(?P<note>[^\[\]|]+)\]\]|\[\^\w+\]:?"
    r"|!?\[(?P<label>(?:\\.|[^\[\]\\]){0,2000})\]\((?:[^()\s]++|\([^()\s]*+\))*+(?: \"[^\"]*\")?\)"
    r"|<!--(?:(?!<!--).)*?-->|</?(?:a|b|em|font|i|img|kbd|mark|small|span|strong|sub|sup|u)\b[^<>]*>"
    r"|(?P<gap></?(?:br|center|details|div|h[1-6]|hr|li|[ou]l|p|summary|table|tbody|t[dhr]|thead)\b[^<>]*>)"
    r"|(?<![\d\s])\*+|\*+(?![\d\s])|\*\*|~~|(?<!\w)_+(?=\w)|(?<=[^\W_])_++(?!\w)"
    r"|^[ \t]*(?:>[ \t]?)+|^[ \t]*(?:[-*+]|#{1,6})[ \t]+",
    re.MULTILINE,
)
_MARKUP_SIGN = re.compile(r"[\\`\[<*~_\n]")
"""Most sentences have none, and are spared the long expression above."""
_WRAP_IN_CHINESE = re.compile(rf"(?<=[{HAN}，、；：])[ \t]*+\n\s*+(?=[{HAN}])")


def split_sentences(text: str, start: int = 0, end: int | None = None) -> list[Span]:
    """The sentences of the paragraph `text[start:end]`, without the space between them."""
    end = len(text) if end is None else end
    stops = [stop.end() for stop in _STOP.finditer(text, start, end) if _ends_sentence(text, stop, start, end)]
    spans = (trimmed(text, *span) for pair in pairwise([start, *stops, end]) for span in _within_limit(text, *pair))
    return [span for span in spans if span.start < span.end]


def plain(markdown: str) -> str:
    """One line of text, without inline markup or link targets."""
    is_marked = _MARKUP_SIGN.search(markdown) or markdown.lstrip().startswith((">", "#", "+", "-"))
    text = html.unescape(_MARKUP.sub(_shown, markdown) if is_marked else markdown)
    return " ".join((_WRAP_IN_CHINESE.sub("", text) if "\n" in text else text).split())


def _shown(markup: re.Match[str]) -> str:
    if markup["label"]:
        return plain(markup["label"])
    return markup["escaped"] or markup["code"] or markup["note"] or (" " if markup["gap"] else "")


def _ends_sentence(text: str, stop: re.Match[str], start: int, end: int) -> bool:
    following = _NEXT_WORD.match(text, stop.end(), end)
    if not stop["latin"] or not following:
        return True
    last = _LAST_WORD.search(text, max(start, stop.start() - 12), stop.start())
    word = last[0] if last else ""
    if word.isdigit() and last and (last.start() == start or text[last.start() - 1] == "\n"):
        return False  # the number of a list item
    if stop[0] == "." and word.lower() in _ABBREVIATIONS:
        return False
    if "\n" in following["gap"] and len(word) != 1 and word.lower() not in _CLOSING:
        return True
    if stop[0] == "." and (word.lower() in _CLOSING or (len(word) == 1 and word.isascii() and word.isalpha())):
        return following["word"] in _OPENERS
    return not following["word"][:1].islower()


def _within_limit(text: str, start: int, end: int) -> Iterator[tuple[int, int]]:
    while width(head := text[start : min(end, start + LONGEST + 1)]) > LONGEST:
        room = start + LONGEST * len(head) // width(head)
        earliest = start + (room - start) // 4
        pauses = (list(pause.finditer(text, earliest, room)) for pause in _PAUSES)
        cut = next((found[-1].end() for found in pauses if found), room)
        yield start, cut
        start = cut
    yield start, end


def trimmed(text: str, start: int, end: int) -> Span:
    piece = text[start:end]
    return Span(end - len(piece.lstrip()), start + len(piece.rstrip()))
