"""Settle what each ambiguous function word is doing: 没有, 会, 将, 要, 通过 and the question words."""

from hbrain.language.zh import Word
from hbrain.language.zh.dictionary import is_verb
from hbrain.svo.chinese.vocabulary import (
    ADVERBIAL_TAGS,
    CANONICAL,
    DE_TAGS,
    MODAL,
    MODALITIES,
    NEGATOR,
    NEGATORS,
    PREPOSITION_TAGS,
    QUANTIFIER,
    QUANTIFIERS,
    WH,
    YES_NO,
    Phrase,
    find,
    form_at,
    implied,
    joined,
    listed,
    retagged,
    tag_at,
)

WH_WORDS = listed("who_what", "which", "when", "where", "why", "how", "what_then")
_PREDICATE_OPENERS = ADVERBIAL_TAGS | PREPOSITION_TAGS | {"SB", "VC", "VE", "VA"}
_DETERMINED = DE_TAGS | {"DT", "M", "JJ"}


def settled(words: Phrase, *, asking: bool) -> Phrase:
    """One comma-free stretch of words, retagged. Question words ask only if the sentence does."""
    words = _without_echoes(words)
    for place in reversed(range(len(words))):  # a word's job depends mostly on what follows it
        word = words[place]
        if asking and word.lemma in listed("weak_all") and find(words[:place], listed("which_one")) is not None:
            words[place] = implied("all", "AD")  # 哪个班的学生都交了 asks for the class in which all did
            continue
        tag = WH if asking and word.lemma in WH_WORDS else _tag(words, place)
        if tag and tag != word.tag:
            words[place] = retagged(word, tag, float(tag in ("VV", "VE", "VC")))
    return words


def _may_be_verb(word: Word) -> bool:
    return word.verbal > 0.15 or (word.tag in ("NN", "JJ", "P") and is_verb(word.lemma))


def _without_echoes(words: Phrase) -> Phrase:
    """V不V, as a yes/no marker and the verb."""
    for place in range(1, len(words) - 1):
        before, word, after = words[place - 1 : place + 2]
        if word.lemma in NEGATORS and after.lemma.startswith(before.lemma) and before.tag != "PU":
            verb = retagged(after, "VA") if after.tag == "VA" else retagged(after, "VV", 1.0)
            return [*words[: place - 1], joined([before, word], YES_NO), verb, *words[place + 2 :]]
        if word.lemma in listed("yes_no") and word.lemma[0] == CANONICAL["have"] and not _has_verb(words, place + 1):
            return [*words[: place + 1], implied("have"), *words[place + 1 :]]
        if word.lemma in listed("yes_no") and word.lemma[0] == CANONICAL["copula"] and not _has_verb(words, place + 1):
            return [*words[: place + 1], implied("copula"), *words[place + 1 :]]
    return list(words)


def _tag(words: Phrase, place: int) -> str:
    """The tag that the word needs, or "" to leave it."""
    form = words[place].lemma
    if words[place].tag == "M" and form not in QUANTIFIERS:
        return ""
    if form in listed("yes_no"):
        return YES_NO
    if form in listed("have_not"):
        return _have_not(words, place)
    if _denies_all(words, place):
        return NEGATOR if form in listed("is_not") else "AD"
    if form in listed("is_not"):
        return NEGATOR if _opens_predicate(words, place + 1) and not _has_de(words, place) else "VC"
    if form in NEGATORS:
        return NEGATOR
    if form in MODALITIES or form in listed("weak_modals"):
        return _modal(words, place)
    if form in QUANTIFIERS or form in listed("proportions"):
        return _quantifier(words, place)
    return _preposition(words, place) or _particle(words, place)


def _denies_all(words: Phrase, place: int) -> bool:
    """并非所有人都来了 and 不是所有人都来了 have no copula."""
    form = words[place].lemma
    is_denial = form in listed("is_not") or (form == CANONICAL["copula"] and form_at(words, place - 1) in NEGATORS)
    return is_denial and tag_at(words, place + 1) == QUANTIFIER and find(words, listed("weak_all"), place) is not None


def _preposition(words: Phrase, place: int) -> str:
    word, form = words[place], words[place].lemma
    if form in listed("ba"):
        takes_noun = not _opens_predicate(words, place + 1) or tag_at(words, place + 2) in DE_TAGS
        return "BA" if (takes_noun or word.tag == "BA") and _has_verb(words, place + 2) else "AD"
    if form in listed("bei") or (form in listed("passive_pivots") and _is_passive_pivot(words, place)):
        return "LB"
    if form in listed("agent_markers", "about") or (form == CANONICAL["than"] and place < len(words) - 2):
        return "P"
    if form in listed("then_adverbs") and form_at(words, place - 1) in MODALITIES:
        return "P" if _has_verb(words, place + 2) else ""  # 可以就工资协商
    return "LC" if form in listed("when_closers", "after_closers") and place else ""


