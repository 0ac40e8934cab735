"""Lay one clause out around its verb: who comes before it, under which particles, and what follows."""

from dataclasses import dataclass, field

from hbrain.domain.propositions import Modality, Polarity
from hbrain.language.zh import Word
from hbrain.language.zh.dictionary import is_verb
from hbrain.svo.chinese.nouns import is_time
from hbrain.svo.chinese.predicates import LIKELY, MARKED, main_verb, verb_scores
from hbrain.svo.chinese.vocabulary import (
    ADVERBIAL_TAGS,
    CANONICAL,
    CAUSAL,
    DE_TAGS,
    MODAL,
    MODALITIES,
    NEGATOR,
    PREPOSITION_TAGS,
    QUANTIFIER,
    WH,
    YES_NO,
    Phrase,
    first,
    form_at,
    implied,
    joined,
    listed,
    tag_at,
)

_OPERATOR_TAGS = ADVERBIAL_TAGS | PREPOSITION_TAGS


@dataclass(slots=True)
class Frame:
    """A clause's parts, still as words. Without a verb it is a preamble to the next clause."""

    verb: Word | None = None
    subject: Phrase = field(default_factory=list)
    """What stands first: the patient, in a passive."""
    agent: Phrase = field(default_factory=list)
    fronted: Phrase = field(default_factory=list)
    """The object of 把."""
    topic: Phrase = field(default_factory=list)
    tail: Phrase = field(default_factory=list)
    complements: list[tuple[str, Phrase]] = field(default_factory=list)
    scopes: list[Phrase] = field(default_factory=list)
    adverbs: Phrase = field(default_factory=list)
    polarity: Polarity = 1
    modality: Modality | None = None
    is_passive: bool = False
    is_yes_no: bool = False
    is_past: bool = False
    is_compared: bool = False
    negates_all: bool = False
    """Whether the negation comes before the subject's quantifier: 并非所有人都来了."""
    asks_why: bool = False

    @property
    def form(self) -> str:
        return self.verb.lemma if self.verb else ""

    @property
    def lacks_object(self) -> bool:
        if self.verb is None or self.tail or self.fronted or self.is_passive:
            return False
        return self.verb.tag not in ("VA", WH) and self.form not in listed("intransitives")

    @property
    def is_exclusive(self) -> bool:
        return any(word.lemma in listed("only") for word in self.adverbs)

    def take(self, markers: frozenset[str]) -> Phrase:
        """Remove the first complement with one of the markers, and return its words."""
        found = next((one for one in self.complements if one[0] in markers), None)
        if found:
            self.complements.remove(found)
        return found[1] if found else []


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
    if (
        frame.agent
        and frame.tail
        and frame.form[-1] in listed("destinations")
        and not any(word.tag == "LB" for word in words)
    ):  # 由上海迁至北京
        frame.complements.append((CANONICAL["from"], frame.agent))
        frame.agent, frame.is_passive = [], False
    frame.is_past = any(word.lemma in listed("perfective") or word.lemma[0].isdigit() for word in words[: place + 2])
    return frame


def _is_doubtful(words: Phrase, place: int, score: float) -> bool:
    """Before a comma, a weak verb is more likely a noun or a preposition."""
    if words[place].lemma in listed("copulas"):
        return False
    return score < (LIKELY if words[place].lemma in listed("coverbs") and not place else 0.25)


def preamble(words: Phrase, frame: Frame | None = None) -> Frame:
    """Read all that comes before a verb."""
    frame = frame or Frame()
    place = 0
    while place < len(words):
        word = words[place]
        if not _is_operator(words, place):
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


def _unclefted(words: Phrase) -> Phrase:
    """是…的 and …的是 only move the emphasis, so put the words back in their plain order."""
    copula = first(words, lambda word: word.lemma == CANONICAL["copula"])
    if copula is None:
        return words
    before, after = words[:copula], words[copula + 1 :]
    de = max((place for place, word in enumerate(after) if word.lemma in listed("de")), default=0)
    if de and (de == len(after) - 1 or (not before and after[de - 1].verbal > 0.5)):
        return _without_emphasis(before, after[:de] + after[de + 1 :]) or words
    de = len(before) - 1 - (form_at(before, len(before) - 1) == CANONICAL["person"])
    if de > 0 and before[de].tag in DE_TAGS and after:
        scores = verb_scores(before[:de])
        verb = main_verb(before[:de], scores)
        if verb is not None and before[verb].tag != "VA":
            has_subject = verb == de - 1 and not all(word.tag in _OPERATOR_TAGS for word in before[:verb])
            return before[:de] + after if has_subject else after + before[:de]
    is_emphatic = tag_at(after, 0) in ("LB", "BA") or form_at(after, 0) in listed("agent_markers")
    is_emphatic |= not before and tag_at(after, 0) in (WH, "NR", "PN") and has_predicate(after, MARKED)
    return before + after if is_emphatic and not de else words


