"""Cut a stretch with no conjunction between its verbs."""

from collections.abc import Iterator
from itertools import pairwise

from hbrain.svo.chinese.frames import Piece
from hbrain.svo.chinese.layout import frame_of
from hbrain.svo.chinese.preambles import preamble
from hbrain.svo.chinese.predicates import (
    LIKELY,
    MARKED,
    TAKES_CLAUSE,
    main_verb,
    verb_scores,
)
from hbrain.svo.chinese.vocabulary import (
    DE_TAGS,
    MODAL,
    OPERATOR_TAGS,
    PREPOSITION_TAGS,
    QUANTIFIER,
    WH,
    Link,
    Phrase,
    first,
    form_at,
    listed,
    tag_at,
)


def series(words: Phrase, *, is_noun: bool = False, is_last: bool = True) -> Iterator[Piece]:
    """Verbs in series, each with its own object: 出城/迎接使者, 审核/并批准了方案."""
    if is_noun and words:
        yield Piece(words, preamble(words))
        return
    is_serial = False
    while words:
        end = _end_of_first(words)
        link: Link = "or" if words[0].lemma in listed("alternatives") else ""
        frame = frame_of(words[:end], is_last=is_last or is_serial)
        if is_serial and len(frame.subject) == 1:  # a verb in series has no subject of its own
            frame.adverbs, frame.subject = frame.subject + frame.adverbs, []
        if frame.lacks_object and form_at(words, end) in listed("verb_joiners", "alternatives", "list_comma"):
            frame.tail = frame_of(words[end:]).tail  # 建立并执行制度
        yield Piece(words[:end], frame, link, is_serial=is_serial)
        words, is_serial = words[end:], True


def _end_of_first(words: Phrase) -> int:
    scores = verb_scores(words)
    verb = main_verb(words, scores)
    is_cleft = any(word.tag in DE_TAGS and after.tag == "VC" for word, after in pairwise(words))
    if verb is None or is_cleft or words[verb].lemma in TAKES_CLAUSE or words[verb].tag == "VC":
        return len(words)
    for place in range(verb + 1, len(words)):
        start = start_of_predicate(words, place, verb + 1)
        if _is_next_verb(words, scores, verb, start, place):
            return start
    return len(words)


def _is_next_verb(words: Phrase, scores: list[float], verb: int, start: int, place: int) -> bool:
    if words[place].tag == "VA" or scores[place] < LIKELY - 0.2:
        return False
    is_linked = words[start].lemma in listed("linkers") or (
        words[start].lemma in listed("list_comma") and start == verb + 1
    )
    if words[place].lemma in listed("resultatives") or (place == verb + 1 and scores[place] < MARKED):
        return False
    has_object = tag_at(words, place + 1) not in ("", "PU", "CC", "ETC") and start > verb + 1
    is_unambiguous = scores[place] >= 0.95 and has_object and words[start - 1].tag not in ("AS", "M", WH, QUANTIFIER)
    return scores[place] >= MARKED or is_unambiguous or (is_linked and (words[start].tag != "CC" or start == verb + 1))


def start_of_predicate(words: Phrase, verb: int, earliest: int) -> int:
    """Back from a verb over its adverbs, modals and prepositional phrases."""
    start = verb
    operator = first(words[:verb], lambda word: word.tag in PREPOSITION_TAGS | {MODAL}, earliest + 1)
    if operator is not None and words[verb - 1].tag not in DE_TAGS:
        start = operator
    while start > earliest and (words[start - 1].tag in OPERATOR_TAGS or words[start - 1].lemma in listed("joiners")):
        start -= 1
    return start