def _particle(words: Phrase, place: int) -> str:
    form = words[place].lemma
    if form in listed("de"):
        return "" if words[place].tag in DE_TAGS else "DEC"
    if form == CANONICAL["have"] and _introduces_subject(words, place):
        return QUANTIFIER
    if words[place].tag == "AD" and form_at(words, place - 1) in listed("ba") and tag_at(words, place + 1) == "NN":
        return "JJ"  # 把可疑交易
    if form in listed("verb_joiners"):
        return "AD"
    if form in listed("before_passive_verb") and _is_sure_verb(words, place + 1) and _follows_disposal(words, place):
        return "AD"
    if form in listed("experiential") and place:
        return "AS" if words[place - 1].verbal > 0.5 else "JJ" if tag_at(words, place + 1) == "VA" else ""
    if form in listed("only"):
        is_adverb = _has_verb(words, place + 1, sure=True) or any(later.tag == MODAL for later in words[place:])
        return "AD" if is_adverb else "VE"
    return ""


def _follows_disposal(words: Phrase, place: int) -> bool:
    markers = listed("ba", "bei", "passive_pivots")
    return any(word.lemma in markers for word in words[:place]) and words[place - 1].verbal < 0.5


def _is_passive_pivot(words: Phrase, place: int) -> bool:
    """这篇稿件让编辑退回了 and 杯子叫他给摔了 are passives."""
    if tag_at(words, len(words) - 1) != "AS" or not _is_sure_verb(words, len(words) - 2) or not place:
        return False
    is_transitive = words[-2].lemma not in listed("intransitives") and find(words, listed("ba"), place) is None
    return is_transitive and (words[-3].lemma in listed("before_passive_verb") or tag_at(words, 1) == "M")


def _introduces_subject(words: Phrase, place: int) -> bool:
    """有学生提交了报告."""
    if any(word.tag not in ("AD", "NT", "CS") for word in words[:place]) or _has_de(words, place):
        return False
    return tag_at(words, place + 1) in ("NN", "CD") and _has_verb(words[:-1], place + 2, sure=True)


def _have_not(words: Phrase, place: int) -> str:
    """没有 negates a verb, quantifies the subject of one, or is the verb."""
    if _opens_predicate(words, place + 1) and tag_at(words, place + 2) not in DE_TAGS:
        return NEGATOR
    is_modifier = any(word.tag in DE_TAGS | {"LC"} for word in words[place + 2 : place + 4]) and not place
    return QUANTIFIER if _has_verb(words, place + 2, sure=True) and not is_modifier else "VE"


def _modal(words: Phrase, place: int) -> str:
    form = words[place].lemma
    if form not in listed("weak_modals"):
        is_noun = tag_at(words, place - 1) in DE_TAGS and place == len(words) - 1
        return MODAL if not is_noun and (_has_verb(words, place + 1) or form not in listed("decrees")) else ""
    if form in listed("weak_shoulds") and form_at(words, place - 1) not in NEGATORS | listed("then_adverbs"):
        return MODAL if tag_at(words, place + 1) in ("BA", WH) else ""
    if tag_at(words, place - 1) in DE_TAGS and words[place].verbal < 0.5:
        return ""
    if form in listed("weak_musts") and words[place].tag == "DER":
        return ""
    return MODAL if _opens_predicate(words, place + 1) or tag_at(words, place + 1) == WH else ""


def _quantifier(words: Phrase, place: int) -> str:
    if place == len(words) - 1 and tag_at(words, place - 1) in DE_TAGS | {"M", "OD"}:
        return "NN"  # 第二部分
    return "AD" if words[place].lemma in listed("all_adverbs") and _is_sure_verb(words, place + 1) else QUANTIFIER


def _opens_predicate(words: Phrase, place: int) -> bool:
    if place >= len(words):
        return False
    return words[place].tag in _PREDICATE_OPENERS or _may_be_verb(words[place])


def _is_sure_verb(words: Phrase, place: int) -> bool:
    if place >= len(words) or tag_at(words, place - 1) in _DETERMINED or tag_at(words, place + 1) in DE_TAGS:
        return False
    return words[place].verbal > 0.6 or (is_verb(form_at(words, place)) and words[place].verbal > 0.25)


def _has_verb(words: Phrase, start: int, *, sure: bool = False) -> bool:
    if sure:
        return any(
            _is_sure_verb(words, place) or words[place].lemma in listed("coverbs") for place in range(start, len(words))
        )
    return any(_may_be_verb(word) or word.tag == "VA" for word in words[start:])


def _has_de(words: Phrase, start: int) -> bool:
    return any(word.tag in DE_TAGS for word in words[start:])
