"""Small questions about a token's place in its dependency tree."""

from collections.abc import Iterator

from hbrain.language.tree import Token

SUBJECTS = ("nsubj", "nsubjpass", "csubj", "csubjpass")
PREPOSITIONS = ("prep", "agent", "dative")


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
        found += [next_one for next_one in one.children if next_one.dep == "conj"]
    return found


def is_verb(token: Token) -> bool:
    return token.tag.startswith("VB") or token.tag == "MD"


def is_clause(token: Token) -> bool:
    """Whether the token heads a clause. A word with a subject and an object does, whatever its tag."""
    return is_verb(token) or (child(token, "nsubj", "nsubjpass") is not None and bool(child(token, "dobj", "aux", "auxpass")))


def is_infinitive(verb: Token) -> bool:
    return any(one.tag == "TO" and one.dep == "aux" for one in verb.children)


def is_past(verb: Token) -> bool:
    return (child(verb, "aux", "auxpass") or verb).tag == "VBD"


def is_inverted_condition(verb: Token) -> bool:
    """ "Should the build fail", "Had she known"."""
    first, subject = leftmost(verb), child(verb, *SUBJECTS)
    opens = (first is verb or first.head is verb) and first.text.lower() in ("should", "had", "were")
    return opens and subject is not None and verb.head is not None


def object_of(preposition: Token) -> Token | None:
    """What a preposition governs, through another if need be: "out of the box"."""
    inner = child(preposition, "pobj", "pcomp", "prep", "amod")
    return object_of(inner) if inner and inner.tag == "IN" else inner


def of_phrase(noun: Token, *prepositions: str) -> Token | None:
    preposition = child_word(noun, *(prepositions or ("of",)))
    return object_of(preposition) if preposition else None
