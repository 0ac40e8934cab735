"""Undo the word order of an English question: "Who did the roofer hire?" as "the roofer did hire who"."""

from itertools import takewhile
from typing import NamedTuple

from hbrain.language.en_verbs import FINITE, OPENS_NOUN_PHRASE, WORDS, Verb, VerbFinder
from hbrain.language.tree import Token

_AFTER_AUXILIARY = {"do": ("VB",), "have": ("VBN",), "be": ("VBN", "VBG")}
_PREPOSITIONS = ("IN", "TO", "RP")


class Inversion(NamedTuple):
    """An auxiliary that stands before its subject."""

    fronted: list[Token]
    """The wh-phrase. A yes/no question has none."""
    auxiliary: Token
    verb: Verb | None
    """None where the auxiliary is the only verb: "Who is the author?"."""

    def is_parsed_well(self) -> bool:
        if self.verb is None:
            return True
        verb = self.verb.token
        subjects = [child for child in verb.children if child.dep.startswith("nsubj")]
        return (
            verb.pos in ("VERB", "AUX")
            and verb.dep == "ROOT"
            and self.auxiliary.head is verb
            and [self.auxiliary.index < subject.index < verb.index for subject in subjects] == [True]
            and all(token.tag == "WRB" and token.head is verb for token in self.fronted)
        )

    def as_statement(self, tokens: list[Token]) -> list[Token]:
        assert self.verb is not None
        start = self.fronted[0].index if self.fronted else self.auxiliary.index
        between = tokens[self.auxiliary.index + 1 : self.verb.token.index]
        negation = list(takewhile(lambda token: token.lemma == "not", between))
        subject = between[len(negation) :]
        while len(subject) > 1 and (subject[-1].tag == "RB" or subject[-1].lemma in ("be", "have")):
            subject.pop()
        predicate = [self.auxiliary, *negation, *tokens[subject[-1].index + 1 :]]
        if not self.fronted or self._is_adverbial():
            return [*tokens[:start], *self.fronted, *subject, *predicate]
        gap = _gap(predicate, predicate.index(self.verb.token))
        return [*tokens[:start], *subject, *predicate[:gap], *self.fronted, *predicate[gap:]]

    def _is_adverbial(self) -> bool:
        first, *rest = self.fronted
        return first.tag[0] != "W" or (first.tag == "WRB" and not (rest and rest[0].lemma in ("many", "much")))


def inversion_of(tokens: list[Token], finder: VerbFinder) -> Inversion | None:
    """The inversion that opens the sentence, or the last clause of a question."""
    commas = [token.index + 1 for token in tokens if token.text == ","] if tokens[-1].text == "?" else []
    for start in (0, *commas[:1]):
        fronted = list(takewhile(lambda token: not _is_auxiliary(token), tokens[start:]))
        place = start + len(fronted)
        if place + 1 < len(tokens) and _can_be_fronted(fronted):
            return _inversion(fronted, tokens[place], tokens[place + 1 :], finder)
    return None


def _is_auxiliary(token: Token) -> bool:
    return token.tag == "MD" or (token.lemma.lower() in _AFTER_AUXILIARY and token.tag in FINITE)


def _can_be_fronted(words: list[Token]) -> bool:
    if " ".join(token.text.lower() for token in words) in WORDS["inverting"]:
        return True
    asks = words[1:] if words and words[0].tag in _PREPOSITIONS else words
    if not asks or asks[0].tag[0] != "W":
        return not words
    return len(asks) == 1 or (
        asks[0].text.lower() in ("which", "what", "whose", "how")
        and not any(token.tag in ("VBD", "VBZ", "WP", ",") for token in asks[2:])
        and asks[1].tag not in ("VBD", "VBZ", "PRP", "DT")
    )


def _inversion(fronted: list[Token], auxiliary: Token, rest: list[Token], finder: VerbFinder) -> Inversion:
    clause = list(takewhile(lambda token: not _ends_clause(token), rest))
    words = [token for token in clause if token.tag != "RB"]
    lemma = auxiliary.lemma.lower()
    if not words or words[0].tag in ("VB", "VBN", "TO") or (words[0].tag == "VBG" and lemma == "be"):
        return Inversion(fronted, auxiliary, None)  # the wh-phrase is the subject
    parsed = auxiliary.head
    if parsed and auxiliary.dep.startswith("aux") and parsed.tag.startswith("VB") and parsed in words[1:]:
        tag = parsed.tag if parsed.tag in ("VBN", "VBG") else _AFTER_AUXILIARY.get(lemma, ["VB"])[0]
        if verb := next(finder.forms(parsed, [tag]), None):
            return Inversion(fronted, auxiliary, verb)
    verb = finder.likeliest([token for token in clause if token.pos != "PUNCT"], _AFTER_AUXILIARY.get(lemma, ["VB"]))
    if verb and lemma in ("be", "have") and not _ends_predicate(verb, fronted, rest):
        verb = None
    return Inversion(fronted, auxiliary, verb)


def _ends_predicate(verb: Verb, fronted: list[Token], rest: list[Token]) -> bool:
    """Whether a participle goes with the auxiliary, rather than with a noun: "Who is the man named in it?"."""
    after = [token for token in rest[rest.index(verb.token) + 1 :] if token.pos != "PUNCT"]
    if verb.tag == "VBG" and verb.token.tag != "VBG":
        return False
    if not fronted:
        return not after or after[0].tag in _PREPOSITIONS or after[-1].pos != "ADJ"
    return not after or after[-1].tag in _PREPOSITIONS or fronted[0].tag in ("WRB", *_PREPOSITIONS)


def _gap(predicate: list[Token], verb: int) -> int:
    """Where the wh-phrase came from: after a stranded preposition, or else the last verb's object."""
    stops = (place for place, token in enumerate(predicate) if place > verb and _ends_clause(token))
    end = next(stops, len(predicate))
    if predicate[end - 1].tag in _PREPOSITIONS:
        return end
    reports = predicate[verb].lemma in WORDS["reporting"]
    for place in range(verb + 1, end):
        token, before = predicate[place], predicate[place - 1]
        if token.tag in _PREPOSITIONS and before.tag in ("IN", "TO"):
            return place
        if token.tag.startswith("VB") and (before.tag == "TO" or (reports and place > verb + 1)):
            verb = place
    return end if verb + 1 < end and predicate[verb + 1].tag in OPENS_NOUN_PHRASE else verb + 1


def _ends_clause(token: Token) -> bool:
    return token.text in ("?", ".", ",") or token.text.lower() in WORDS["subordinators"]
