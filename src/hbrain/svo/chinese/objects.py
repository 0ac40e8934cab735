"""Find a plain verb's object, wherever it stands, and tell it from recipients, places and dates."""

from hbrain.language.zh.dictionary import is_verb
from hbrain.svo.chinese.frames import Frame
from hbrain.svo.chinese.nouns import is_time
from hbrain.svo.chinese.vocabulary import (
    CANONICAL,
    DE_TAGS,
    WH,
    Phrase,
    find,
    first,
    listed,
    tag_at,
)


def verb_and_object(frame: Frame) -> tuple[str, Phrase]:
    """The bare verb and its object, wherever that stands. The rest of the tail becomes complements."""
    tail = frame.tail
    verb = frame.verb.text if frame.verb else ""
    if frame.form in listed("have_not", "is_not"):
        frame.polarity = -1 if frame.polarity == 1 else 1
        return CANONICAL["have" if frame.form in listed("have_not") else "copula"], tail
    if frame.form in listed("copulas"):
        return CANONICAL["copula"], tail
    if frame.form in listed("light") and tail and is_verb(tail[-1].lemma) and (about := frame.take(listed("about"))):
        frame.adverbs += [word for word in tail[:-1] if word.tag in ("JJ", "VA", "AD", "NN")]
        return tail[-1].text, about  # 对设备进行检查
    verb, tail = _without_goal(frame, verb, tail)
    frame.tail = tail
    if frame.fronted:
        frame.complements += [("", tail)] if tail else []
        return verb, frame.fronted
    if frame.lacks_object:
        tail = frame.take(listed("about"))
        tail, frame.topic = (tail, frame.topic) if tail else (frame.topic, [])
    return verb, tail


def _without_goal(frame: Frame, verb: str, tail: Phrase) -> tuple[str, Phrase]:
    """Move a recipient, a date or a destination out of the tail."""
    suffix = frame.form[-1] if len(frame.form) > 1 and tail else ""
    has_patient = bool(frame.fronted) or frame.is_passive
    is_place = suffix in listed("at") and (frame.form[:-1] in listed("located") or tail[0].lemma in listed("where"))
    if (suffix in listed("dated_suffixes") and is_time(tail)) or (is_place and len(verb) > 2):
        frame.complements.append((CANONICAL["at"], tail))
        return verb[:-1], []
    if suffix in listed("goal_suffixes") and has_patient:
        frame.complements.append((CANONICAL["at"] if suffix in listed("at") else suffix, tail))
        return verb[:-1], []
    if (suffix == CANONICAL["to"] or frame.form in listed("giving")) and (end := _end_of_recipient(tail, suffix)):
        frame.complements.append((CANONICAL["to"], tail[:end]))
        return verb[:-1] if suffix == CANONICAL["to"] else verb, tail[end:]
    if len(tail) > 2 and tail[-1].lemma in listed("durations") and tail[-2].tag == "CD" and tail[-3].tag == "NN":
        frame.complements.append(("", tail[-2:]))
        return verb, tail[:-2]
    place = find(tail, listed("trailing_goals"), 1)
    if (
        place is not None
        and tail[place + 1 :]
        and not any(word.tag in DE_TAGS for word in tail[place:])
        and tail[place - 1].tag != "CD"
    ):
        frame.complements.append((tail[place].lemma, tail[place + 1 :]))
        return verb, tail[:place]
    return verb, tail


def _end_of_recipient(tail: Phrase, suffix: str) -> int:
    """In 借给何骏两万元, the recipient ends where the amount starts."""
    amount = first(tail, lambda word: word.tag == "CD" or word.tag == WH, 1)
    if amount is not None and tail[amount - 1].tag in ("NR", "PN", "NN", "AS") and amount + 1 < len(tail):
        return amount
    is_named = tag_at(tail, 0) in ("PN", "NR", WH) and tag_at(tail, 1) not in DE_TAGS | {"CC", "PU"}
    if suffix == CANONICAL["to"]:
        is_pair = len(tail) == 2 and tail[0].lemma[-1] in listed("person_suffixes")
        return 1 if is_named or is_pair else len(tail)
    return 1 if is_named and tail[0].tag == "PN" and len(tail) > 1 else 0
