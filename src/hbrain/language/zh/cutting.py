"""Cut a sentence into words of the size that the tagger was trained on.

A dictionary cuts a phrase alike wherever it stands, which a statistical segmenter does not. But jieba glues
function words to their neighbours and splits off suffixes, so its cuts are repaired here.
"""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from hbrain.language.lexicon import any_of
from hbrain.language.script import HAN, jieba, simplified
from hbrain.language.zh.dictionary import GATE_WORDS, WHOLE, WORDS, is_verb, word_class

_HALF_WIDTH = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F) if chr(code).isalnum() or chr(code) in "％．／"}
_ONE_FORM = _HALF_WIDTH | str.maketrans(",;:?!()「」『』", "，；：？！（）“”“”")

_DIGITS = "〇零一二两三四五六七八九十百千万亿"
_NUMBER = rf"\d+(?:[.，]\d{{3}}(?!\d)|[.：]\d+)*[%‰]?[十百千万亿多余]*|百分之[{_DIGITS}点]+"
NUMERAL = re.compile(rf"第?(?:{_NUMBER}|[{_DIGITS}几数半][{_DIGITS}几多余]*)")
DATE = re.compile(
    rf"(?:\d{{3,4}}|[{_DIGITS}]{{4}})年[代度]?|(?:\d\d?|十?[一二三四五六七八九十])(?:月份?|世纪)|(?<=月)[\d{_DIGITS}]{{1,3}}[日号]"
)
_ATOM = re.compile(
    rf"(?P<date>{DATE.pattern})|《[^《》]{{1,40}}》|“[^“”，。！？；]{{1,8}}”|\"[^\"，。！？；]{{1,8}}\""
    r"|\d*[A-Za-zÀ-ɏ][A-Za-zÀ-ɏ\d]*(?:(?:[-_./'&@]| (?=[A-Za-z\d]))[A-Za-zÀ-ɏ\d]+)*[+#]*"
    rf"|第?(?:{_NUMBER})"
)
_RUN = re.compile(rf"[{HAN}]+(?:·[{HAN}]+)*|\S")
_COUNTED = re.compile(rf"({NUMERAL.pattern}|[这那哪每某各])({any_of(WORDS['measures'].split())})")
_POINTED = re.compile(rf"[这那哪每]一{any_of(WORDS['measures'].split())}?")
_CLINGING, _SUFFIXES = WORDS["clinging"], WORDS["suffixes"]
_BARE_VERBS = WORDS["bare_verbs"]
_FOREIGN = frozenset(WORDS["foreign"])
_NEGATED = re.compile("([不未没])(.+)")
_GRADED = re.compile("[太很更较](.)")
_LONGEST_JOIN = 4


class Cut(NamedTuple):
    form: str
    start: int


def spelling(text: str) -> str:
    """The text in simplified characters and one form of each sign, character for character."""
    simple = simplified(text)
    if len(simple) != len(text):
        simple = "".join(simplified(character)[0] for character in text)
    return simple.translate(_ONE_FORM)


def cut(text: str) -> list[Cut]:
    """Titles, short quotations, dates, numbers and Latin words are one word each. Spaces are left out."""
    cuts: list[Cut] = []
    done = 0
    for atom in _ATOM.finditer(text):
        cuts += [*_between(text, done, atom.start()), Cut(atom[0], atom.start())]
        done = atom.end()
    return cuts + list(_between(text, done, len(text)))


def _between(text: str, start: int, end: int) -> Iterator[Cut]:
    for run in _RUN.finditer(text, start, end):
        offset = run.start()
        for word in _joined([part for piece in jieba().cut(run[0]) for part in _parts(piece)]):
            yield Cut(word, offset)
            offset += len(word)


@lru_cache(maxsize=1 << 16)
def _parts(word: str) -> tuple[str, ...]:
    if len(word) == 1 or word in WHOLE:
        return (word,)
    if _POINTED.fullmatch(word):
        return word[0], *_parts(word[1:])
    if word in WORDS["apart"]:
        return tuple(WORDS["apart"][word].split())
    if (counted := _COUNTED.fullmatch(word)) and not word_class(word).startswith("n"):
        return counted.groups()
    place = _seam(word) if word_class(word) else _seam_of_unknown(word)
    return _parts(word[:place]) + _parts(word[place:]) if place else (word,)


