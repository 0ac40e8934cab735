"""What kind of proposition a clause makes: a question, a cause, a comparison, a report or a plain action."""

from collections.abc import Sequence

from msgspec.structs import replace

from hbrain.domain.propositions import ASKED, Action, Concept, Logic, Term
from hbrain.svo.chinese.clauses import UNKNOWN, Clause
from hbrain.svo.chinese.nouns import Nominal, nominal
from hbrain.svo.chinese.objects import verb_and_object
from hbrain.svo.chinese.predicates import has_predicate, is_clause
from hbrain.svo.chinese.vocabulary import (
    CANONICAL,
    CAUSAL,
    CAUSATIVE,
    COMPARATIVES,
    COMPARING,
    CONNECTORS,
    OPERATOR_TAGS,
    PAUSES,
    REPORTING,
    WH,
    Phrase,
    find,
    last_de,
    listed,
    tag_at,
)


def terms_of(clause: Clause) -> list[Term]:
    """The first reading that fits. A reading changes the frame only if it fits."""
    readings = (_question, _causation, _named_link, _comparison, _nesting, _plain)
    found: list[Term] = next(filter(None, (reading(clause) for reading in readings)), [])
    if clause.frame.asks_why:
        return [Logic(UNKNOWN, CANONICAL["cause"], "cause", term) for term in found]
    return found


def _question(clause: Clause) -> list[Term]:
    """Questions that are idioms: 怎么办, 有什么看法, 带来了什么后果."""
    frame, tail = clause.frame, clause.frame.tail
    asked = tail[-1].lemma if tag_at(tail, 0) == WH else ""
    if frame.verb and frame.verb.tag == WH:
        if frame.modality or clause.earlier or not clause.subject.concepts:
            return [UNKNOWN]
        return clause.actions(clause.subject, CANONICAL["copula"], Nominal((UNKNOWN,)))
    if asked in listed("opinions"):
        return clause.actions(clause.subject, CANONICAL["believe"], Nominal((UNKNOWN,)))
    if frame.form in listed("regard") and frame.take(frozenset({CANONICAL["means"]})):
        frame.complements += [(CANONICAL["about"], tail)] if tail else []
        return clause.actions(clause.subject, CANONICAL["believe"], Nominal((UNKNOWN,)))
    if asked in listed("effects") and (frame.form in listed("bring") or frame.form in CAUSAL):
        if clause.earlier and not frame.subject:
            return [UNKNOWN]
        return clause.links(clause.event(frame.subject), CANONICAL["cause"], "cause", [UNKNOWN])
    return [UNKNOWN] if asked and len(tail) == 1 and frame.form in listed("happen") and clause.earlier else []


def _causation(clause: Clause) -> list[Term]:
    frame = clause.frame
    is_pivot = frame.form in CAUSATIVE | listed("pivots") and _has_pivot(clause)
    if not (frame.form in CAUSAL or is_pivot or frame.form in listed("implying")):
        return []
    source, target = (frame.agent, frame.subject) if frame.is_passive else (frame.subject, frame.tail)
    if is_pivot and frame.is_passive:
        causes, effects = clause.event(source), clause.embedded(frame.tail, clause.subject)
    else:
        causes = _cause(clause, source)
        effects = clause.embedded(target, Nominal()) if is_pivot else clause.event(target)
    if is_pivot and not causes:
        return clause.actions(Nominal(), frame.form, effects)
    return clause.links(causes, frame.form, CONNECTORS.get(frame.form, "causative"), effects, is_verb=True)


def _has_pivot(clause: Clause) -> bool:
    tail = clause.frame.tail
    return is_clause(tail) or (clause.frame.form in CAUSATIVE and len(tail) > 1 and has_predicate(tail, 0.1))


def _cause(clause: Clause, words: Phrase) -> list[Term]:
    is_that = len(words) == 1 and words[0].lemma in listed("that")
    acts_on_purpose = clause.frame.form not in CAUSAL | listed("implying", "unintended")
    if clause.earlier and (is_that or not (words or acts_on_purpose)):
        clause.uses_earlier = True
        return list(clause.earlier)
    return clause.event(words) if words else list(clause.subject.concepts)


