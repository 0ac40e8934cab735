"""Sort what surrounds a verb into complements, scopes, adverbs, sources and links to other clauses."""

from dataclasses import dataclass, field
from typing import NamedTuple

from msgspec.structs import replace

from hbrain.domain.propositions import ASKED, Complement, Concept
from hbrain.language.tree import Token
from hbrain.svo.english.arcs import (
    SUBJECTS,
    child,
    child_word,
    conjuncts,
    is_clause,
    is_infinitive,
    is_inverted_condition,
    is_past,
    is_time,
    object_of,
    of_phrase,
)
from hbrain.svo.english.clause import Clause
from hbrain.svo.english.nouns import UNKNOWN, Nouns, antecedent_of, is_after_negator
from hbrain.svo.english.vocabulary import ADVERBS, CAUSAL, SEQUELS, SUBORDINATORS, WORDS, is_reporting

_TIMELESS = {"when": "then", "once": "then", "as soon as": "then", "where": "then"}
"""These give a condition, unless the clause tells of the past."""

_UNMARKED = {"dative": "to", "oprd": "as", "ccomp": "as", "xcomp": "as"}
_DEGREES = ("JJR", "JJS", "RBR", "RBS")
_IGNORED = ("cc", "conj", "preconj", "mark", "intj", "case", "meta", "expl")


class Link(NamedTuple):
    """Another clause or a concept, and the connector that joins it to this clause."""

    other: Token | Concept
    connector: str
    is_antecedent: bool = True


class Source(NamedTuple):
    """Who says or believes the clause."""

    who: Token | None
    verb: str


@dataclass(slots=True)
class Adjuncts:
    complements: list[Complement] = field(default_factory=list)
    modifiers: list[Concept] = field(default_factory=list)
    links: list[Link] = field(default_factory=list)
    sources: list[Source] = field(default_factory=list)
    spent: list[Token] = field(default_factory=list)
    """Clauses that assert nothing of their own."""
    maybe_conditional: bool = False
    """It is a "when" question that could ask for a time or for a condition."""
    asides: list[Token] = field(default_factory=list)
    """Clauses that stand beside this one, and share its subject if they have none."""