def _seam(word: str) -> int:
    """Where a dictionary entry is really two words: 不/收, 交/了, 数据/传输. Zero if it is one."""
    if (negated := _NEGATED.fullmatch(word)) and (is_verb(negated[2]) or word_class(negated[2]) == "a"):
        return 1
    if word[0] == "谁" or (len(word) == 3 and word[0] == word[2] and word[1] in "不没"):
        return 1
    if (graded := _GRADED.fullmatch(word)) and word_class(graded[1]) == "a" and not word_class(word).startswith("n"):
        return 1
    if word[-1] in "了着" and is_verb(word[:-1]):
        return len(word) - 1
    if len(word) == 3 and word_class(word[0]) == "v" and word_class(word[1:]) == "ns" and word[-1] not in _SUFFIXES:
        return 1  # 赴/美国
    if len(word) == 3 and word[0] in _BARE_VERBS and word_class(word[1:]) == "n" and not word_class(word[:2]):
        return 1  # 含/酒精
    if word_class(word) in ("nr", "nrt", "nrfg", "ns", "nt") or (word_class(word) == "i" and not is_verb(word[:2])):
        return 0
    places = (2, len(word) - 2) if len(word) > 3 else ()
    return next((place for place in places if word_class(word[:place]) and word_class(word[place:])), 0)


def _seam_of_unknown(word: str) -> int:
    """A word that jieba guessed at is usually a name, but may have a function word stuck to it."""
    if word[0] in _CLINGING or (len(word) > 2 and word_class(word[1:]) and word_class(word[0]) in ("v", "d")):
        return 1
    if len(word) > 2 and word[0] in _BARE_VERBS and not word_class(word[:2]):
        return 1
    return len(word) - 1 if word[-1] in _CLINGING or (len(word) > 2 and word[-1] in _BARE_VERBS) else 0


def _joined(words: list[str]) -> list[str]:
    joined: list[str] = []
    place = 0
    while place < len(words):
        sizes = range(min(_LONGEST_JOIN, len(words) - place), 1, -1)
        size = next((size for size in sizes if "".join(words[place : place + size]) in WHOLE), 1)
        word = "".join(words[place : place + size])
        place += size
        if joined and _has_strayed(joined[-1], word):
            joined[-1:] = [joined[-1][0], joined[-1][1] + word]
        elif joined and len(joined[-1]) == 1 and len(word) == 2 and _is_misread(joined[-1] + word[0], word[1]):
            joined[-1:] = [joined[-1] + word[0], word[1]]
        elif joined and _continues(joined[-1], word):
            joined[-1] += word
        else:
            joined.append(word)
    return joined


def _has_strayed(last: str, word: str) -> bool:
    """收年/费 is 收/年费."""
    return len(last) == 2 and not word_class(last) and is_verb(last[0]) and bool(word_class(last[1] + word))


def _is_misread(word: str, stray: str) -> bool:
    """宕/机会 is 宕机/会, where words.toml has a word that jieba lacks."""
    return word in WHOLE and word[0] not in _CLINGING and (stray in _CLINGING or stray in WORDS["stray_verbs"])


def _continues(last: str, word: str) -> bool:
    if NUMERAL.fullmatch(last):
        return bool(NUMERAL.fullmatch(last + word))
    if word in _BARE_VERBS:
        return False
    if _is_foreign(last, word) or _is_full_name(last, word):
        return True
    if (
        len(word) > 1
        or (last in WHOLE and not word_class(last).startswith(("n", "v")))
        or last in GATE_WORDS
        or last in _CLINGING
    ):
        return False
    if len(last) == 2:
        return word in _SUFFIXES and word_class(last)[:1] not in ("d", "r", "c", "p", "t", "f", "m")
    return (
        len(last) == 1 and word not in _CLINGING and _is_bound(word) and (_is_bound(last) or last in WORDS["colours"])
    )


def _is_foreign(last: str, word: str) -> bool:
    """Two pieces of one transliterated name."""
    if last[-1] == "·" or word == "·":
        return last not in _CLINGING and word not in _CLINGING
    is_spelt = all(character in _FOREIGN for character in last + word) and len(last + word) > 2
    return is_spelt and not (last in WHOLE or word in WHOLE) and (len(word) == 1 or not word_class(last + word))


def _is_full_name(last: str, word: str) -> bool:
    """周成/建 and 孙/叔平."""
    if last in WORDS["double_surnames"]:
        return len(word) == 1 and word not in _CLINGING
    if len(last + word) != 3 or last[0] not in WORDS["surnames"] or last in WHOLE or word in WHOLE:
        return False
    if len(last) == 1:
        return word_class(word) in ("", "nr", "nrt") and word_class(last) in ("nr", "ns", "zg", "ng")
    return word_class(last) in ("", "nr", "nrfg") and word not in _CLINGING and _is_bound(word)


def _is_bound(character: str) -> bool:
    """Two stray characters of nouns are one word that the dictionary lacks."""
    return word_class(character)[:1] in ("n", "g", "j", "z", "x", "")
