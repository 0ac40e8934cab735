"""Cut a sentence into clauses at its commas and conjunctions."""

from collections.abc import Iterator
from itertools import pairwise

from hbrain.language.zh import Word
from hbrain.language.zh.dictionary import is_verb
from hbrain.svo.chinese.frames import Frame, Piece
from hbrain.svo.chinese.predicates import (
    MARKED,
    POSSIBLE,
    TAKES_CLAUSE,
    has_predicate,
    is_clause,
    main_verb,
    verb_scores,
)
from hbrain.svo.chinese.series import series, start_of_predicate
from hbrain.svo.chinese.vocabulary import (
    CLOSERS,
    DE_TAGS,
    MODAL,
    OPENERS,
    PAUSES,
    REPORTING,
    WH,
    Link,
    Phrase,
    find,
    first,
    form_at,
    implied,
    last,
    listed,
    retagged,
    tag_at,
)


def pieces_of(words: Phrase) -> list[Piece]:
    edges = [-1, *(place for place, word in enumerate(words) if word.lemma in PAUSES), len(words)]
    stretches = [(start + 1, end) for start, end in pairwise(edges) if end > start + 1]
    pieces: list[Piece] = []
    resume = 0
    for start, end in stretches:
        if start < resume:
            continue
        found = _source(words[start:end]) or list(_split(words[start:end], is_last=end == len(words)))
        if found and _reports_the_rest(found[-1]):
            if end == len(words) and not found[-1].frame.tail and len(found) == 1 and pieces:
                found[-1].frame.tail = words[: start - 1]  # …，陆敏说。
                return found
            resume = _end_of_report(words, end, found[-1])
            found[-1].frame.tail = found[-1].frame.tail + words[end:resume]
        is_announced = bool(pieces) and words[start - 1].lemma == "：" and pieces[-1].frame.lacks_object
        if is_announced and not has_predicate(words[start:end]):
            pieces[-1].frame.tail = words[start:end]  # 包括：甲、乙
        else:
            pieces += found
    return pieces


def _source(words: Phrase) -> list[Piece]:
    """在X看来 and 据X说, as clauses of their own."""
    view, said = find(words, listed("view_closers"), 2), find(words, listed("source_closers"), 2)
    if view is not None and words[0].lemma in listed("at"):
        return [Piece(words, Frame(implied("believe"), words[1:view], tail=words[view + 1 :]))]
    if said is not None and words[0].lemma in listed("source_openers") and (said == len(words) - 1 or said == 2):
        speaker = [word for word in words[1:said] if word.lemma not in listed("before_passive_verb")]
        return [Piece(words, Frame(implied("say"), speaker, tail=words[said + 1 :]))]
    return []


def _reports_the_rest(piece: Piece) -> bool:
    frame = piece.frame
    if frame.form not in REPORTING | listed("clause_takers") or frame.is_passive or frame.fronted:
        return False
    if not frame.tail:
        return piece.link in ("", *CLOSERS.values())
    is_addressee = frame.form in listed("addressed") and len(frame.tail) <= 2 and not frame.modality
    return not piece.link and not frame.modality and (is_addressee or is_clause(frame.tail))


def _end_of_report(words: Phrase, start: int, report: Piece) -> int:
    """A report runs to the end of the sentence, or to a 但是 or 因此 that it has not itself prepared."""
    if not report.frame.tail or find(report.frame.tail, OPENERS) is not None:
        return len(words)
    pauses = (place for place in range(start, len(words)) if words[place].lemma in PAUSES)
    return next((place for place in pauses if CLOSERS.get(form_at(words, place + 1)) in ("but", "so")), len(words))


