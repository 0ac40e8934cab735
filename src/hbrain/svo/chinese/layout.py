"""Lay one clause out: undo its clefts, find its verb, and read what follows the verb."""

from hbrain.language.zh import Word
from hbrain.language.zh.dictionary import is_verb
from hbrain.svo.chinese.frames import Frame
from hbrain.svo.chinese.nouns import is_time
from hbrain.svo.chinese.preambles import is_operator, preamble
from hbrain.svo.chinese.predicates import LIKELY, MARKED, has_predicate, main_verb, verb_scores
from hbrain.svo.chinese.vocabulary import (
    ADVERBIAL_TAGS,
    CANONICAL,
    CAUSAL,
    DE_TAGS,
    OPERATOR_TAGS,
    QUANTIFIER,
    WH,
    Phrase,
    find,
    first,
    form_at,
    implied,
    joined,
    last,
    listed,
    retagged,
    tag_at,
)


def frame_of(words: Phrase, *, is_last: bool = True) -> Frame:
    words = _unclefted([word for word in words if word.tag != "SP"])
    scores = verb_scores(words)
    place = main_verb(words, scores)
    if len(words) > 2 and words[0].lemma in listed("comitatives") and words[-1].lemma in listed("compared"):
        return Frame(complements=[(CANONICAL["than"], words[1:-1])])
    if place is None or (not is_last and _is_doubtful(words, place, scores[place])):
        return preamble(words)
    frame = preamble(words[:place], Frame(words[place]))
    _read_tail(frame, words[place], words[place + 1 :])
    _read_suffering(frame)
    _read_topic(frame)
    is_assigned = frame.agent and frame.tail and all(word.tag != "LB" for word in words)
    if is_assigned and frame.form[-1] in listed("destinations"):  # 由上海迁至北京
        frame.complements.append((CANONICAL["from"], frame.agent))
        frame.agent, frame.is_passive = [], False
    elif is_assigned and not frame.subject and frame.form[-1] not in listed("goal_suffixes"):  # 由法院给予处罚
        frame.subject, frame.agent, frame.is_passive = frame.agent, [], False
    frame.is_past = any(word.lemma in listed("perfective") or word.lemma[0].isdigit() for word in words[: place + 2])
    return frame


def _is_doubtful(words: Phrase, place: int, score: float) -> bool:
    """Before a comma, a weak verb is more likely a noun or a preposition."""
    if words[place].lemma in listed("copulas"):
        return False
    return score < (LIKELY if words[place].lemma in listed("coverbs") and not place else 0.25)


def _unclefted(words: Phrase) -> Phrase:
    """是…的 and …的是 only move the emphasis, so put the words back in their plain order."""
    copula = first(words, lambda word: word.lemma == CANONICAL["copula"])
    if copula is None:
        return words
    before, after = words[:copula], words[copula + 1 :]
    if [word.lemma for word in before] == [CANONICAL["what"]]:  # 什么是期权
        return [*after, words[copula], *before]
    de = last(after, lambda word: word.lemma in listed("de")) or 0
    is_focused = not before or any(word.tag == WH for word in after[:de])  # 是谁发明的电话
    if de and (de == len(after) - 1 or (is_focused and after[de - 1].verbal > 0.5)):
        return _without_emphasis(before, after[:de] + after[de + 1 :]) or words
    de = len(before) - 1 - (form_at(before, len(before) - 1) == CANONICAL["person"])
    if de > 0 and before[de].tag in DE_TAGS and after:
        scores = verb_scores(before[:de])
        verb = main_verb(before[:de], scores)
        if verb is not None and before[verb].tag != "VA":
            has_subject = verb == de - 1 and not all(word.tag in OPERATOR_TAGS for word in before[:verb])
            return before[:de] + after if has_subject else after + before[:de]
    if any(word.tag in DE_TAGS for word in after) and before:
        return words
    is_emphatic = tag_at(after, 0) in ("LB", "BA")
    is_emphatic |= not before and tag_at(after, 0) in (WH, "NR", "PN", "NN") and has_predicate(after, MARKED)
    is_emphatic |= tag_at(after, 0) == "P" and find(after, listed("agent_markers")) is not None
    return before + after if is_emphatic else words


