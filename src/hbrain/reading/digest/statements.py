"""Find the conclusions, commitments and open questions among a document's sentences.

No one cue decides. Each class adds or takes away weight, as do a heading above and the sentence that follows.
"""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from hbrain.domain.digest import Point
from hbrain.domain.source import Span
from hbrain.language.script import width
from hbrain.language.sentences import plain
from hbrain.reading.digest.cues import Wording
from hbrain.reading.digest.sentences import Sentence

Found = tuple[Sentence, Point]

ENOUGH = 2.5
BOXED = 9.0
"""The weight of an action with a box to tick, which no summary leaves out."""

_ARGUES = {"concluding": 3, "explaining": 2.5}
_REASONS = {"contrasting": 2, "comparing": 1.5, "judging": 1.5, "causal": 1, "inferring": 1, "general": 1, "gerund": 1}
_NARRATES = {"figure": -1, "occasion": -1, "reported": -1, "past": -0.75, "scenery": -1}
_COMMITS = {"committing": 3, "assigning": 1.5, "deadline": 1.5, "ordering": 1, "intending": 0.5}
_IS_NO_TASK = {"finished": -3, "happening": -3, "comparing": -1.5}
_ASKS = {"deliberating": 1, "rhetorical": -4, "quoting": -3}
_REPLIES = {"answering": -4, "checking": -1.5}
_PERSONAL_SHARE, _NOTE_LENGTH = 0.09, 25
_SETTING = 0.25
"""The share of a note that sets the scene, before anything is concluded."""
_ENTRY_PASSAGES = 3
_SHORTEST = 14
_TIMELESS = {"en": 50, "zh": 30}
_OWNER = re.compile(r"([A-Z]\w+) to (?!the |an? )[a-z]")
_OWN_TASK = 22
_WHOLE_THOUGHT = 30
"""The width from which a clause can be understood without the one before it."""


def statements(sentences: Sequence[Sentence], *, personal: bool = False) -> list[Found]:
    """In order. A statute's duties are rules and not tasks, so an article gives none."""
    sentences = [s for s in sentences if not s.passage.layout.article]
    if not personal and sentences and _defines_its_title(sentences[0]):
        sentences = [s for s in sentences[1:] if s.passage.ordinal >= _ENTRY_PASSAGES or _is_remark(s)]
    # Elsewhere, as in a manual or an encyclopedia, an order is no task and a comparison is nobody's conclusion.
    personal = personal or _is_personal(sentences)
    found: list[Found] = []
    doubtful: list[Found] = []
    for sentence in sentences:
        before = found[-1][1].kind if found and found[-1][0].following is sentence else None
        if sentence.ticked is not None:
            points = [sentence.point("Question" if sentence.is_asked else "Action", BOXED)]
        elif width(sentence.text) < _SHORTEST or sentence.text.endswith((":", "：")):
            continue
        else:
            points = list(_points(sentence, before, personal or bool(sentence.under)))
        for point in points:
            (found if point.weight >= ENOUGH else doubtful).append((sentence, point))
    # Someone who writes down tasks and doubts has nearly always concluded something too.
    if found and doubtful and all(point.kind != "Insight" for _, point in found):
        found.append(max(doubtful, key=lambda pair: pair[1].weight))
    return sorted(found, key=lambda pair: pair[1].start)


def _defines_its_title(opening: Sentence) -> bool:
    """As an entry in a work of reference does, which concludes and asks nothing of its own."""
    name = opening.passage.title.partition("(")[0].partition(",")[0].split()
    return bool(name) and all(word in opening.text for word in name[:2]) and opening.has("defining")


def _is_remark(sentence: Sentence) -> bool:
    """Whether someone has added it to such an entry in their own voice."""
    voiced = sentence.has("personal") and any(map(sentence.has, ("committing", "concluding", "unsettled", "deadline")))
    return voiced or bool(sentence.under) or sentence.ticked is not None