def _split(words: Phrase, *, is_last: bool) -> Iterator[Piece]:
    """One stretch between commas."""
    if not words:
        return
    if words[0].lemma in listed("scope_verbs") and 1 < len(words) <= 5 and not is_last:
        yield Piece(words, Frame(scopes=[words[1:]]))
        return
    place = _conjunction(words)
    if place is None:
        yield from _unmarked(words, is_last=is_last)
        return
    connector, before, after = words[place].lemma, words[:place], words[place + 1 :]
    link = OPENERS.get(connector) or CLOSERS[connector]
    if connector in CLOSERS and link != "is_because" and not has_predicate(before):
        found = list(_split(before + after, is_last=is_last))  # 客流却减少了
        if found and found[0].link:
            found.insert(0, Piece([], Frame()))
    else:
        yield from series(before, is_noun=not has_predicate(before, MARKED - 0.3) and link != "is_because")
        end = len(after)
        if connector in OPENERS:
            end = _end_of_antecedent(after, link, is_last=is_last, is_inner=bool(before))
        found = list(
            _dependent(_verbed(after[:end]) if connector in listed("before_clauses") else after[:end], link)
        ) + list(_split(after[end:], is_last=is_last))
    if found:
        found[0].link, found[0].connector = link, connector
    yield from found


def _conjunction(words: Phrase) -> int | None:
    for place, word in enumerate(words[:-1] or words):
        if word.lemma in OPENERS or word.lemma in CLOSERS:
            if _joins_clauses(words, place):
                return place
        elif word.lemma in TAKES_CLAUSE and word.verbal > 0.5 and word.lemma not in listed("controls", "pivots"):
            return None  # what follows belongs to that verb
    return None


def _joins_clauses(words: Phrase, place: int) -> bool:
    form, after = words[place].lemma, words[place + 1 :]
    link = OPENERS.get(form) or CLOSERS[form]
    if place and form in OPENERS and (tag_at(words, place - 1) == "P" or _is_in_relative(words, place)):
        return False
    if link == "cause" and form in listed("weak_conjunctions") and words[-1].lemma in listed("when_closers", "de"):
        return False  # 因病请假的，…
    if link == "only_if":
        end = find(after, listed("only_then"))
        return words[place].tag == "AD" and is_clause(after[:end]) and (end is not None or not place)
    if form not in listed("weak_conjunctions"):
        return not (link == "then" and place and tag_at(after, 0) in ("VA", "JJ", "CD", "AD"))  # 那么多
    if link == "then":
        return (not place and tag_at(words, 1) not in ("M", "NN", "CD")) or has_predicate(words[:place])
    if link in ("aim", "so_that"):
        opens_with_verb = bool(after) and after[0].verbal > 0.6 and tag_at(after, 1) not in DE_TAGS | {"", "PU"}
        is_placed = not has_predicate(words[:place]) if link == "aim" else not place or has_predicate(words[:place])
        is_copula = link == "aim" and place > 0 and find(after, listed("linkers")) is None
        return opens_with_verb and is_placed and not is_copula and words[place].tag != "VC"
    if link == "but":
        return not place and words[place].tag != MODAL and bool(after) and after[0].tag in ("NN", "NR", "PN")
    if link == "condition":
        return (words[place].tag == "CS" or has_predicate(after, 0.5)) and not has_predicate(words[:place])
    return tag_at(words, place - 1) not in DE_TAGS


def _is_in_relative(words: Phrase, place: int) -> bool:
    return has_predicate(words[:place]) and any(word.tag == "DEC" for word in words[place:-1])


def _end_of_antecedent(words: Phrase, link: Link, *, is_last: bool, is_inner: bool) -> int:
    """Where the main clause starts if no comma says so: 因暴雨/而取消, 如果下雨/比赛就取消."""
    if link == "explained":
        return find(words, [form for form, its in CLOSERS.items() if its in ("is_because", "so_that")]) or len(words)
    marks = listed("resumptives") if link in ("cause", "aim") else listed("consequents")
    place = first(words, lambda word: word.lemma in marks or (word.lemma in CLOSERS and len(word.lemma) > 1), 1)
    if place is None and tag_at(words, len(words) - 1) == WH:  # 一旦停电/会发生什么
        place = first(words, lambda word: word.tag == MODAL, 1)
    scores = verb_scores(words)
    if place is not None and max(scores[place:]) >= 0.5 and (is_last or link in ("cause", "aim")):
        verb = main_verb(words[:place], scores[:place])
        has_subject = verb is not None and place > verb + 1 and words[place].lemma not in listed("resumptives")
        is_complete = verb is not None and words[verb].lemma in listed("intransitives", "weather")
        if has_subject and verb is not None and is_complete:
            return verb + 1 + (tag_at(words, verb + 1) == "AS")
        return place - 1 if words[place - 1].tag == "PN" and place > 1 else place
    if link in ("cause", "aim") and is_inner and is_last:  # 航班因大雾/取消了
        verb = max((place for place, score in enumerate(scores) if score >= 0.5), default=0)
        return start_of_predicate(words, verb, 1) if verb else len(words)
    return len(words)