def _without_emphasis(before: Phrase, focus: Phrase) -> Phrase:
    """The clause without its 是 and 的, or nothing if what they enclose has no verb."""
    if is_verb(focus[-1].lemma):
        focus = [*focus[:-1], retagged(focus[-1], "VV", 1.0)]
    is_caused = focus[-1].lemma in CAUSAL
    verb = len(focus) - 1 if is_caused else main_verb(focus, verb_scores(focus))
    if verb is None:
        return []
    has_patient = any(word.tag not in ADVERBIAL_TAGS for word in before)
    opens_with_noun = not is_operator(focus, 0) or (is_caused and focus[0].tag == "AD")
    has_agent = verb > 0 and opens_with_noun and not is_time(focus[:verb]) and not is_time(focus[:1])
    if has_patient and has_agent and verb == len(focus) - 1 and focus[verb].tag != "VA":
        return [*before, implied("by", "P"), *focus]  # 贷款是分行批准的
    return before + focus


def _read_tail(frame: Frame, verb: Word, tail: Phrase) -> None:
    """Join the verb's resultative or preposition to it, and drop its aspect markers."""
    if form_at(tail, 0) in listed("resultatives") and verb.tag not in ("VC", "VE") and tag_at(tail, 1) != "M":
        if verb.lemma not in listed("controls", "pivots") or tail[0].tag != "P":
            is_idle = len(verb.lemma) > 1 and tail[0].lemma in listed("completives")
            frame.verb, tail = verb if is_idle else joined([verb, tail[0]], verb.tag), tail[1:]
    elif tag_at(tail, 0) in ("VV", "VA") and len(tail[0].lemma) == len(verb.lemma) == 1 and tag_at(tail, 1) == "AS":
        frame.verb, tail = joined([verb, tail[0]], verb.tag), tail[1:]
    while tail and (tail[0].tag in ("AS", "DER") or tail[0].lemma in listed("idle_tails")):
        tail = tail[1:]
    if form_at(tail, len(tail) - 1) in listed("have_not") and frame.polarity == 1:
        frame.is_yes_no, tail = True, tail[:-1]  # 他来了没有
    while tail and (tail[-1].tag in ("AS", "PU") or tail[-1].lemma in listed("idle_tails")):
        tail = tail[:-1]
    frame.tail = tail


def _read_topic(frame: Frame) -> None:
    """Two noun phrases before a verb that lacks its object, as in 这件事我知道: the first is that object."""
    words = frame.subject
    if not frame.lacks_object:
        return
    starts = ("PN", QUANTIFIER, "NR") if tag_at(words, 0) == "DT" else ("PN", QUANTIFIER)
    for place in range(1, len(words)):
        is_second = words[place].tag in starts or (
            words[place].index > words[place - 1].index + 1 and frame.is_exclusive
        )
        if is_second and words[place - 1].tag in ("NN", "NR") and words[place].lemma not in listed("itself"):
            frame.topic, frame.subject = words[:place], words[place:]
            return


def _read_suffering(frame: Frame) -> None:
    """方案遭到专家的反对 is a passive of 反对."""
    if frame.form not in listed("suffer") or not frame.tail or not is_verb(frame.tail[-1].lemma):
        return
    *agent, verb = frame.tail
    if frame.form in listed("suffer_or_gain") and verb.lemma not in listed("bestowed"):
        return
    while agent and agent[-1].tag in ("JJ", "VA", "AD"):
        frame.adverbs.append(agent.pop())
    frame.verb, frame.tail, frame.is_passive = verb, [], True
    frame.agent = agent[:-1] if agent and agent[-1].tag in DE_TAGS else agent
