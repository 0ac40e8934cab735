"""Read a sentence clause by clause, handing subjects, topics and scopes on to the clauses that lack them."""

from dataclasses import dataclass
from itertools import pairwise

from hbrain.domain.propositions import ASKED, Term
from hbrain.language.zh import Word
from hbrain.language.zh.dictionary import word_class
from hbrain.svo.chinese.clauses import UNKNOWN, Clause
from hbrain.svo.chinese.constructions import terms_of
from hbrain.svo.chinese.frames import Frame, Piece
from hbrain.svo.chinese.links import OPENING, Unit, linked
from hbrain.svo.chinese.nouns import Nominal
from hbrain.svo.chinese.pieces import pieces_of
from hbrain.svo.chinese.preambles import preamble
from hbrain.svo.chinese.predicates import MARKED, has_predicate
from hbrain.svo.chinese.referents import Referents
from hbrain.svo.chinese.vocabulary import CANONICAL, COMPARING, WH, Phrase, find, implied, listed

DEEPEST = 6
MOST_CLAUSES = 24

_DUTIES = ("must", "must_not", "need_not", "may", "should")
_NOMINAL_LINKS = OPENING | {"is_because", "so_that"}


@dataclass(slots=True)
class _Chain:
    """The subject that a sentence's clauses hand on."""

    subject: Nominal
    is_main: bool = False
    is_contested: bool = False
    """Whether another subject has as good a claim, so that a clause with none had better stay without."""

    def follow(self, piece: Piece, subject: Nominal) -> None:
        if (not piece.frame.verb and not piece.lead) or not subject.concepts or subject == self.subject:
            return
        is_main = bool(piece.lead) or not (piece.link in OPENING or piece.is_setting)
        if self.is_main and (not is_main or _is_aside(piece)):
            self.is_contested = is_main
        else:
            self.is_contested = self.is_main and subject.concepts[0].role != "entity"
            self.subject, self.is_main = subject, is_main


@dataclass(slots=True)
class SentenceReader:
    referents: Referents
    earlier: list[Term]
    """The last thing said, which a sentence that opens with 这 or 因此 builds on."""
    depth: int = 0

    def read(self, words: Phrase, subject: Nominal, topic: Phrase) -> list[Term]:
        """`subject` serves a first clause that has none, and `topic` one that has no object."""
        if self.depth > DEEPEST:
            return []
        pieces = _with_preambles_merged(pieces_of(words)[:MOST_CLAUSES], topic)
        _settle_conditions(pieces)
        _share_duties(pieces)
        units: list[Unit] = []
        if pieces and pieces[0].link in ("so", "otherwise", "is_because") and self.earlier:
            units.append(Unit(self.earlier))
        chain = _Chain(subject)
        for place, piece in enumerate(pieces):
            own = self._subject(pieces, place, chain)
            units.append(self._unit(piece, own, self._just_said(piece, units)))
            chain.follow(piece, self.referents.resolved(piece.lead) if piece.lead else own)
        return linked(units)

    def _subject(self, pieces: list[Piece], place: int, chain: _Chain) -> Nominal:
        piece, frame = pieces[place], pieces[place].frame
        if place and len(frame.subject) == 1 and chain.subject.concepts and _is_deed(frame.subject[0]):
            frame.adverbs, frame.subject = frame.subject + frame.adverbs, []  # 率军攻打
        if frame.subject or piece.lead:
            found = self.referents.resolved(frame.subject or piece.lead)
            if frame.verb and frame.form not in listed("weather"):
                self.referents.note_subject(found)
            return found
        if frame.form in listed("weather") or (frame.form in listed("subjectless") and piece.link in OPENING):
            return Nominal()
        if piece.link in OPENING | {"when"} and not place:  # 为了省钱，公司… is about the company
            main = next((later.frame for later in pieces[1:] if later.frame.subject), None)
            if main:
                return self.referents.resolved(main.agent or main.subject)
        is_general = any(one.frame.modality in _DUTIES or one.link in OPENING for one in pieces)
        if chain.subject.concepts or self.depth or is_general:
            return Nominal() if chain.is_contested and not piece.is_serial else chain.subject
        return self.referents.theme

    def _just_said(self, piece: Piece, units: list[Unit]) -> list[Term]:
        """What a 这, or a 导致 with no subject, points back to."""
        if piece.link == "condition" or piece.is_setting:
            return []
        return units[-1].terms if units else self.earlier if piece.frame.subject else []

    def _unit(self, piece: Piece, subject: Nominal, earlier: list[Term]) -> Unit:
        continues = piece.is_serial or (bool(piece.words) and piece.words[0].lemma in listed("additives"))
        unit = Unit([], piece.link, piece.connector, continues)
        if piece.frame.verb:
            inner = SentenceReader(self.referents, [], self.depth + 1)
            clause = Clause(piece.frame, subject, earlier, self.referents, inner.read)
            unit.terms, unit.absorbs = terms_of(clause), clause.uses_earlier
        elif piece.words:
            things = self.referents.resolved(piece.words).concepts
            unit.terms = [UNKNOWN if thing.core == ASKED else thing for thing in things]
        return unit


