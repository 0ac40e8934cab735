"""Tell a clause's own verbs from those that serve as nouns or sit in a relative clause."""

from hbrain.language.zh import Word
from hbrain.language.zh.dictionary import is_verb, word_class
from hbrain.svo.chinese.vocabulary import (
    ADVERBIAL_TAGS,
    CAUSAL,
    CAUSATIVE,
    COMPARING,
    DE_TAGS,
    GATE_TAGS,
    MODAL,
    PREPOSITION_TAGS,
    QUANTIFIER,
    REPORTING,
    WH,
    Phrase,
    form_at,
    listed,
    tag_at,
)

POSSIBLE, LIKELY, MARKED = 0.12, 0.8, 1.25
"""Scores of a verb: for want of a better one; on the tagger's word; with an aspect marker, modal or the like."""

GOVERNING = CAUSAL | CAUSATIVE | REPORTING | COMPARING
"""Verbs that are the main one even where a verb beside them is marked more clearly."""

TAKES_CLAUSE = GOVERNING | listed("pivots", "controls", "clause_takers")

_CONTENT_TAGS = frozenset({"VV", "VC", "VE", "VA", "NN", "NR", "JJ", "P", "AD"})
_NOUN_TAGS = frozenset({"NN", "NR", "PN", "JJ", "CD", "DT", WH, QUANTIFIER})
# How a neighbour's tag changes the score of a word that comes after it, or before it.
_AFTER = {"DEG": -0.7, "DEC": -0.7, "DT": -0.6, "JJ": -0.4, "M": -0.35, "CD": -0.3, "OD": -0.4, QUANTIFIER: -0.5}
_AFTER |= {"BA": -0.7, "P": -0.6, "CC": -0.3, "PU": -0.3, "AS": -0.5, "AD": 0.35, "MSP": 0.4, "DEV": 0.5, "LC": 0.15}
_BEFORE = {"DEG": -0.8, "DEC": -0.8, "LC": -0.3, "CC": -0.25, "PU": -0.3, "ETC": -0.5}
_EMBEDDED = 0.75


def verb_scores(words: Phrase) -> list[float]:
    """For each word, the evidence that it is a predicate of this clause."""
    scores = [_score(words, place) for place in range(len(words))]
    embedded: set[int] = set()
    for place, word in enumerate(words):
        if word.tag in DE_TAGS:
            embedded.update(_discount_relative(words, scores, place, embedded))
        elif word.tag == "LC" or word.lemma in listed("scope_nouns"):
            embedded.update(_discount_bracketed(words, scores, place))
    for place, word in enumerate(words):
        if word.tag in (MODAL, "BA", "LB") or word.lemma in listed("agent_markers"):
            _promote_governed(words, scores, place, embedded)
    return scores


def main_verb(words: Phrase, scores: list[float]) -> int | None:
    best = max(scores, default=0.0)
    if best < POSSIBLE:
        return None
    if (link := _causal_link(words, scores)) is not None:
        return link
    for place, score in enumerate(scores):
        if score == best or (score >= LIKELY + 0.15 and words[place].lemma in GOVERNING):
            return place
        if score >= LIKELY + 0.1 and _leads(words, scores, place):
            return place
    return None


def is_clause(words: Phrase) -> bool:
    """Whether words that could be a noun phrase tell of an event: 客户流失, but not 电池缺陷."""
    if len(words) < 2:
        return bool(words) and words[0].lemma in listed("weather")
    if len(words) == 2 and words[0].lemma in listed("which"):
        return False
    last = words[-1]
    is_determined = words[-2].tag in DE_TAGS | {"DT", "M", "JJ"} or tag_at(words, len(words) - 3) == "DT"
    # The dictionary decides for a last word, because the tagger's guess depends on what follows the phrase.
    is_listed = last.lemma in listed("intransitives", "changes") or word_class(last.lemma) == "a"
    if not is_determined and (is_listed or (last.verbal > 0.2 and word_class(last.lemma) in ("v", ""))):
        return True
    scores = verb_scores(words)
    return max(scores[:-1]) >= LIKELY - 0.1 or scores[-1] >= (0.5 if last.tag == "VA" else LIKELY + 0.1)


