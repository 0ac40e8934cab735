"""Recognise the chapters, articles and items that a text marks by their numbers alone."""

import re

from hbrain.documents.wrapping import is_closed
from hbrain.language.lexicon import lexicon
from hbrain.language.script import width

_WORDS = lexicon(__file__, "outline")
_ORDINAL = rf"第 ?{_WORDS['chinese_number']} ?"
_NUMBER = rf"[ \xa0]?(?:{_WORDS['english_number']})(?![\w-]|\.\d)"
_EMPHASIS = r"[*_]{0,3}"
# "Article 5 of the treaty" and "Section 2, which" are prose.
_THEN_A_TITLE = r"(?=[*_]*(?:[ \t]*$|[.:]|[ \t\xa0]+[-–—(\[*_\"“A-Z]|[–—]))"
_APART = r"(?P<apart>(?=[\s*_:：.．【（(]|$))?"

_ARTICLE = re.compile(
    rf"{_EMPHASIS}(?P<number>{_ORDINAL}(?:{_WORDS['chinese_article']})(?:{_WORDS['chinese_insertion']})?"
    rf"(?![*_]*(?:{_WORDS['reference']}))|(?:{_WORDS['english_article']}){_NUMBER}{_THEN_A_TITLE})"
    rf"{_APART}[ \t\u3000\xa0*_:：.．、–—-]*",
    re.MULTILINE,
)
_DIVISIONS = [
    re.compile(rf"{_EMPHASIS}(?:{_ORDINAL}(?:{chinese})|(?:{english}){_NUMBER}{_THEN_A_TITLE}){_APART}")
    for chinese, english in zip(_WORDS["chinese_divisions"], _WORDS["english_divisions"], strict=True)
]
_NOT_A_TITLE = re.compile(r"[。；，！？]|[.,;:：][*_]*$|\.{4}|…")
_TITLE_WIDTH = 120
_OPENS_NUMBERED = re.compile(rf"^[^\S\n]*({_ORDINAL}(?:{_WORDS['chinese_article']}))", re.MULTILINE)
_PAGE_NUMBER = re.compile(_WORDS["page_number"], re.IGNORECASE)

ITEM = re.compile(rf"(?P<bullet>{_WORDS['bullet']}[ \t\u3000]*)|{_WORDS['item']}")
CAPTION = re.compile(rf"{_EMPHASIS}{_WORDS['caption']}(?:[:：.．]|\s+[^a-z\s]|[*_]*$)")


def is_statute(text: str) -> bool:
    """Whether so many lines open with an article number that it needs no space after it to be one.

    Elsewhere, 第一条铁路 is "the first railway".
    """
    return len(set(_OPENS_NUMBERED.findall(text))) >= 3


def article(line: str, statute: bool = False) -> re.Match[str] | None:
    """The `number` with which a line opens an article. The match ends where the article's words begin."""
    found = _ARTICLE.match(line)
    return found if found and (statute or found["apart"] is not None or found["number"].isascii()) else None


def division_rank(line: str, statute: bool = False) -> int | None:
    """How deep the part, chapter or section lies that this line is the title of, counted from 0."""
    for rank, division in enumerate(_DIVISIONS):
        if (found := division.match(line)) and (statute or found["apart"] is not None):
            return rank if is_title(line) else None
    return None


def is_title(line: str) -> bool:
    return width(line) <= _TITLE_WIDTH and not _NOT_A_TITLE.search(line)


def starts_afresh(line: str, following: str) -> bool:
    """Whether the following line opens something new, although the one before is long enough to have wrapped."""
    if division_rank(line) is not None or division_rank(following) is not None:
        return True
    item = ITEM.match(following)
    if is_closed(line):
        return bool(item or article(following, statute=True))
    # "... as laid down in" may well wrap before "Article 5. The ...".
    opened = article(following)
    return bool((opened and not opened["number"].isascii()) or (item and (item["bullet"] or ITEM.match(line))))


def without_page_number(line: str, page: int) -> str:
    return re.sub(rf"^{page}\s|\s{page}$", "", _PAGE_NUMBER.sub("", line)).strip(" |·-–—,，/")