def _is_deed(word: Word) -> bool:
    return word.tag in ("VA", "JJ", "CD") or (word.verbal > 0.5 and word_class(word.lemma) in ("v", ""))


def _is_aside(piece: Piece) -> bool:
    """A clause whose subject does not take over the sentence, as in 该市位于北部，气候温和，盛产苹果."""
    verb = piece.frame.verb
    return verb is None or verb.tag == "VA" or not (piece.frame.tail or piece.frame.fronted or piece.frame.is_passive)


def _with_preambles_merged(pieces: list[Piece], topic: Phrase) -> list[Piece]:
    """Give each verbless stretch (a date, a scope, a topic, a subject before a comma) to the clause after it."""
    merged: list[Piece] = []
    waiting = Frame(topic=topic)
    for place, piece in enumerate(pieces):
        following = pieces[place + 1] if place + 1 < len(pieces) else None
        if following and not merged and _is_topic(piece, following):
            piece.frame = preamble(piece.words)
        if following and piece.link == "circumstance" and _is_scope(piece, following):
            piece.link, piece.frame = "", Frame(scopes=[piece.words])
        is_thing = piece.link in _NOMINAL_LINKS | {"circumstance"} or (following and following.link == "is_because")
        if not piece.frame.verb and not is_thing:
            if merged and merged[-1].frame.tail and not (merged[-1].link or piece.link or waiting.complements):
                piece.frame.subject = []  # the rest of a list, or a remark on the object
            _merge(piece.frame, waiting)
            waiting = piece.frame
            if following and piece.link and not following.link:
                following.link, following.connector = piece.link, piece.connector
            elif piece.link:
                merged.append(Piece([], Frame(), piece.link, piece.connector))
        elif piece.link in OPENING | {"when", "after", "circumstance"} and following:
            piece.lead, waiting.subject = waiting.subject, []
            merged.append(piece)
        else:
            _merge(piece.frame, waiting)
            waiting = Frame()
            merged.append(piece)
    return merged or _definition(pieces)


def _definition(pieces: list[Piece]) -> list[Piece]:
    """A name and what it is, with no verb: 陈荣捷，广东开平人。"""
    if len(pieces) < 2 or [word.tag for word in pieces[0].words] != ["NR"]:
        return []
    copula = implied("copula", "VC")
    return [Piece(piece.words, Frame(copula, pieces[0].words, tail=piece.words)) for piece in pieces[1:]]


def _merge(frame: Frame, before: Frame) -> None:
    frame.complements = before.complements + frame.complements
    frame.scopes = before.scopes + frame.scopes
    frame.adverbs = before.adverbs + frame.adverbs
    frame.fronted = frame.fronted or before.fronted
    frame.modality = frame.modality or before.modality
    frame.asks_why |= before.asks_why
    frame.is_yes_no |= before.is_yes_no
    if before.is_passive and frame.verb:
        frame.is_passive, frame.agent = True, frame.agent or before.agent
    if before.polarity == -1:
        frame.polarity = -1 if frame.polarity == 1 else 1
    frame.topic = frame.topic or (before.subject if frame.subject else []) or before.topic
    frame.subject = frame.subject or before.subject