def _causal_link(words: Phrase, scores: list[float]) -> int | None:
    """In 鱼苗死亡导致亏损 the verb just before 导致 belongs to the cause, however sure a verb it is."""
    verbs = [place for place, score in enumerate(scores) if score >= LIKELY]
    if len(verbs) > 1 and verbs[1] == verbs[0] + 1 and words[verbs[1]].lemma in CAUSAL:
        return None if words[verbs[0]].lemma in TAKES_CLAUSE or words[verbs[0]].tag != "VV" else verbs[1]
    return None


def _leads(words: Phrase, scores: list[float], place: int) -> bool:
    """Whether a likely verb is the first of a series, rather than part of the next verb's subject."""
    if scores[place] >= MARKED or words[place].lemma in listed("pivots", "controls", "clause_takers", "light"):
        return True
    rival = max(range(place + 1, len(words)), key=scores.__getitem__)
    if words[rival].lemma in GOVERNING or words[rival].tag == "VC":
        return False
    has_object = tag_at(words, place + 1) not in ADVERBIAL_TAGS | PREPOSITION_TAGS and rival > place + 1
    return scores[rival] < MARKED or (has_object and place > 0 and scores[place] > 0.95)


def _score(words: Phrase, place: int) -> float:
    word, before, after = words[place], tag_at(words, place - 1), tag_at(words, place + 1)
    if word.tag == WH and word.lemma in listed("what_then") and after in ("", "SP", "AS"):
        return MARKED
    if word.tag not in _CONTENT_TAGS:
        return 0.0
    score = _own_score(word)
    if after == "AS" and word.tag != "AD" and (score > 0.1 or place + 2 < len(words)):
        return max(score, 0.5) + (0.7 if place + 2 < len(words) else 0.4) + 0.2 * (before in ADVERBIAL_TAGS)
    if score < 0.05:
        return 0.0
    if word.tag in ("VC", "VE") and before != "AS":
        return score + 0.3 - 0.5 * (after in DE_TAGS)
    return score + _context(words, place)


def _own_score(word: Word) -> float:
    if word.tag in ("VC", "VE"):
        return 1.0
    if word.tag == "VA":
        return 0.6
    if word.lemma in listed("coverbs"):
        return max(min(word.verbal, 0.7), 0.45 if len(word.lemma) > 1 else 0.3)
    if word.tag in ("P", "AD"):
        return word.verbal if word.verbal > 0.2 else 0.06 * (word_class(word.lemma) == "v" and word.tag == "AD")
    if word.lemma[-1] in listed("dated_suffixes") and word.verbal > 0.3:
        return 1.2  # 就读于
    if word.lemma in GOVERNING:
        return max(word.verbal, 0.5) + 0.2
    if word.tag in ("JJ", "NN") and word_class(word.lemma) == "a":
        return 0.15
    return max(word.verbal, 0.15 if is_verb(word.lemma) else 0.0)


def _context(words: Phrase, place: int) -> float:
    word, before, after = words[place], tag_at(words, place - 1), tag_at(words, place + 1)
    change = _BEFORE.get(after, 0.0)
    if form_at(words, place - 1) in listed("verb_joiners"):
        return change + 0.4
    if word.tag == "P" and any(later.verbal > 0.5 for later in words[place + 2 :]) and len(word.lemma) == 1:
        return change - 0.1
    if before in GATE_TAGS and form_at(words, place - 1) not in listed("decrees"):
        return change + 0.6
    if word.tag == "VA":
        change -= 0.4 * (after not in ("", "SP", "AS", "PU"))
    elif not after and before not in ADVERBIAL_TAGS and word.lemma not in listed("intransitives"):
        change -= 0.55 * min(1.0, word.verbal)  # a verb with no object is less likely than a noun
    elif not after and word.lemma in listed("intransitives"):
        change += 0.15
    elif after in _NOUN_TAGS and before in _NOUN_TAGS and word_class(word.lemma) == "v":
        change += 0.1
    if before in ("VV", "VC", "VE") and words[place - 1].verbal > 0.8:
        change -= 0.1
    return change + _AFTER.get(before, 0.0) - 0.1 * (place == 0)


