"""Undo the word order of an English question: "Who did the roofer hire?" as "the roofer did hire who"."""

from itertools import pairwise, takewhile, zip_longest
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
    predicate: Token | None = None
    """The word after the subject and its adverbs. None where the order needs no change: "Who is the author?"."""
    verb: Verb | None = None
    """The predicate, if that is a verb."""

    def is_parsed_well(self) -> bool:
        if self.verb is None:
            return self.predicate is None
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
        assert self.predicate is not None
        start = self.fronted[0].index if self.fronted else self.auxiliary.index
        between = tokens[self.auxiliary.index + 1 : self.predicate.index]
        negation = list(takewhile(lambda token: token.lemma == "not", between))
        subject = between[len(negation) :]
        while len(subject) > 1 and (subject[-1].tag == "RB" or subject[-1].lemma in ("be", "have")):
            subject.pop()
        predicate = [self.auxiliary, *negation, *tokens[subject[-1].index + 1 :]]
        if not self.fronted or self._is_adverbial():
            return [*tokens[:start], *self.fronted, *subject, *predicate]
        gap = _gap(predicate, predicate.index(self.predicate))
        return [*tokens[:start], *subject, *predicate[:gap], *self.fronted, *predicate[gap:]]

    def _is_adverbial(self) -> bool:
        first = self.fronted[0]
        return first.tag[0] != "W" or (first.tag == "WRB" and not _counts(self.fronted))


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
    gapped = bool(fronted) and fronted[0].tag in ("WP", "WDT", "WP$")
    if not words or (
        (gapped or _counts(fronted) or not (fronted or lemma == "be")) and _has_no_subject(auxiliary, words[0])
    ):
        return Inversion(fronted, auxiliary)
    parsed = auxiliary.head
    if parsed and auxiliary.dep.startswith("aux") and parsed.tag.startswith("VB") and parsed in words[1:]:
        tag = parsed.tag if parsed.tag in ("VBN", "VBG") else _AFTER_AUXILIARY.get(lemma, ["VB"])[0]
        has_object = (
            gapped and rest[-2] is not parsed and any(child.dep == "dobj" for child in parsed.children if child in rest)
        )
        if not has_object and (verb := next(finder.forms(parsed, [tag]), None)):
            return Inversion(fronted, auxiliary, parsed, verb)
    clause = [token for token in clause if token.pos != "PUNCT"]
    verb = finder.likeliest(clause, _AFTER_AUXILIARY.get(lemma, ["VB"]), gapped=gapped)
    if verb and (lemma not in ("be", "have") or _ends_predicate(verb, fronted, rest)):
        return Inversion(fronted, auxiliary, verb.token, verb)
    return Inversion(fronted, auxiliary, _after_copula(clause) if lemma == "be" and not gapped else None)


def _counts(fronted: list[Token]) -> bool:
    return len(fronted) > 1 and fronted[1].lemma in ("many", "much")


def _has_no_subject(auxiliary: Token, following: Token) -> bool:
    """Whether none follows the auxiliary, because the wh-phrase is the subject or the sentence is a command."""
    if auxiliary.lemma == "have" and following.lemma in ("no", "every", "all", "some") and auxiliary.dep == "ROOT":
        return True
    is_verb = following.tag in ("VB", "VBN", "TO")
    return is_verb or (following.tag == "VBG" and auxiliary.lemma == "be")


def _after_copula(clause: list[Token]) -> Token | None:
    """Where the subject ends in "Is the gearbox faulty?" and "Is Ada a doctor?"."""
    for (before, token), after in zip_longest(pairwise(clause), clause[2:]):
        if before.tag[0] == "N" or before.tag in ("PRP", "CD", "EX"):
            ends_phrase = after is None or after.tag[0] != "N"
            if token.tag == "DT" or (token.pos in ("ADJ", "ADV") and ends_phrase):
                return token
    return None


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