def _is_personal(sentences: Sequence[Sentence]) -> bool:
    signs = sum(bool(s.under) or s.ticked is not None or s.has("personal") for s in sentences)
    # A long essay says "we" now and then. Notes of that length say such things all the time.
    return signs >= max(1.0, _PERSONAL_SHARE * len(sentences), 3 * _PERSONAL_SHARE * (len(sentences) - _NOTE_LENGTH))


def _points(sentence: Sentence, before: str | None, personal: bool) -> Iterator[Point]:
    if sentence.is_asked:
        if personal and sentence.has("requesting"):
            yield sentence.point("Action", ENOUGH)
        elif (weight := _openness(sentence, personal)) >= ENOUGH:
            yield sentence.point("Question", weight, _from_cue(sentence, "asking"))
    elif not personal:
        yield from _expounded(sentence, before)
    elif weight := _doubt(sentence, before):
        yield sentence.point("Question", weight, _from_cue(sentence, "asking", "unsettled"))
    else:
        actions, weight = list(_actions(sentence, before)), _insight(sentence, before)
        if sentence.is_heading and not (sentence.is_item or sentence.under or sentence.has("deadline")):
            return
        if actions and max(action.weight for action in actions) >= weight - 0.75:
            yield from actions
        elif weight >= ENOUGH - 1:
            yield sentence.point("Insight", weight, _from_cue(sentence, *_ARGUES, *_REASONS))


def _expounded(sentence: Sentence, before: str | None) -> Iterator[Point]:
    """In a paper or an essay, only what the author marks as a conclusion, a plan or a gap."""
    if not sentence.is_closed:
        return
    if sentence.has("planning"):
        yield sentence.point("Action", ENOUGH)
    elif sentence.has("personal") and sentence.has("deadline"):
        yield from _actions(sentence, before)
    elif sentence.has("unsolved"):
        yield sentence.point("Question", ENOUGH)
    elif sentence.score(_ARGUES) and (weight := _insight(sentence, before) - 1) >= ENOUGH:
        yield sentence.point("Insight", weight)


def _openness(question: Sentence, personal: bool) -> float:
    """A question is open unless it is rhetorical, someone else's, or answered by what follows."""
    weight = ENOUGH + question.score(_ASKS) + 3 * (question.under == "Question") - 2.5 * (not personal)
    reply = question.following
    if reply is None or reply.is_asked:
        return weight + 0.5
    if reply.has("unsettled"):
        return weight + 3
    measured = question.has("quantity") and reply.has("figure")
    planned = any(_actions(reply, None))
    return weight + reply.score(_REPLIES) - 2 * measured - 1.5 * question.has("bygone") + 1.5 * planned


def _doubt(sentence: Sentence, before: str | None) -> float:
    """The weight of a question that is told and not asked: "we still do not know why"."""
    asking, following = sentence.has("asking"), sentence.following
    if sentence.has("unsettled") or sentence.has("posing"):
        if asking:
            return 0 if sentence.has("committing") and sentence.has("deadline") else ENOUGH + 2
        stands_alone = before != "Question" and width(sentence.text) >= 1.5 * _WHOLE_THOUGHT
        return ENOUGH if stands_alone and not sentence.has("committing") and not sentence.score(_ARGUES) else 0
    if sentence.under == "Question" and sentence.opens_paragraph and (asking or sentence.is_item):
        return ENOUGH + 1
    left_open = asking and following and following.has("unsettled") and not following.has("asking")
    return ENOUGH if left_open and not sentence.has("committing") else 0


def _insight(sentence: Sentence, before: str | None) -> float:
    """A conclusion explains, compares or judges, and is free of the figures and occasions of a narrative."""
    announced = sentence.under == "Insight" and (3 if sentence.opens_paragraph else 1)
    weight = sentence.score(_ARGUES) + sentence.score(_REASONS) + announced + 0.75 * (before == "Insight")
    weight = weight or float(_is_timeless(sentence))
    if not weight and not (sentence.opens_paragraph and sentence.progress > _SETTING):
        return 0
    if sentence.has("concluding"):  # "we concluded that" is in the past tense, and no narrative for that
        return weight - 0.25 * sentence.has("figure")
    weight += 0.25 if sentence.progress > _SETTING else -0.5
    span = _from_cue(sentence, *_ARGUES, *_REASONS)
    told = Wording(plain(sentence.written(span)), sentence.language).score(_NARRATES)
    weight -= 0.5 * sentence.is_reply
    return weight + (told if told < -1 else 0.75 + told / 2 if told else 1.25)  # one sign of a narrative may be chance