def _promote_governed(words: Phrase, scores: list[float], marker: int, embedded: set[int]) -> None:
    """A modal, 把, 被 or 由 promises a verb, and what lies between them is no predicate."""
    tag = words[marker].tag
    if marker in embedded or (marker + 1 in embedded and words[marker + 1].tag != "P" and tag == MODAL):
        return
    places = range(marker + 1 + (tag in ("BA", "P")), len(words))
    candidates = [place for place in places if _may_govern(words, scores, place) and place not in embedded]
    if not candidates:
        return
    if tag == "P":  # 由 takes active verbs with objects too
        fitting = (place for place in candidates if words[place].lemma in CAUSAL or scores[place] >= MARKED)
    elif tag == MODAL or words[candidates[0]].lemma in listed("pivots", "clause_takers"):
        fitting = (place for place in candidates if scores[place] >= LIKELY)
    else:
        fitting = (place for place in candidates if _ends_disposal(words, place))
    verb = next(fitting, max(candidates, key=scores.__getitem__))
    scores[marker + 1 : verb] = [min(score, POSSIBLE) for score in scores[marker + 1 : verb]]
    scores[verb] = max(scores[verb], MARKED)


def _may_govern(words: Phrase, scores: list[float], place: int) -> bool:
    return scores[place] > 0.05 or (place == len(words) - 1 and is_verb(words[place].lemma))


def _ends_disposal(words: Phrase, place: int) -> bool:
    """The verb after 把 or 被 has an aspect marker, a result or a goal, or else ends the clause."""
    word, following = words[place], form_at(words, place + 1)
    has_goal = word.verbal > 0.5 and (
        following in listed("resultatives", "joiners") or word.lemma[-1] in listed("resultatives")
    )
    return has_goal or not following or tag_at(words, place + 1) == "AS" or following in listed("idle_tails")


def _discount_relative(words: Phrase, scores: list[float], de: int, taken: set[int]) -> range:
    """In `V N 的 N`, the verb is the main one only if no other could be. Returns the relative clause's verb group."""
    verb = _relative_verb(words, de, taken)
    if verb is None:
        return range(0)
    start = verb
    while start and words[start - 1].tag in GATE_TAGS | {"LB", "AD", "MSP"}:
        start -= 1
    is_followed = any(score >= LIKELY for score in scores[de + 2 :])
    is_preceded = any(score >= LIKELY and place not in taken for place, score in enumerate(scores[:start]))
    if verb == de - 1:
        return range(start if is_preceded or start == 0 or words[start].tag != MODAL else verb, verb + 1)
    weight = 1.0 if words[de].tag == "DEC" or not start else 0.4
    weight *= 0.4 if tag_at(words, verb + 1) == "AS" and start else 1.0
    weight *= 1.0 if is_followed or is_preceded else 0.3
    if start and (words[start].lemma in listed("linkers") or (words[start].tag == MODAL and not is_preceded)):
        weight *= 0.4
    scores[verb] -= (_EMBEDDED + 0.4 * (start < verb or words[verb].lemma in GOVERNING)) * weight
    return range(start, verb + 1) if weight == 1 else range(0)


def _relative_verb(words: Phrase, de: int, taken: set[int]) -> int | None:
    if tag_at(words, de - 1) in ("VA", "JJ") and tag_at(words, de - 2) != "VE":
        return None
    for place in reversed(range(de)):
        word = words[place]
        if word.tag == "VC" or (word.tag in DE_TAGS and words[de].tag == "DEG"):
            return None
        if word.lemma in GOVERNING - REPORTING and words[de].tag == "DEG" and place < de - 1:
            return None
        if word.verbal > 0.5 and place not in taken:
            return place
    return None


def _discount_bracketed(words: Phrase, scores: list[float], localiser: int) -> range:
    """Verbs between a preposition and its localiser: 在处理数据的过程中."""
    starts = (place for place in reversed(range(localiser)) if _opens_bracket(words[place]))
    opening = next(starts, None)
    if opening is None or (opening and all(score < POSSIBLE for score in scores[localiser + 1 :])):
        return range(0)
    for place in range(opening, localiser):
        scores[place] -= _EMBEDDED + 0.3
    return range(opening, localiser)


def _opens_bracket(word: Word) -> bool:
    return word.tag == "P" or (word.lemma in listed("scope_openers") and word.tag != "VV")


def has_predicate(words: Phrase, at_least: float = LIKELY) -> bool:
    return max(verb_scores(words), default=0.0) >= at_least
