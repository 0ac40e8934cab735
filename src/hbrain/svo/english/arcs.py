"""Small questions about a token's place in its dependency tree."""

from collections.abc import Iterator

from hbrain.language.tree import Token
from hbrain.svo.english.vocabulary import WORDS

SUBJECTS = ("nsubj", "nsubjpass", "csubj", "csubjpass")
_NOMINAL = ("nsubj", "nsubjpass", "dobj", "pobj", "compound", "amod")


def child(token: Token, *deps: str) -> Token | None:
    for one in token.children:
        if one.dep in deps:
            return one
    return None


def child_word(token: Token, *lemmas: str) -> Token | None:
    for one in token.children:
        if one.lemma in lemmas:
            return one
    return None


def ancestors(token: Token) -> Iterator[Token]:
    while token.head:
        token = token.head
        yield token


def leftmost(token: Token) -> Token:
    while token.children and token.children[0].index < token.index:
        token = token.children[0]
    return token


def conjuncts(token: Token) -> list[Token]:
    """The token and those coordinated with it."""
    found = [token]
    for one in found:
        found += [member for member in one.children if member.dep == "conj" or _is_listed(member, one)]
    return found


def _is_listed(member: Token, before: Token) -> bool:
    """The parser takes the second member of "a director, writer and actor" for an apposition."""
    return member.dep == "appos" and member.pos == before.pos and child(member, "conj") is not None


def is_time(noun: Token) -> bool:
    word = noun.text.lower().removesuffix("s")
    return word in WORDS["times"] or word in WORDS["months"]


def is_verb(token: Token) -> bool:
    return token.tag.startswith("VB") or token.tag == "MD"


def is_clause(token: Token) -> bool:
    """Whether the token heads a clause. Where its tag and its arcs disagree, the arcs decide."""
    if is_verb(token):
        is_noun = token.dep in _NOMINAL and not child(token, "nsubj", "nsubjpass", "dobj", "aux")
        return not is_noun and (token.text[0].isalnum() or token.pos == "AUX")
    return bool(child(token, "nsubj", "nsubjpass") and child(token, "dobj", "aux", "auxpass")) and token.text.isalpha()


def is_infinitive(verb: Token) -> bool:
    return any(one.tag == "TO" and one.dep == "aux" for one in verb.children)


def is_past(verb: Token) -> bool:
    return (child(verb, "aux", "auxpass") or verb).tag == "VBD"


def is_inverted_condition(verb: Token) -> bool:
    """ "Should the build fail", "Had she known"."""
    first, subject = leftmost(verb), child(verb, *SUBJECTS)
    opens = (first is verb or first.head is verb) and first.text.lower() in ("should", "had", "were")
    return opens and subject is not None and verb.head is not None


def individual(noun: Token) -> Token:
    """What a description of the noun is about. In "Nosferatu is a film shot in 1921", it is Nosferatu."""
    copula = noun.head if noun.dep == "attr" and child_word(noun, "a", "an") else None
    subject = child(copula, "nsubj") if copula and not child(copula, "neg") else None
    return subject if subject and (subject.pos == "PROPN" or subject.tag == "PRP") else noun


def object_of(preposition: Token) -> Token | None:
    """What a preposition governs, through another if need be: "out of the box"."""
    inner = child(preposition, "pobj", "pcomp") or child(preposition, "prep", "amod")
    return object_of(inner) if inner and inner.tag == "IN" else inner


def of_phrase(noun: Token, *prepositions: str) -> Token | None:
    preposition = child_word(noun, *(prepositions or ("of",)))
    return object_of(preposition) if preposition else None