def _named_link(clause: Clause) -> list[Term]:
    """X是Y的原因, Y的原因是X, and the same with 结果, 目的 and 前提."""
    frame = clause.frame
    if frame.form not in listed("copulas", "is_not", "lies_in"):
        return []
    if [word.tag for word in frame.tail] == [WH, "NN"] and frame.tail[1].lemma in listed("causes"):
        return clause.links([UNKNOWN], CANONICAL["cause"], "cause", clause.event(frame.subject) or clause.earlier)
    for named, other in ((frame.subject, frame.tail), (frame.tail, frame.subject)):
        de = last_de(named)
        refers_back = len(named) == 1 and named is frame.subject and bool(clause.earlier)  # …，原因是…
        noun = named[-1].lemma if (de or refers_back) and other else ""
        owner = named[1:de] if de > 1 and named[0].lemma in CAUSAL else named[:de]
        if noun in listed("causes", "results", "aims", "preconditions"):
            frame.polarity = -1 if frame.form in listed("is_not") else frame.polarity
            owners = list(clause.earlier) if refers_back else clause.event(owner)
            others, clause.uses_earlier = clause.event(other), refers_back
            if noun in listed("results"):
                return clause.links(owners, CANONICAL["cause"], "cause", others)
            if noun in listed("aims"):
                return clause.links(owners, CANONICAL["in_order_to"], "purpose", _aim(clause, other, owners))
            if noun in listed("preconditions"):
                return clause.links(others, CANONICAL["only_if"], "condition", owners)
            return clause.links(others, CANONICAL["cause"], "cause", owners)
    return []


def _aim(clause: Clause, words: Phrase, deeds: list[Term]) -> list[Term]:
    doers = [deed.subject for deed in deeds if isinstance(deed, Action) and isinstance(deed.subject, Concept)]
    return clause.embed(words, Nominal(tuple(doers[:1])), []) if is_clause(words) else clause.event(words)


def _comparison(clause: Clause) -> list[Term]:
    frame, tail = clause.frame, clause.frame.tail
    is_quality = frame.verb is not None and (frame.verb.tag == "VA" or not tail)
    if frame.form in COMPARING or (frame.form in listed("have_not") and tail[1:] and tail[-1].tag == "VA"):
        if frame.form in COMPARATIVES and (frame.modality or any(word.tag == "CD" for word in tail)):
            return []  # a limit, such as 不得低于80%
        connector = frame.form if frame.form in CONNECTORS else CANONICAL["than"]
        connector = CANONICAL["less"] if frame.form in listed("have_not") else connector
        quality = COMPARATIVES.get(frame.form, "")
        if tail[1:] and tail[-1].tag == "VA":
            quality, tail = tail[-1].lemma, [word for word in tail[:-1] if word.tag != "AD"]
        others: Sequence[Term] = nominal(tail).concepts
    elif than := frame.take(frozenset({CANONICAL["than"]})):
        connector, quality, others = CANONICAL["than"], frame.form, nominal(than).concepts
        frame.scopes += [tail] if tail else []
    elif is_quality and frame.is_compared and any(one.core == ASKED for one in clause.subject.concepts):
        connector, quality, others = CANONICAL["than"], frame.form, [UNKNOWN]
    else:
        return []
    if quality in listed("worse"):
        connector = CANONICAL["less"] if connector == CANONICAL["than"] else CANONICAL["than"]
    frame.modality = None if frame.modality == "must" else frame.modality  # 要优于 is no duty
    links = clause.links(clause.subject.concepts, connector, "comparison", others)
    if quality and quality not in listed("better", "worse"):
        qualities = (Concept(quality, role="sentence_mod"),)
        return [replace(link, modifiers=link.modifiers + qualities) for link in links]
    return links


def _nesting(clause: Clause) -> list[Term]:
    """Verbs whose object is a clause: 认为…, 确保…, 决定…"""
    frame, tail = clause.frame, clause.frame.tail
    if not tail or not _takes_clause(frame.form, tail):
        return []
    if frame.form in listed("addressed") and tail[0].tag in ("PN", "NR", "NN") and has_predicate(tail[2:], 0.5):
        frame.complements.append((CANONICAL["to"], tail[:1]))
        tail = tail[1:]
    is_own = frame.form in listed("controls") or frame.form in REPORTING
    return clause.actions(clause.subject, frame.form, clause.embedded(tail, clause.subject if is_own else Nominal()))


def _takes_clause(verb: str, tail: Phrase) -> bool:
    if verb in listed("controls"):
        return (tail[0].verbal > 0.5 or tail[0].tag in OPERATOR_TAGS) and has_predicate(tail, 0.5)
    is_taker = verb in REPORTING or verb in listed("clause_takers")
    return is_taker and (is_clause(tail) or find(tail, PAUSES) is not None)


def _plain(clause: Clause) -> list[Term]:
    frame = clause.frame
    verb, patient = verb_and_object(frame)
    subject, object_ = clause.subject, clause.referents.resolved(patient)
    if frame.is_passive:
        if object_.concepts and subject.concepts:
            frame.complements.append(("", patient))
        subject, object_ = clause.referents.resolved(frame.agent), subject if subject.concepts else object_
    clause.referents.note_object(object_)
    return clause.actions(subject, verb, object_)
