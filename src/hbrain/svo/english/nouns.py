"""Noun phrases to concept clusters."""

from typing import NamedTuple

from msgspec.structs import replace

from hbrain.domain.propositions import ASKED, Concept
from hbrain.language.tree import Token, Tree
from hbrain.svo.english.arcs import ancestors, child, child_word, conjuncts, individual, is_clause, object_of, of_phrase
from hbrain.svo.english.names import extent
from hbrain.svo.english.referents import Discourse
from hbrain.svo.english.vocabulary import INDEFINITES, PRONOUNS, PROPORTIONS, QUANTIFIERS, SUBORDINATORS, WORDS, Amount

UNKNOWN = Concept(ASKED)

_ATTRIBUTES = frozenset(
    {"amod", "compound", "nmod", "nummod", "poss", "advmod", "npadvmod", "quantmod", "det", "predet"}
)
_PLURAL = ("NNS", "NNPS", "PRP")
_IDLE = WORDS["articles"] | (WORDS["idle_adverbs"] - {"more", "well"}) | WORDS["negators"]


class Party(NamedTuple):
    """A noun phrase, with what the clause that holds it must know."""

    concept: Concept
    token: Token
    amount: Amount | None = None
    denied: bool = False
    """It negates its clause: "not all", "neither ... nor"."""
    phrases: tuple[Token, ...] = ()
    """Its prepositional phrases other than "of", which are not yet in the concept and may be the verb's."""


class Nouns:
    """Reads the noun phrases of one sentence."""

    def __init__(self, tree: Tree, discourse: Discourse, *, asking: bool) -> None:
        self._tree, self._discourse, self._asking = tree, discourse, asking
        self._read: dict[Token, Party] = {}

    def parties(self, token: Token) -> list[Party]:
        """One party for each conjunct of the phrase."""
        members = [one for one in conjuncts(token) if one is token or not (is_clause(one) or one.tag == "IN")]
        first, *others = map(self.party, members)
        if child_word(token, "neither") and others:
            return [one._replace(amount=None, denied=True) for one in (first, *others)]
        if others and child_word(token, "both"):
            first = first._replace(amount=None)
        return [
            first,
            *(one if child(one.token, "det") else one._replace(amount=one.amount or first.amount) for one in others),
        ]

    def concept(self, token: Token) -> Concept:
        return self.whole(self.party(token))

    def whole(self, party: Party) -> Concept:
        """The party's concept with its prepositional phrases bound to it."""
        bound = [concept for phrase in party.phrases for concept in self.as_attributes(phrase)]
        return replace(party.concept, modifiers=(*party.concept.modifiers, *bound)) if bound else party.concept

    def as_attributes(self, preposition: Token) -> list[Concept]:
        noun = object_of(preposition)
        if noun is None or is_clause(noun) or preposition.lemma in SUBORDINATORS:
            return []
        concepts = [self.quantified(party) for party in self.parties(noun)]
        if preposition.lemma in WORDS["telling_prepositions"]:
            return [bind(Concept(preposition.lemma), concept) for concept in concepts]
        return concepts

    def quantified(self, party: Party) -> Concept:
        """The whole concept, with its quantifier as an attribute, for a place that has no gate."""
        return with_amount(self.whole(party), party.amount)

    def party(self, token: Token) -> Party:
        if token not in self._read:
            self._read[token] = Party(Concept(token.text), token)  # a pronoun may lead back here
            self._read[token] = self._pronoun(token) or self._known(token) or self._part_of(token) or self._noun(token)
        return self._read[token]

    def _pronoun(self, token: Token) -> Party | None:
        word = token.text.lower()
        if word in INDEFINITES:
            amount, core = INDEFINITES[word]
            party = self._noun(token)
            denied = party.denied or child_word(token, "not") is not None
            return party._replace(
                concept=Concept(core, party.concept.modifiers, written=token.text), amount=amount, denied=denied
            )
        if word in PRONOUNS and token.tag.startswith("PRP"):
            dummy = word == "it" and token.head is not None and token.head.lemma in WORDS["weather"]
            referent = None if dummy else self._discourse.resolve(token, self._tree.tokens, self.concept)
            return Party(replace(referent, written=token.text) if referent else Concept(token.text), token)
        if word in WORDS["relatives"] or word in ("what", "whose"):
            if antecedent := antecedent_of(token):
                return Party(replace(self.concept(individual(antecedent)), written=token.text), token)
            if self._asking and token.tag.startswith("W"):
                kind = of_phrase(token)
                return Party(Concept(ASKED, (self.concept(kind),) if kind else (), written=token.text), token)
        return None

    def _known(self, token: Token) -> Party | None:
        """ "the film", after "Nosferatu is a film"."""
        named = self._discourse.of_kind(token.text)
        is_bare = [one.lemma for one in token.children if one.dep != "punct"] == ["the"]
        return Party(replace(named, written=token.text), token) if named and is_bare else None

    def _part_of(self, token: Token) -> Party | None:
        """ "some of the leaks" is about the leaks."""
        word = token.lemma.lower()
        if word == "one" and (determiner := child(token, "det")):
            word = determiner.lemma
        whole = of_phrase(token) if word in QUANTIFIERS else None
        if whole is None or is_clause(whole):
            return None
        party = self.party(whole)
        modifiers = (*_proportion(word, token), *party.concept.modifiers)
        concept = replace(party.concept, modifiers=modifiers, written=token.text)
        own = tuple(one for one in token.children if one.dep == "prep" and one.lemma != "of")
        return Party(concept, whole, QUANTIFIERS[word], child_word(token, "not") is not None, party.phrases + own)

    def _noun(self, token: Token) -> Party:
        first, last, is_name = extent(token, self._tree.tokens)
        inside = self._tree.tokens[first : last + 1]
        outside = [one for word in inside for one in word.children if not first <= one.index <= last]
        core = Concept(self._tree.text[inside[0].start : inside[-1].end], role="entity" if is_name else "concept")
        if not outside:
            return Party(core, token)
        party = self._described(core, token, sorted(outside, key=lambda one: one.index) if first < last else outside)
        name = child(token, "appos")
        if name and not is_name and is_close_apposition(name, self._tree.tokens):  # "the director Karpathy"
            named = self.party(name)
            concept = replace(bind(party.concept, named.concept), written=f"{core.core} {named.concept.core}")
            return named._replace(concept=concept, token=token)
        return party

    def _described(self, core: Concept, token: Token, dependents: list[Token]) -> Party:
        modifiers: list[Concept] = []
        phrases: list[Token] = []
        amount: Amount | None = None
        denied = asked = False
        for one in dependents:
            word = one.lemma
            if one.dep == "prep":
                if word == "of":
                    modifiers += self.as_attributes(one)
                else:
                    phrases.append(one)
            elif word in QUANTIFIERS and _quantifies(one, token):
                asked |= self._asking and child_word(one, "how") is not None
                amount, denied = QUANTIFIERS[word], denied or child_word(one, "not") is not None
                modifiers += [] if asked else _proportion(word, one, token)
            elif one.dep == "neg":
                denied = not is_false_negator(one, self._tree.tokens)
            elif one.dep in _ATTRIBUTES:
                if self._asking and (one.tag[0] == "W" or child_word(one, "how")) and not antecedent_of(one):
                    asked = True
                elif word not in _IDLE:
                    modifiers += self._attribute(one, token)
        if denied and Concept("many") in modifiers:  # "not many" is "few"
            denied, modifiers = False, [Concept("few") if one.core == "many" else one for one in modifiers]
        if amount == "some":  # "only some" says no more than "some"
            modifiers = [one for one in modifiers if one.core.lower() != "only"]
        concept = replace(core, modifiers=tuple(modifiers)) if modifiers else core
        if asked:
            return Party(Concept(ASKED, (concept,), written=core.core), token, phrases=tuple(phrases))
        return Party(concept, token, amount, denied, tuple(phrases))

    def _attribute(self, token: Token, noun: Token) -> list[Concept]:
        if token.text.lower() in WORDS["possessives"]:
            # In "closed their accounts" it only repeats the subject. In "His father sang" it says whose.
            owner = self.party(token).concept if noun.dep == "nsubj" else None
            return [replace(owner, written="")] if owner and owner.written else []
        is_sign = not token.children and token.pos != "SYM" and not any(map(str.isalnum, token.text))
        is_aside = token.dep == "npadvmod" and token.index > noun.index  # a date in brackets
        if is_sign or is_aside or is_after_negator(token, self._tree.tokens):
            return []
        if token.lemma == "whose" and (owner_noun := antecedent_of(token)):
            return [self.concept(owner_noun)]
        return [self.quantified(party) for party in self.parties(token)]