def _without_emphasis(before: Phrase, focus: Phrase) -> Phrase:
    last = focus[-1]
    if is_verb(last.lemma) and last.verbal < 1:
        focus = [*focus[:-1], joined([last], "VV")]
        focus[-1].verbal = 1.0
    verb = len(focus) - 1 if last.lemma in CAUSAL else main_verb(focus, verb_scores(focus))
    if verb is None:
        return []
    has_patient = any(word.tag not in ADVERBIAL_TAGS for word in before)
    has_agent = (
        verb > 0
        and (not _is_operator(focus, 0) or last.lemma in CAUSAL and focus[0].tag == "AD")
        and not is_time(focus[:verb])
        and not is_time(focus[:1])
    )
    if has_patient and has_agent and verb == len(focus) - 1 and focus[verb].tag != "VA":
        return [*before, implied("by", "P"), *focus]  # 贷款是分行批准的
    return before + focus


def _is_operator(words: Phrase, place: int) -> bool:
    """Whether the word bears on the clause's verb, and not on one in a relative clause."""
    word = words[place]
    if word.tag == WH:
        return word.lemma in listed("why", "how")
    if word.tag not in _OPERATOR_TAGS:
        return False
    de = first(words, lambda later: later.tag in DE_TAGS, place + 1)
    if de is None or word.tag == "BA" or (word.tag == MODAL and tag_at(words, place + 1) in ("BA", "LB")):
        return True
    between = words[place + 1 : de]
    if word.tag == "AD" and len(between) == 1 and between[0].tag not in ("NN", "NR", "PN", "NT"):
        return False  # 非常多的游客
    verb = first(between, lambda one: one.verbal > 0.5 or one.tag in ("VA", "JJ"))
    if word.tag in PREPOSITION_TAGS:
        if any(one.tag == "LC" for one in words[de:]) or word.lemma in listed("agent_markers") and place:
            return True
        return bool(place) if verb is not None else not (word.lemma in listed("about") and de < len(words) - 3)
    is_relative = verb is not None and all(one.tag in _OPERATOR_TAGS for one in between[:verb])
    return not is_relative or word.lemma in listed("decrees")


def _end_of_phrase(words: Phrase, start: int) -> int:
    return next((place for place in range(start, len(words)) if _is_operator(words, place)), len(words))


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
    words = _without_settings(frame, words, is_last=is_last)
    if not words:
        return
    if len(words) == 1 and words[0].lemma in listed("idle_subjects"):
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
    start = first(words, lambda word: word.tag == "NT" or word.tag == WH)
    if start is not None:
        end = max((stop for stop in range(start + 1, len(words) + 1) if is_time(words[start:stop])), default=0)
        if end and tag_at(words, end) not in DE_TAGS | {"CD"} and (not start or end == len(words)):
            if frame.form != CANONICAL["copula"] or end - start < len(words):
                frame.complements.append((CANONICAL["at"], words[start:end]))
                words = words[:start] + words[end:]
    return words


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
        is_second = words[place].tag in starts or words[place].index > words[place - 1].index + 1 and frame.is_exclusive
        if is_second and words[place - 1].tag in ("NN", "NR") and words[place].lemma not in listed("itself"):
            frame.topic, frame.subject = words[:place], words[place:]
            return


def _read_suffering(frame: Frame) -> None:
    """方案遭到专家的反对 is a passive of 反对."""
    tail = frame.tail
    if frame.form in listed("suffer") and tail and is_verb(tail[-1].lemma):
        if frame.form not in listed("suffer_or_gain") or tail[-1].lemma in listed("bestowed"):
            agent = tail[:-1]
            while agent and agent[-1].tag in ("JJ", "VA", "AD"):
                frame.adverbs.append(agent.pop())
            frame.verb, frame.tail, frame.is_passive = tail[-1], [], True
            frame.agent = agent[:-1] if agent and agent[-1].tag in DE_TAGS else agent


def has_predicate(words: Phrase, at_least: float = LIKELY) -> bool:
    return max(verb_scores(words), default=0.0) >= at_least
