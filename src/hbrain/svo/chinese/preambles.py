"""Read what stands before a verb: the subject, prepositional phrases, adverbs and gate words."""

from hbrain.language.zh import Word
from hbrain.language.zh.dictionary import word_class
from hbrain.svo.chinese.frames import Frame
from hbrain.svo.chinese.nouns import is_time
from hbrain.svo.chinese.predicates import GOVERNING
from hbrain.svo.chinese.vocabulary import (
    ADVERBIAL_TAGS,
    CANONICAL,
    DE_TAGS,
    MODAL,
    MODALITIES,
    NEGATOR,
    OPERATOR_TAGS,
    PREPOSITION_TAGS,
    WH,
    YES_NO,
    Phrase,
    first,
    joined,
    listed,
    tag_at,
)


def preamble(words: Phrase, frame: Frame | None = None) -> Frame:
    """Read all that comes before a verb."""
    frame = frame or Frame()
    place = 0
    while place < len(words):
        word = words[place]
        if not is_operator(words, place):
            end = _end_of_phrase(words, place + 1)
            _add_nouns(frame, words[place:end], is_last=end == len(words))
        elif word.tag in PREPOSITION_TAGS or (word.lemma in listed("scope_openers") and _scope_end(words, place)):
            end = _end_of_complement(words, place)
            _add_complement(frame, word, words[place + 1 : end])
        else:
            end = place + 1
            _add_adverb(frame, word)
        place = end
    return frame


def is_operator(words: Phrase, place: int) -> bool:
    """Whether the word bears on the clause's verb, and not on one in a relative clause."""
    word = words[place]
    if word.tag == WH:
        return word.lemma in listed("why", "how")
    if word.tag not in OPERATOR_TAGS:
        return False
    de = first(words, lambda later: later.tag in DE_TAGS, place + 1)
    if de is None or word.tag == "BA" or (word.tag == MODAL and tag_at(words, place + 1) in ("BA", "LB")):
        return True
    between = words[place + 1 : de]
    if word.tag == "AD" and len(between) == 1 and between[0].tag not in ("NN", "NR", "PN", "NT"):
        return False  # 非常多的游客
    verb = first(between, lambda one: one.verbal > 0.5 or one.tag in ("VA", "JJ"))
    if word.tag in PREPOSITION_TAGS:
        if any(one.tag == "LC" for one in words[de:]) or (word.lemma in listed("agent_markers") and place):
            return True
        return bool(place) if verb is not None else not (word.lemma in listed("about") and de < len(words) - 3)
    is_relative = verb is not None and all(one.tag in ADVERBIAL_TAGS | {"LB"} for one in between[:verb])
    return not is_relative or word.lemma in listed("decrees")


def _end_of_phrase(words: Phrase, start: int) -> int:
    return next((place for place in range(start, len(words)) if is_operator(words, place)), len(words))


def _scope_end(words: Phrase, start: int) -> int:
    found = first(words, lambda word: word.lemma in listed("scope_nouns"), start)
    return 0 if found is None else found + 1


def _end_of_complement(words: Phrase, start: int) -> int:
    if words[start].tag == "P" or words[start].lemma in listed("scope_openers"):
        if words[start].lemma in listed("scope_openers") and (end := _scope_end(words, start)):
            return end + (tag_at(words, end) == "LC")
        closing = first(words, lambda word: word.tag == "LC", start + 2)
        is_closed = closing is not None and tag_at(words, closing + 1) not in DE_TAGS
        if closing is not None and is_closed and words[start].lemma not in listed("agent_markers", "about"):
            return closing + 1
        if tag_at(words, start + 1) == "NT":
            end = first(words, lambda word: word.tag != "NT", start + 1) or len(words)
            if tag_at(words, end) not in DE_TAGS:
                return end
    return _end_of_phrase(words, start + 1)


def _add_complement(frame: Frame, marker: Word, words: Phrase) -> None:
    if words and words[-1].tag in ("VA", "DEV") and len(words) > 1:
        words = _without_manner(frame, words)
    if marker.tag == "BA":
        frame.fronted = words
    elif marker.tag == "LB" or marker.lemma in listed("agent_markers"):
        frame.is_passive, frame.agent = True, words
    elif marker.lemma in listed("scope_openers") and _scope_end(words, 0):
        frame.scopes.append(words[: _scope_end(words, 0) - 1])
    elif words:
        name = next((name for name in ("at", "than", "to") if marker.lemma in listed(name)), "")
        frame.complements.append((CANONICAL.get(name, marker.lemma), words))


def _without_manner(frame: Frame, words: Phrase) -> Phrase:
    size = 2 if words[-1].tag == "DEV" else 1
    frame.adverbs += words[-size:][:1]
    return words[:-size]