def _verbed(words: Phrase) -> Phrase:
    """After 如果 or 虽然 comes a clause, so if it shows no verb, its last word is one: 如果窑炉降温."""
    if len(words) < 2 or has_predicate(words) or words[-2].tag in DE_TAGS or not _may_end_clause(words[-1]):
        return words
    return [*words[:-1], retagged(words[-1], "VV", 1.0), implied("done", "AS")]


def _may_end_clause(word: Word) -> bool:
    return is_verb(word.lemma) or word.verbal > 0.1


def _dependent(words: Phrase, link: Link) -> Iterator[Piece]:
    while words and words[-1].lemma in listed("if_closers", "when_closers", "cause_closers", "de") and words[1:]:
        words = words[:-1]
    words = _without_circumstance(words) or words
    is_thing = link in ("cause", "is_because", "aim", "concession", "only_if") and not is_clause(words)
    yield from series(words, is_noun=is_thing and not has_predicate(words))


def _unmarked(words: Phrase, *, is_last: bool) -> Iterator[Piece]:
    """A stretch with no conjunction, where a closing word may still make a condition: …时, …的情况下, …的."""
    for end in range(2, len(words) + 1):
        if tag_at(words, end) not in DE_TAGS | {"MSP"} and (setting := _setting(words[:end])):
            yield from setting
            yield from _split(words[end:], is_last=is_last)
            return
    if words[-1].tag == WH and tag_at(words, len(words) - 2) == MODAL and has_predicate(words[:-2], MARKED - 0.3):
        yield from _marked(series(words[:-2]), "condition")  # 令牌过期了/会怎么样
        yield from series(words[-2:])
    elif words[-1].lemma in listed("de") and _is_case(words[:-1]):
        yield from _marked(series(words[:-1]), "case")
    else:
        yield from series(words, is_last=is_last)


def _setting(words: Phrase) -> list[Piece]:
    """The clause that the last word closes, after any subject that stands before its 在 or 当."""
    link, inner = _closed(words)
    start = last(inner, lambda word: word.lemma in listed("when_openers"))
    if start is None or has_predicate(inner[:start]):
        lead, clause = [], inner
    else:
        lead, clause = inner[:start], inner[start + 1 :]
    if not clause or _is_governed(inner):
        return []
    if link in ("when", "after") and not (is_clause(clause) or has_predicate(clause)):
        return []
    is_noun = link == "circumstance" and not is_clause(clause)
    return [*series(lead, is_noun=True), *_marked(series(clause, is_noun=is_noun), link)]


def _is_governed(words: Phrase) -> bool:
    """Whether a modal or a reporting verb has already opened the main clause: 应当在收到申请后…"""
    if any(word.tag == MODAL and after.tag == "P" for word, after in pairwise(words)):
        return True
    report = find(words, REPORTING, 1)
    return report is not None and words[report].verbal > 0.5 and is_clause(words[report + 1 :])


def _closed(words: Phrase) -> tuple[Link, Phrase]:
    closer = words[-1].lemma
    if inner := _without_circumstance(words):
        return "circumstance", inner
    inner = words[:-2] if words[-2].tag in DE_TAGS else words[:-1]
    if closer in listed("if_closers"):
        return "condition", inner
    if closer in listed("when_closers"):
        return "when", inner
    return ("after", inner) if closer in listed("after_closers") else ("", [])


def _without_circumstance(words: Phrase) -> Phrase:
    if len(words) < 3 or words[-2].lemma not in listed("circumstances") or words[-1].lemma not in listed("under"):
        return []
    return words[:-3] if words[-3].tag in DE_TAGS else words[:-2]


def _is_case(words: Phrase) -> bool:
    """A statute's 劳动者违约的，…"""
    has_copula = any(word.tag == "VC" for word in words)
    return not has_copula and has_predicate(words, POSSIBLE)


def _marked(pieces: Iterator[Piece], link: Link) -> Iterator[Piece]:
    for place, piece in enumerate(pieces):
        if not place:
            piece.link = link
        yield piece