def bind(attribute: Concept, concept: Concept) -> Concept:
    return replace(concept, modifiers=(attribute, *concept.modifiers))


def with_amount(concept: Concept, amount: Amount | None) -> Concept:
    if amount in (None, "any") or any(one.core in PROPORTIONS for one in concept.modifiers):
        return concept
    return bind(Concept("no" if amount == "none" else str(amount)), concept)


def antecedent_of(pronoun: Token) -> Token | None:
    """The noun that a relative pronoun stands for."""
    if pronoun.tag[0] != "W" and pronoun.dep not in ("nsubj", "nsubjpass", "dobj", "mark"):
        return None
    for verb in ancestors(pronoun):
        if verb.dep == "relcl" and verb.head:
            return verb.head if verb.head.index < pronoun.index < verb.index and not is_clause(verb.head) else None
    return None


def is_close_apposition(name: Token, tokens: list[Token]) -> bool:
    first, _, is_name = extent(name, tokens)
    return is_name and name.head is not None and name.head.pos == "NOUN" and first == name.head.index + 1


def is_false_negator(negator: Token, tokens: list[Token]) -> bool:
    following = tokens[negator.index + 1 : negator.index + 2]
    return negator.lemma == "not" and any(token.lemma in WORDS["after_false_negator"] for token in following)


def is_after_negator(token: Token, tokens: list[Token]) -> bool:
    return token.index > 0 and is_false_negator(tokens[token.index - 1], tokens)


def _proportion(word: str, *phrase: Token) -> list[Concept]:
    """What a quantifier says beyond its gate. "A few" is just some, unless it is "only a few"."""
    around = {one.lemma for token in phrase for one in token.children}
    is_plain = word not in PROPORTIONS or (word == "few" and "a" in around and "only" not in around)
    return [] if is_plain else [Concept(PROPORTIONS[word])]


def _quantifies(word: Token, noun: Token) -> bool:
    if noun.lemma == "other" or (word.lemma == "both" and word.index > noun.index and noun.tag not in _PLURAL):
        return False  # "each other", "the update both fixed ... and ..."
    if word.dep in ("det", "predet", "nummod", "appos"):
        return True
    return word.dep in ("amod", "advmod") and noun.pos in ("NOUN", "PROPN") and not child_word(noun, "the")