def _is_timeless(sentence: Sentence) -> bool:
    """A whole thought, late in a note, that is tied to no time, figure or place, is a conclusion even without a cue."""
    is_whole = sentence.is_closed and width(sentence.text) >= _TIMELESS[sentence.language]
    if not is_whole or sentence.progress < _SETTING or sentence.is_reply:
        return False
    return not (
        sentence.score(_NARRATES) or any(map(sentence.has, ("deadline", "finished", "happening", "particular")))
    )


def _actions(sentence: Sentence, before: str | None) -> Iterator[Point]:
    """One for each clause that commits someone, with the clauses that only complete it."""
    context = 1.0 * (before == "Action") + (sentence.under == "Action") * (2.5 if sentence.is_item else 1)
    context -= 0.5 * (sentence.progress < _SETTING / 2 and not sentence.is_item and sentence.following is not None)
    context += ENOUGH * _names_its_owner(sentence)
    runs: list[tuple[Span, float]] = []
    lead: Span | None = None
    for span, clause in sentence.clauses:
        weight = _commitment(clause)
        completes = weight < ENOUGH or clause.has("dependent")
        if runs and (completes or min(width(clause.text), width(sentence.written(runs[-1][0]))) < _OWN_TASK):
            if weight > 0 or width(clause.text) < _WHOLE_THOUGHT or clause.has("deadline"):
                runs[-1] = Span(runs[-1][0].start, span.end), max(weight, runs[-1][1])
        elif weight + context >= ENOUGH and (weight or not runs):
            needs_lead = lead and min(width(clause.text), width(sentence.written(lead))) < _WHOLE_THOUGHT
            runs.append((Span(lead.start if lead and needs_lead else span.start, span.end), weight + context))
        lead = None if runs else span
    if not runs and (weight := _commitment(sentence) + context + _is_listed(sentence)) >= ENOUGH + 0.5 * (
        len(sentence.clauses) > 1
    ):
        runs = [(sentence.span, weight)]
    return (sentence.point("Action", weight, span) for span, weight in runs)


def _names_its_owner(sentence: Sentence) -> bool:
    """As minutes do: "Noor to warn finance". A capital in the middle of another sentence shows that it is a name."""
    opening = _OWNER.match(sentence.text)
    return bool(opening and re.search(rf"[\w,:] {opening[1]}\b", sentence.passage.text))


def _is_listed(sentence: Sentence) -> float:
    """A bullet that names a task, with no figures and nothing in the past, is one even under a vague heading."""
    return 1.5 * (sentence.is_item and sentence.under is None and not sentence.score(_NARRATES))


def _commitment(clause: Wording) -> float:
    weight = clause.score(_COMMITS) + clause.score(_IS_NO_TASK)
    if clause.language == "en":  # which marks an order by word order, and an owner by a capital
        weight += 1.5 * (clause.has("ordering") and not clause.has("stating"))
        weight += clause.has("assigning") and clause.text[:1].isupper() and not clause.has("thing")
        weight += 0.5 * clause.has("intending") * clause.has("deadline")
    return weight


def _from_cue(sentence: Sentence, *classes: str) -> Span:
    """The sentence without the clauses that only lead up to the first cue, if what is left can stand alone."""
    start, end = sentence.span
    for (_, clause), (following, rest) in pairwise(sentence.clauses):
        is_frame = clause.has("concluding") and not clause.has("revising") and width(clause.text) < _WHOLE_THOUGHT
        if not is_frame and (any(map(clause.has, classes)) or rest.has("dependent")):
            break
        tells = is_frame or clause.score(_NARRATES) or clause.has("gerund") or clause.has("personal")
        if tells and width(sentence.written(Span(following.start, end))) >= 1.5 * _WHOLE_THOUGHT:
            start = following.start
    return Span(start, end)