def _add_nouns(frame: Frame, words: Phrase, *, is_last: bool) -> None:
    if is_last and frame.verb and (words[-1].tag == "DEV" or (words[-1].tag == "VA" and words[1:])):
        words = _without_manner(frame, words)
    while is_last and frame.verb and frame.form not in GOVERNING and _ends_in_deed(words):
        *words, deed = words
        frame.adverbs.append(deed)
    words = _without_settings(frame, words, is_last=is_last)
    if not words:
        return
    if words[0].lemma in listed("idle_subjects") and (len(words) == 1 or words[1].verbal > 0.5):
        return
    if len(words) == 2 and words[0].tag in ("CD", "OD") and words[1].lemma in listed("durations"):
        frame.complements.append(("", words))
    elif not frame.subject:
        frame.subject = words
    elif len(words) == 1 and words[0].tag in ("VV", "VA", "JJ", "CD"):
        frame.adverbs += words
    elif frame.modality in ("may", "must_not") and not frame.topic:  # 公司禁止员工吸烟
        frame.complements.append((CANONICAL["by"], frame.subject))
        frame.subject = words
    elif len(words) == 2 and words[0].tag in ("CD", "OD") and words[1].tag == "M":
        frame.adverbs.append(joined(words, "AD"))
    else:
        frame.subject = frame.subject + words


def _ends_in_deed(words: Phrase) -> bool:
    """A verb after a name or a pronoun starts the predicate: 他/起身/离开了房间."""
    if tag_at(words, len(words) - 2) not in ("NR", "PN") or words[-1].lemma in listed("intransitives"):
        return False
    return words[-1].verbal > 0.3 and word_class(words[-1].lemma) in ("v", "")


def _without_settings(frame: Frame, words: Phrase, *, is_last: bool) -> Phrase:
    """Take out the scopes, places and times that stand with no preposition."""
    if (end := _scope_end(words, 1)) and tag_at(words, end) not in DE_TAGS and (words[end:] or not frame.verb):
        frame.scopes.append(words[: end - 1])
        words = words[end + (tag_at(words, end) == "LC") :]
    closing = first(words, lambda word: word.tag == "LC", 1)
    if closing is not None and tag_at(words, closing + 1) not in DE_TAGS:
        is_when = words[closing].lemma in listed("after_closers", "when_closers", "before_closers")
        if words[closing + 1 :] or frame.subject or is_when or not frame.verb or words[0].tag == "PN":
            owner = int(closing > 1 and words[0].tag == "PN" and words[1].tag not in DE_TAGS and not frame.subject)
            frame.subject = frame.subject or words[:owner]
            frame.complements.append((CANONICAL["at"], words[owner : closing + 1]))
            words = words[closing + 1 :]
    return _without_time(frame, words)


def _without_time(frame: Frame, words: Phrase) -> Phrase:
    start = first(words, lambda word: word.tag in ("NT", WH))
    if start is None:
        return words
    end = max((stop for stop in range(start + 1, len(words) + 1) if is_time(words[start:stop])), default=0)
    if words[start].lemma in listed("when"):  # 什么时候/警报会响
        end = start + 1
    is_attribute = tag_at(words, end) in DE_TAGS | {"CD"} or (start > 0 and end < len(words))
    is_subject = frame.form == CANONICAL["copula"] and end - start == len(words)
    if not end or is_attribute or is_subject:
        return words
    frame.complements.append((CANONICAL["at"], words[start:end]))
    return words[:start] + words[end:]


def _add_adverb(frame: Frame, word: Word) -> None:
    if word.tag == NEGATOR:
        frame.polarity = -1 if frame.polarity == 1 else 1
        frame.negates_all = not frame.subject
    elif word.lemma in listed("more") and frame.verb and frame.verb.tag == "VA":
        frame.is_compared = True
    elif word.tag == MODAL:
        _add_modal(frame, word.lemma)
    elif word.tag == YES_NO:
        frame.is_yes_no = True
    elif word.lemma in listed("why"):
        frame.asks_why = word.tag == WH
    elif word.tag == WH:
        frame.complements.append((CANONICAL["means"], [word]))
    elif word.lemma in listed("before_passive_verb") and (agent := frame.take(listed("copulas"))):
        frame.is_passive, frame.agent = True, agent  # 为人所知
    elif word.lemma not in listed("idle_adverbs"):
        frame.adverbs.append(word)


def _add_modal(frame: Frame, form: str) -> None:
    modality = MODALITIES.get(form)
    if form in listed("weak_musts", "weak_shoulds"):
        modality = "must" if form in listed("weak_musts") else "should"
    if form in listed("decrees"):
        frame.is_passive = frame.is_passive and bool(frame.agent)  # 被禁止驶入 is no passive of 驶入
    if modality is None or frame.modality:  # the first modal governs: 也许要
        return
    frame.modality = modality
    if frame.polarity == -1 and modality in ("must", "may"):
        # 未能 and 没能 say that it did not happen, which is no prohibition.
        frame.modality, frame.polarity = ("need_not", 1) if modality == "must" else (None, -1)