def _is_topic(piece: Piece, following: Piece) -> bool:
    """补充协议，没有司机签署: a phrase that could be a clause, before a clause that lacks an object."""
    frame, main = piece.frame, following.frame
    if piece.link or following.link or not frame.verb or not main.verb or has_predicate(piece.words, MARKED):
        return False
    if frame.subject and (frame.form in listed("intransitives") or frame.verb.tag == "VA" or frame.tail):
        return False
    return main.lacks_object and bool(main.subject) and len(piece.words) <= 4


def _is_scope(piece: Piece, main: Piece) -> bool:
    """在X的情况下 is a condition if X is an event or a state, and a scope if X is a domain that is judged."""
    if piece.frame.verb or piece.words[0].tag == WH:
        return False
    if piece.words[-1].tag == "NR" or find(piece.words, listed("usual_cases")) is not None:
        return True
    verb = main.frame.verb
    return verb is not None and (verb.tag == "VA" or verb.lemma in COMPARING) and not main.frame.modality


def _settle_conditions(pieces: list[Piece]) -> None:
    """Decide which clauses with no 如果 are conditions all the same."""
    for place, piece in enumerate(pieces):
        rest = pieces[place + 1 :]
        is_past = any(one.frame.is_past for one in pieces[place : place + 2])
        is_ruled = any(one.frame.modality in _DUTIES for one in rest)
        if piece.link in ("circumstance", "case") or (piece.link == "when" and (is_ruled or not is_past)):
            is_case, piece.link = piece.link == "case", "condition" if rest else ""
            if is_case and rest:
                _extend_case(pieces, place)
        elif piece.link in ("when", "after"):
            piece.link, piece.is_setting = "condition" if is_ruled and not is_past else "", True
        elif rest and not piece.link and not rest[0].link and not is_past and not piece.frame.modality:
            _settle_bare_pair(piece, rest[0], is_first=not place)
        if rest and piece.link in ("", "condition", "unless") and _says_only_then(rest[0]) and not is_past:
            piece.link = "only_if"
            rest[0].frame.adverbs = [word for word in rest[0].frame.adverbs if word.lemma not in listed("only")]


def _share_duties(pieces: list[Piece]) -> None:
    """In 应当建立台账，保存记录, the modal governs both verbs."""
    for before, piece in pairwise(pieces):
        frame = piece.frame
        is_bare = not (frame.subject or frame.modality or frame.is_past) and frame.polarity == 1
        if is_bare and piece.link in ("", "or") and before.link not in OPENING and before.frame.modality in _DUTIES:
            frame.modality = before.frame.modality


def _says_only_then(piece: Piece) -> bool:
    return not piece.link and piece.frame.verb is not None and find(piece.words, listed("only_then")) is not None


def _extend_case(pieces: list[Piece], last: int) -> None:
    """In 用人单位违反规定，造成损害的，应当赔偿, the condition starts at the first clause that sets no duty."""
    start = last
    while start and not pieces[start - 1].frame.modality and pieces[start - 1].link in ("", "or"):
        start -= 1
    pieces[last].link = ""
    pieces[start].link = "condition"
    for piece in pieces[start + 1 : last + 1]:
        piece.is_serial = piece.is_setting = True
    after = next((piece for piece in pieces[last + 1 :] if not piece.is_serial), None)
    if after and not after.link:
        after.link = "then"


def _settle_bare_pair(piece: Piece, main: Piece, *, is_first: bool) -> None:
    """招用劳动者，应当告知… and 你来，我就走."""
    is_duty = main.frame.modality in _DUTIES and not main.frame.subject and piece.frame.form != CANONICAL["copula"]
    if is_first and (is_duty or find(main.words[:3], listed("then_adverbs")) is not None):
        piece.link, main.is_serial = "condition", False
