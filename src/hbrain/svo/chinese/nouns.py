"""Noun phrases as concepts. Only the words count, so that a phrase is the same concept wherever it stands."""

import dataclasses
from itertools import pairwise
from typing import NamedTuple

from msgspec.structs import replace

from hbrain.domain.propositions import ASKED, Concept, Quantifier
from hbrain.language.zh import Word
from hbrain.language.zh.dictionary import word_class
from hbrain.svo.chinese.vocabulary import (
    CANONICAL,
    DE_TAGS,
    QUANTIFIER,
    QUANTIFIERS,
    WH,
    Phrase,
    find,
    first,
    implied,
    joined,
    last_de,
    listed,
    tag_at,
)

MOST_CONJUNCTS = 3
"""The longest list of which each item gets an action of its own."""

_SILENT_TAGS = frozenset({"PU", "AS", "SP", "P", "BA", "LB", "SB", "MSP", "DEV", "DER", "CC", "ETC", "VC"})
_LONGEST_NAME = 4
_QUOTES = '“”"「」『』《》'


class Nominal(NamedTuple):
    """A noun phrase: one concept for each of its conjuncts."""

    concepts: tuple[Concept, ...] = ()
    quantifier: Quantifier | None = None
    others: tuple[Concept, ...] = ()
    """The items after the first, in a list that is long or could be bracketed in several ways."""

    @property
    def members(self) -> tuple[Concept, ...]:
        return self.concepts + self.others


def nominal(words: Phrase) -> Nominal:
    words, quantifier = _without_quantifier(words)
    concepts = tuple(found for conjunct in _conjuncts(words) if (found := concept(conjunct)))
    if len(concepts) > MOST_CONJUNCTS or not _is_plain_list(words):
        return Nominal(concepts[:1], quantifier, concepts[1:])
    return Nominal(concepts, quantifier)


def concept(words: Phrase) -> Concept | None:
    """The phrase as one concept: its last word, with each 的-phrase and each other word as an attribute."""
    edges = [-1, *(place for place, word in enumerate(words) if word.tag in DE_TAGS), len(words)]
    parts = [part for start, end in pairwise(edges) if (part := _compound(words[start + 1 : end]))]
    if len(parts) > 1 and parts[-1].core in listed("one_of"):
        parts.pop()
    if not parts:
        return None
    *attributes, head = parts
    return replace(head, modifiers=(*attributes, *head.modifiers)) if attributes else head


def is_time(words: Phrase) -> bool:
    if words and words[0].tag == WH:
        return words[0].lemma in listed("when") or words[-1].lemma in listed("time_units")
    return bool(words) and all(word.tag == "NT" for word in words)


def _without_quantifier(words: Phrase) -> tuple[Phrase, Quantifier | None]:
    place = first(words, lambda word: word.tag == QUANTIFIER)
    if place is None or any(word.verbal > 0.8 or word.lemma in listed("conjunctions") for word in words[:place]):
        return words, None
    form = words[place].lemma
    if form in listed("proportions"):
        return words, "some"
    rest = words[place + 1 :]
    while rest[1:] and (rest[0].tag in DE_TAGS | {"M", QUANTIFIER} or rest[0].lemma in listed("articles")):
        rest = rest[1:]  # 没有任何一个司机, 所有的学生
    owner = [*words[:place], implied("of", "DEG")] if place else []  # 哪个班所有学生
    return owner + rest, QUANTIFIERS.get(form, "none" if form in listed("have_not") else "some")


def _is_plain_list(words: Phrase) -> bool:
    """Short items with no 的 or 等 among them, whose edges are beyond doubt."""
    is_short = all(len(item) <= 2 for item in _items(words))
    return is_short and not any(word.tag in DE_TAGS | {"ETC", "CD", "VA"} for word in words)


def _conjuncts(words: Phrase) -> list[Phrase]:
    """`A的B和C` is A's B and A's C, `A的B和C的D` two phrases, and `A和B的C` one."""
    parts = _items(words)
    if len(parts) < 2 or parts[0][-1].tag == "CD" or any(word.tag == WH for word in parts[-1][1:]):  # 苹果和香蕉哪个
        end = find(words, listed("and_so_on"), 1)
        return [words[:end] if end and words[end - 1].tag == "NR" and tag_at(words, end + 1) not in DE_TAGS else words]
    if (de := last_de(words)) and not _are_apart(parts):
        return [words[: de + 1] + part for part in _conjuncts(words[de + 1 :])]
    return [part[: find(part, listed("and_so_on"))] for part in parts if part[-1].tag not in DE_TAGS]


