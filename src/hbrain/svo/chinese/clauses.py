"""Turn one clause into propositions: fill the slots in active order, and set the gates."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import islice, product

from msgspec.structs import replace

from hbrain.domain.propositions import ASKED, Action, Complement, Concept, Connector, Logic, Term
from hbrain.language.zh.dictionary import is_verb
from hbrain.svo.chinese.frames import Frame, has_predicate
from hbrain.svo.chinese.nouns import Nominal, concept, is_time, nominal
from hbrain.svo.chinese.pieces import PAUSES
from hbrain.svo.chinese.predicates import is_clause
from hbrain.svo.chinese.referents import Referents
from hbrain.svo.chinese.vocabulary import (
    ADVERBIAL_TAGS,
    CANONICAL,
    CAUSAL,
    CAUSATIVE,
    COMPARATIVES,
    COMPARING,
    CONNECTORS,
    DE_TAGS,
    PREPOSITION_TAGS,
    REPORTING,
    WH,
    Phrase,
    find,
    first,
    listed,
    tag_at,
)

MOST_PROPOSITIONS = 8
"""The most that the conjuncts of one clause or link multiply out to."""

UNKNOWN = Concept(ASKED)

Embed = Callable[[Phrase, Nominal, Phrase], list[Term]]
"""Reads words as a sentence within the sentence, given its default subject and a topic that it may need."""


@dataclass(slots=True)
class Clause:
    frame: Frame
    subject: Nominal
    """The frame's own subject, or the one that it inherits."""
    earlier: Sequence[Term]
    """What was said just before, for which 这 or a missing cause stands."""
    referents: Referents
    embed: Embed
    uses_earlier: bool = False

    def terms(self) -> list[Term]:
        readings = (self._question, self._causation, self._named_link, self._comparison, self._nesting, self._plain)
        found: list[Term] = next(filter(None, (reading() for reading in readings)), [])
        if self.frame.asks_why:
            return [Logic(UNKNOWN, CANONICAL["cause"], "cause", term) for term in found]
        return found

    def _question(self) -> list[Term]:
        """Questions that are idioms: 怎么办, 有什么看法, 带来了什么后果."""
        frame, tail = self.frame, self.frame.tail
        asked = tail[-1].lemma if tag_at(tail, 0) == WH else ""
        if frame.verb and frame.verb.tag == WH:
            if frame.modality or self.earlier or not self.subject.concepts:
                return [UNKNOWN]
            return self._actions(self.subject, CANONICAL["copula"], Nominal((UNKNOWN,)))
        if asked in listed("opinions"):
            return self._actions(self.subject, CANONICAL["believe"], Nominal((UNKNOWN,)))
        if frame.form in listed("regard") and frame.take(frozenset({CANONICAL["means"]})):
            frame.complements += [(CANONICAL["about"], tail)] if tail else []
            return self._actions(self.subject, CANONICAL["believe"], Nominal((UNKNOWN,)))
        if asked in listed("effects") and (frame.form in listed("bring") or frame.form in CAUSAL):
            if self.earlier and not frame.subject:
                return [UNKNOWN]
            return self._links(self._event(frame.subject), CANONICAL["cause"], "cause", [UNKNOWN])
        return [UNKNOWN] if asked and len(tail) == 1 and frame.form in listed("happen") and self.earlier else []

    def _causation(self) -> list[Term]:
        frame = self.frame
        is_pivot = frame.form in CAUSATIVE | listed("pivots") and self._has_pivot()
        if not (frame.form in CAUSAL or is_pivot or frame.form in listed("implying")):
            return []
        source, target = (frame.agent, frame.subject) if frame.is_passive else (frame.subject, frame.tail)
        if is_pivot and frame.is_passive:
            causes, effects = self._event(source), self._embedded(frame.tail, self.subject)
        else:
            causes = self._cause(source)
            effects = self._embedded(target, Nominal()) if is_pivot else self._event(target)
        if is_pivot and not causes:
            return self._actions(Nominal(), frame.form, effects)
        return self._links(causes, frame.form, CONNECTORS.get(frame.form, "causative"), effects, is_verb=True)

    def _embedded(self, words: Phrase, subject: Nominal) -> list[Term]:
        topic, self.frame.topic = self.frame.topic, []
        return self.embed(words, subject, topic)

    def _has_pivot(self) -> bool:
        tail = self.frame.tail
        return is_clause(tail) or (self.frame.form in CAUSATIVE and len(tail) > 1 and has_predicate(tail, 0.1))

    def _cause(self, words: Phrase) -> list[Term]:
        is_that = len(words) == 1 and words[0].lemma in listed("that")
        acts_on_purpose = self.frame.form not in CAUSAL | listed("implying", "unintended")
        if self.earlier and (is_that or not (words or acts_on_purpose)):
            self.uses_earlier = True
            return list(self.earlier)
        return self._event(words) if words else list(self.subject.concepts)

    def _named_link(self) -> list[Term]:
        """X是Y的原因, Y的原因是X, and the same with 结果, 目的 and 前提."""
        frame = self.frame
        if frame.form not in listed("copulas", "is_not", "lies_in"):
            return []
        for named, other in ((frame.subject, frame.tail), (frame.tail, frame.subject)):
            de = max((place for place, word in enumerate(named) if word.tag in DE_TAGS), default=0)
            refers_back = len(named) == 1 and named is frame.subject and bool(self.earlier)  # …，原因是…
            noun = named[-1].lemma if (de or refers_back) and other else ""
            owner = named[1:de] if de > 1 and named[0].lemma in CAUSAL else named[:de]
            if noun in listed("causes", "results", "aims", "preconditions"):
                frame.polarity = -1 if frame.form in listed("is_not") else frame.polarity
                owners = list(self.earlier) if refers_back else self._event(owner)
                others, self.uses_earlier = self._event(other), refers_back
                if noun in listed("results"):
                    return self._links(owners, CANONICAL["cause"], "cause", others)
                if noun in listed("aims"):
                    return self._links(owners, CANONICAL["in_order_to"], "purpose", self._aim(other, owners))
                if noun in listed("preconditions"):
                    return self._links(others, CANONICAL["only_if"], "condition", owners)
                return self._links(others, CANONICAL["cause"], "cause", owners)
        return []

    def _aim(self, words: Phrase, deeds: list[Term]) -> list[Term]:
        doers = [deed.subject for deed in deeds if isinstance(deed, Action) and isinstance(deed.subject, Concept)]
        return self.embed(words, Nominal(tuple(doers[:1])), []) if is_clause(words) else self._event(words)

    def _comparison(self) -> list[Term]:
        frame, tail = self.frame, self.frame.tail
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
        elif is_quality and frame.is_compared and any(one.core == ASKED for one in self.subject.concepts):
            connector, quality, others = CANONICAL["than"], frame.form, [UNKNOWN]
        else:
            return []
        if quality in listed("worse"):
            connector = CANONICAL["less"] if connector == CANONICAL["than"] else CANONICAL["than"]
        frame.modality = None if frame.modality == "must" else frame.modality  # 要优于 is no duty
        links = self._links(self.subject.concepts, connector, "comparison", others)
        if quality and quality not in listed("better", "worse"):
            qualities = (Concept(quality, role="sentence_mod"),)
            return [replace(link, modifiers=link.modifiers + qualities) for link in links]
        return links

    def _nesting(self) -> list[Term]:
        """Verbs whose object is a clause: 认为…, 确保…, 决定…"""
        frame, tail = self.frame, self.frame.tail
        if frame.form in listed("controls"):
            opens_clause = bool(tail) and (tail[0].verbal > 0.5 or tail[0].tag in ADVERBIAL_TAGS | PREPOSITION_TAGS)
            if not (opens_clause and has_predicate(tail, 0.5)):
                return []
        elif frame.form not in REPORTING | listed("clause_takers"):
            return []
        elif not (is_clause(tail) or find(tail, PAUSES) is not None):
            return []
        if frame.form in listed("addressed") and tail[0].tag in ("PN", "NR", "NN") and has_predicate(tail[2:], 0.5):
            frame.complements.append((CANONICAL["to"], tail[:1]))
            tail = tail[1:]
        is_own = frame.form in listed("controls") or frame.form in REPORTING
        return self._actions(self.subject, frame.form, self._embedded(tail, self.subject if is_own else Nominal()))

    def _plain(self) -> list[Term]:
        frame = self.frame
        verb, patient = self._verb_and_object()
        subject, object_ = self.subject, self.referents.resolved(patient)
        if frame.is_passive:
            if object_.concepts and subject.concepts:
                frame.complements.append(("", patient))
            subject, object_ = self.referents.resolved(frame.agent), subject if subject.concepts else object_
        self.referents.note_object(object_)
        return self._actions(subject, verb, object_)

    def _verb_and_object(self) -> tuple[str, Phrase]:
        """The bare verb and its object, wherever that stands. The rest of the tail becomes complements."""
        frame, tail = self.frame, self.frame.tail
        verb = frame.verb.text if frame.verb else ""
        if frame.form in listed("have_not", "is_not"):
            frame.polarity = -1 if frame.polarity == 1 else 1
            return CANONICAL["have" if frame.form in listed("have_not") else "copula"], tail
        if frame.form in listed("copulas"):
            return CANONICAL["copula"], tail
        if (
            frame.form in listed("light")
            and tail
            and is_verb(tail[-1].lemma)
            and (about := frame.take(listed("about")))
        ):
            frame.adverbs += [word for word in tail[:-1] if word.tag in ("JJ", "VA", "AD", "NN")]
            return tail[-1].text, about  # 对设备进行检查
        verb, tail = self._without_goal(verb, tail)
        frame.tail = tail
        if frame.fronted:
            frame.complements += [("", tail)] if tail else []
            return verb, frame.fronted
        if frame.lacks_object:
            tail = frame.take(listed("about"))
            tail, frame.topic = (tail, frame.topic) if tail else (frame.topic, [])
        return verb, tail

    def _without_goal(self, verb: str, tail: Phrase) -> tuple[str, Phrase]:
        """Move a recipient, a date or a destination out of the tail."""
        frame = self.frame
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

    def _event(self, words: Phrase) -> list[Term]:
        """A cause or an effect, which is a clause or a thing."""
        if len(words) > 2 and words[-2].tag in DE_TAGS and words[-1].lemma in listed("intransitives"):
            words = [*words[:-2], words[-1]]  # 租金的上涨
        if words and words[0].tag == WH and words[-1].lemma in listed("causes", "effects"):
            return [UNKNOWN]
        found = self.embed(words, Nominal(), []) if is_clause(words) else []
        return found or list(self.referents.resolved(words).members)

    def _modifiers(self) -> tuple[Concept, ...]:
        frame = self.frame
        scopes = (concept(words) for words in [*frame.scopes, frame.topic])
        adverbs = (word.text for word in frame.adverbs if word.lemma not in listed("all_adverbs"))
        return (
            *(replace(scope, role="scope") for scope in scopes if scope),
            *(Concept(adverb, role="sentence_mod") for adverb in adverbs),
        )

    def _actions(self, subject: Nominal, verb: str, object_: Nominal | list[Term]) -> list[Term]:
        frame = self.frame
        objects: Sequence[Term] = object_.concepts if isinstance(object_, Nominal) else object_
        counted = object_.quantifier if isinstance(object_, Nominal) else None
        if frame.form in listed("mutual") or any(word.lemma in listed("together") for word in frame.adverbs):
            subject = Nominal(subject.members[:1], subject.quantifier, subject.members[1:])
        others = [Complement(CANONICAL["with"], one) for one in subject.others]
        others += [
            Complement(CANONICAL["and"], one) for one in (object_.others if isinstance(object_, Nominal) else ())
        ]
        if any(word.lemma in listed("all_adverbs") for word in frame.adverbs) and not subject.quantifier:
            subject, counted = (subject, "all") if frame.is_passive else (subject._replace(quantifier="all"), counted)
        complements = (Complement(marker, one) for marker, words in frame.complements for one in self._parties(words))
        action = Action(
            None,
            verb,
            complements=(*others, *complements),
            modifiers=self._modifiers(),
            polarity=None if frame.is_yes_no else frame.polarity,
            quantifier=subject.quantifier or counted,
            modality=None if frame.is_yes_no else frame.modality,
            voice="passive" if frame.is_passive else "active",
            written=frame.verb.text
            if frame.verb and frame.form in listed("have_not", "is_not", "copulas") - {verb}
            else "",
            quantified="object" if counted and not subject.quantifier else "subject",
        )
        if action.quantifier == "all" and action.polarity == -1 and not action.modality and not frame.negates_all:
            action = replace(action, quantifier="none", polarity=1)  # 所有人都没来
        doers: Sequence[Term | None] = subject.concepts or [None]
        done: Sequence[Term | None] = objects or [None]
        pairs = islice(product(doers, done), MOST_PROPOSITIONS)
        return [replace(action, subject=one, object=other) for one, other in pairs if one or other or verb]

    def _parties(self, words: Phrase) -> tuple[Concept, ...]:
        return self.referents.resolved(words).members

    def _links(
        self,
        sources: Sequence[Term],
        connector: str,
        kind: Connector,
        targets: Sequence[Term],
        *,
        is_verb: bool = False,
    ) -> list[Term]:
        frame = self.frame
        polarity, modality = (None, None) if frame.is_yes_no else (frame.polarity, frame.modality)
        written = frame.verb.text if frame.verb and is_verb else ""
        frame.scopes += [words for _, words in frame.complements]  # a link has no place for further parties
        frame.complements = []
        return [
            Logic(source, connector, kind, target, self._modifiers(), polarity, modality, written)
            for source, target in islice(product(sources, targets), MOST_PROPOSITIONS)
        ]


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