class AdjunctReader:
    def __init__(self, clause: Clause, nouns: Nouns, tokens: list[Token], *, asking: bool) -> None:
        self._clause, self._nouns, self._tokens, self._asking = clause, nouns, tokens, asking
        self._found = Adjuncts()

    def read(self, dependents: list[Token]) -> Adjuncts:
        for token in dependents:
            if token.dep in _IGNORED:
                continue
            if token.lemma in ADVERBS and token.dep in ("acomp", "advmod"):
                self._found.modifiers.append(Concept(ADVERBS[token.lemma], role="sentence_mod"))
            elif token.dep in ("prep", "agent") or (token.dep == "dative" and token.children and token.pos == "ADP"):
                for phrase in conjuncts(token):
                    self._phrase(phrase)
            elif is_clause(token) or (token.dep == "advcl" and child(token, "mark")):
                self._subordinate(token)
            elif token.dep in ("advmod", "neg"):
                self._adverb(token)
            elif token.pos in ("NOUN", "PROPN", "PRON", "NUM", "ADJ") and token.lemma not in WORDS["idle_adverbs"]:
                self._complement(_UNMARKED.get(token.dep, ""), token)
        return self._found

    def _complement(self, marker: str, noun: Token) -> None:
        for party in self._nouns.parties(noun):
            if party.amount == "none":
                party = party._replace(amount=None)
                if marker in ("with", "without"):
                    marker = "without"
                else:
                    self._clause.gates.apply("not")
            self._found.complements.append(Complement(marker, self._nouns.quantified(party._replace(phrases=()))))
            for phrase in party.phrases:
                self._phrase(phrase)

    def _phrase(self, preposition: Token) -> None:
        marker, noun = preposition.text.lower(), object_of(preposition)
        if marker in SUBORDINATORS and noun:
            self._link(noun, SUBORDINATORS[marker])
        elif noun is None:
            self._stranded(marker)
        elif is_clause(noun) and noun.children:
            self._aside(marker, noun, happens=marker in WORDS["eventive_prepositions"] or noun.tag != "VBG")
        elif marker == "according to":
            self._found.sources.append(Source(noun, "say"))
        elif marker == "in" and noun.lemma in WORDS["viewpoints"] and (owner := child(noun, "poss") or of_phrase(noun)):
            self._found.sources.append(Source(owner, "believe"))
        elif condition := self._condition(marker, noun):
            self._found.links.append(condition)
        elif scope := self._scope(preposition, noun):
            self._add_scope(scope)
        else:
            self._complement(marker, noun)

    def _stranded(self, marker: str) -> None:
        """ "the firm that Ada works for"."""
        clause = self._clause
        if clause.object:
            self._complement(marker, clause.object)
            clause.object = None

    def _condition(self, marker: str, noun: Token) -> Link | None:
        if self._asking and self._nouns.party(noun).concept.core == ASKED:
            if noun.lemma in WORDS["circumstances"]:
                return Link(UNKNOWN, "then")
            if marker == "for" and noun.lemma in ("reason", "purpose"):
                return Link(UNKNOWN, "so") if noun.lemma == "reason" else Link(UNKNOWN, "so that", is_antecedent=False)
        is_event = marker in ("on", "upon", "in the case of") and noun.lemma in WORDS["events"]
        if (is_event and not child_word(noun, "the")) or (marker == "under" and noun.lemma in WORDS["circumstances"]):
            return Link(noun, "then")
        return None

    def _scope(self, preposition: Token, noun: Token) -> Token | None:
        """The noun that says in what respect the clause holds."""
        marker, clause = preposition.lemma.lower(), self._clause
        if marker in WORDS["scope_markers"]:
            return noun
        if marker not in ("on", "in", "for", "from") or noun.pos != "NOUN" or is_time(noun):
            return None
        fronted = preposition.index == 0
        if noun.lemma in WORDS["scope_nouns"] and fronted:
            return of_phrase(noun) or child(noun, "compound", "amod")
        compares = clause.verb.lemma in WORDS["contest_verbs"] or any(
            (token.tag in _DEGREES or token.lemma == "superior") and token.dep != "amod" for token in self._tokens
        )
        is_bare = not child(noun, "det", "poss", "nummod")
        return (
            noun
            if is_bare
            and marker != "from"
            and (
                compares
                or (fronted and marker in ("on", "for") and not self._clause.gates.modality and noun.tag == "NN")
            )
            else None
        )

    def _add_scope(self, noun: Token) -> None:
        self._found.modifiers += [replace(self._nouns.whole(one), role="scope") for one in self._nouns.parties(noun)]

    def _adverb(self, adverb: Token) -> None:
        word = adverb.lemma
        if adverb.tag == "WRB" or (self._asking and child_word(adverb, "how")):
            self._wh_adverb(adverb)
        elif word.endswith("wise") and word not in ("otherwise", "likewise", "clockwise"):
            topic = child(adverb, "npadvmod", "compound", "advmod")
            self._found.modifiers.append(Concept(topic.text if topic else word[:-4].rstrip("-"), role="scope"))
        elif phrase := child(adverb, "prep"):
            self._phrase(phrase)
        elif word not in WORDS["idle_adverbs"] and word not in SEQUELS and not is_after_negator(adverb, self._tokens):
            self._found.modifiers += [replace(one.concept, role="sentence_mod") for one in self._nouns.parties(adverb)]

    def _wh_adverb(self, adverb: Token) -> None:
        word, clause = adverb.lemma, self._clause
        outermost = (clause.wrappers or [clause.verb])[0]
        if place := antecedent_of(adverb):
            self._found.complements.append(Complement("in", self._nouns.concept(place)))
        elif not self._asking or outermost.dep == "advcl":
            return
        elif word == "why":
            self._found.links.append(Link(UNKNOWN, "so"))
        elif adverb.tag != "WRB":
            self._found.complements.append(Complement("how", Concept(ASKED, (Concept(adverb.text),))))
        elif word == "when" and clause.gates.modality and not is_past(outermost):
            self._found.links.append(Link(UNKNOWN, "then"))
        else:
            self._found.complements.append(Complement(word, UNKNOWN))
            self._found.maybe_conditional = word == "when" and not is_past(outermost)

    def _subordinate(self, verb: Token) -> None:
        opener = opener_of(verb)
        marker = opener.lemma if opener else ""
        if marker == "as far as" and (topic := child(verb, *SUBJECTS)):
            self._add_scope(topic)
            self._found.spent.append(verb)
        elif verb.lemma in ("provide", "assume", "suppose") and not child(verb, *SUBJECTS) and child(verb, "ccomp"):
            self._link(child(verb, "ccomp") or verb, "then")
        elif connector := self._connector(marker, verb):
            self._link(verb, connector)
        elif _is_comment(verb):
            self._found.sources.append(Source(child(verb, "nsubj"), verb.lemma))
            self._found.spent.append(verb)
        elif verb.dep != "ccomp" and is_infinitive(verb) and marker in ("", "for"):
            self._link(verb, "so that")
        else:
            self._aside(marker, verb)

    def _connector(self, marker: str, verb: Token) -> str | None:
        if marker in SUBORDINATORS:
            return SUBORDINATORS[marker]
        if marker in _TIMELESS:
            return None if is_past(verb) else _TIMELESS[marker]
        modal = child(verb, "aux")
        if marker in ("so", "that") and child_word(verb, "so"):
            return "so that" if modal and modal.lemma in ("can", "could", "would", "might", "may") else None
        if marker in ("since", "as") and child(verb, *SUBJECTS) and not _is_comment(verb):
            return None if marker == "since" and child_word(self._clause.verb, "have") and is_past(verb) else "so"
        if marker == "while" and verb.index < self._clause.verb.index and child_word(self._clause.verb, "still"):
            return "yet"
        return "then" if is_inverted_condition(verb) else None

    def _link(self, other: Token, connector: str) -> None:
        self._found.links.append(Link(other, connector, is_antecedent=connector != "so that"))

    def _aside(self, marker: str, verb: Token, *, happens: bool = True) -> None:
        """A clause that no connector class joins. Its marker still tells "before" from "after"."""
        (self._found.asides if happens else self._found.spent).append(verb)
        if marker and marker not in SEQUELS and marker != "that" and verb.lemma not in CAUSAL:
            parties = (child(verb, "dobj", "nsubjpass"), child(verb, "nsubj"))
            named = next((one for one in parties if one and one.pos != "PRON"), None)
            concept = Concept(verb.lemma, (self._nouns.party(named).concept,) if named else ())
            self._found.complements.append(Complement(marker, concept))


def opener_of(verb: Token) -> Token | None:
    """The conjunction that opens a subordinate clause."""
    for token in verb.children:
        if token.index > verb.index:
            break
        if token.dep == "mark" or token.tag == "WRB" or (token.lemma in SUBORDINATORS and not object_of(token)):
            return token
    return None


def is_adverbial(verb: Token) -> bool:
    """Whether a clause that the parser took for an object opens as a cause or a condition does."""
    opener = opener_of(verb)
    if opener is None:
        return is_inverted_condition(verb)
    asks = opener.lemma == "if" and verb.head is not None and is_reporting(verb.head.lemma)  # "asked if"
    return opener.lemma in SUBORDINATORS and not asks


def _is_comment(verb: Token) -> bool:
    """ "The plumber, Priya believes, lied" and "As Priya says, ..."."""
    return is_reporting(verb.lemma) and bool(child(verb, "nsubj")) and not child(verb, "dobj", "ccomp", "xcomp", "prep")