def _items(words: Phrase) -> list[Phrase]:
    joints = [place for place, word in enumerate(words) if word.lemma in listed("conjunctions")]
    return [words[start + 1 : end] for start, end in pairwise([-1, *joints, len(words)]) if end > start + 1]


def _are_apart(parts: list[Phrase]) -> bool:
    """Whether the last 的 of a list belongs to one item alone."""
    owned = [any(word.tag in DE_TAGS for word in part) for part in parts]
    if owned[0]:
        return any(owned[1:])
    is_relative = parts[0][0].tag in ("P", "VV") or any(word.tag == "ETC" for part in parts for word in part)
    return len(parts) > 2 and owned[-1] and parts[-1][0].tag != "NR" and not is_relative


def _compound(words: Phrase) -> Concept | None:
    asked = first(words, lambda word: word.tag == WH)
    if asked is not None:
        return _asked(words[asked], words[:asked], words[asked + 1 :])
    kept = _with_names_whole(_content(words))
    while len(kept) > 1 and kept[-1].lemma in listed("one_of", "and_so_on", "idle_tails", "itself"):
        kept.pop()
    if len(kept) > 2 and kept[-1].tag == "M" and kept[-2].tag == "CD" and kept[-3].tag == "NN":
        kept = [*kept[:-3], *kept[-2:], kept[-3]]  # 车站19座
    if len(kept) > 1 and kept[-1].tag == "LC":
        last = kept.pop()
        if last.lemma in listed("before_closers", "after_closers"):  # 用工前 is not 用工后
            kept.insert(0, dataclasses.replace(last, text=last.text[-1]))
    if not kept:
        return None
    *attributes, head = map(_single, kept)
    return replace(head, modifiers=tuple(attributes)) if attributes else head


def _asked(word: Word, before: Phrase, after: Phrase) -> Concept:
    if word.lemma in listed("when", "where"):
        return Concept(ASKED, (Concept(CANONICAL["time" if word.lemma in listed("when") else "place"]),))
    while after and (
        after[0].lemma in listed("articles")
        or (
            after[0].tag == "M"
            and (after[1:] or before or word.lemma in listed("which_one"))
            and not is_time([word, *after])
        )
    ):
        after = after[1:]
    kind = _compound([one for one in before + after if one.tag != WH])
    return Concept(ASKED, (kind,) if kind else ())


def _content(words: Phrase) -> Phrase:
    """Without punctuation, particles and articles: 这笔贷款 and 一笔贷款 are 贷款."""
    kept: Phrase = []
    for place, word in enumerate(words):
        is_article = word.lemma in listed("articles") and place + 1 + (tag_at(words, place + 1) == "M") < len(words)
        is_its_measure = word.tag == "M" and place and words[place - 1].lemma in listed("articles")
        is_idle = word.tag == "AD" and word.lemma in listed("idle_adverbs")
        if is_its_measure and word.lemma in listed("time_units") and words[place - 1].tag == "CD":
            kept += [words[place - 1], word] if words[place - 1] not in kept else [word]
        elif not (is_article or is_idle or word.tag in _SILENT_TAGS or (is_its_measure and place + 1 < len(words))):
            kept.append(word)
    return kept


def _with_names_whole(words: Phrase) -> Phrase:
    whole: Phrase = []
    place = 0
    while place < len(words):
        end = _end_of_name(words, place) or _end_of_date(words, place)
        whole.append(joined(words[place:end], "NT" if words[place].tag == "NT" else "NR") if end else words[place])
        place = end or place + 1
    return whole


def _end_of_name(words: Phrase, start: int) -> int:
    """A name runs on to a word such as 公司 or 大学, or to a model number. Zero if no such name starts here."""
    word = words[start]
    is_coined = (
        word.tag in ("NN", "JJ") and len(word.lemma) == 2 and not word_class(word.lemma) and not word.lemma.isascii()
    )
    if not (word.tag == "NR" or is_coined) or word.lemma[0] in _QUOTES:
        return 0
    end = 0
    for place in range(start + 1, min(len(words), start + _LONGEST_NAME)):
        this = words[place]
        if this.start != words[place - 1].end or this.tag not in ("NN", "NR", "JJ", "VV"):
            break
        is_model = this.lemma.isascii() and not this.lemma.isalpha() and place == start + 1
        if this.lemma in listed("institutions") or is_model:
            end = place + 1
        elif end:
            break
    return end


def _end_of_date(words: Phrase, start: int) -> int:
    end = first(words, lambda word: word.tag != "NT", start)
    end = len(words) if end is None else end
    return end if end > start + 1 else 0


def _single(word: Word) -> Concept:
    return Concept(word.text.strip(_QUOTES) or word.text, role="entity" if word.tag == "NR" else "concept")
