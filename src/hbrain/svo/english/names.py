"""How far a core word reaches: over a whole proper name, or over the parts of a hyphenated word."""

from typing import NamedTuple

from hbrain.language.tree import Token
from hbrain.svo.english.arcs import is_time, of_phrase
from hbrain.svo.english.vocabulary import WORDS

_NAME_PARTS = ("compound", "nmod", "amod", "nummod", "punct", "cc", "dep")
_MONTHS = frozenset(month.capitalize() for month in WORDS["months"])


class Extent(NamedTuple):
    first: int
    last: int
    is_name: bool


def extent(head: Token, tokens: list[Token]) -> Extent:
    first = last = head.index
    if head.text in _MONTHS:
        return _date(head, tokens)
    is_name = _is_capitalised(head) and head.pos != "PRON" and (head.pos != "ADJ" or head.dep != "amod")
    if head.children:
        first, last = _joined(first, -1, tokens), _joined(last, 1, tokens)
    if not is_name or not head.children:
        return Extent(first, last, is_name)
    while first > 0 and _continues_name(tokens[first - 1], head):
        first = _joined(first - 1, -1, tokens)
    if last + 1 < len(tokens) and tokens[last + 1].head is head and _is_number_of(tokens[last + 1], head):
        last += 1
    # "Bank of Ghent" is one name, and "Ada Lee of Orbix" is two.
    rest = of_phrase(head) if first == last or head.text.lower() in WORDS["groups"] else None
    if rest and _is_capitalised(rest) and not (rest.children and rest.children[-1].dep == "conj"):
        own = extent(rest, tokens)
        if [token.lemma for token in tokens[last + 1 : own.first]] in (["of"], ["of", "the"]):
            last = own.last
    return Extent(first, last, is_name)


def _date(month: Token, tokens: list[Token]) -> Extent:
    """ "27 June 1959" and "March 6, 1952"."""
    first = last = month.index
    if first > 0 and tokens[first - 1].text[0].isdigit():
        first -= 1
    for token in tokens[last + 1 : last + 4]:
        if token.text[0].isdigit():
            last = token.index
        elif token.text != ",":
            break
    return Extent(first, last, is_name=False)


def _is_capitalised(token: Token) -> bool:
    """Whether it is written as a name. A sentence's first word has only its tag to show it."""
    return not token.text.islower() and token.text[0].isalpha() and (token.index > 0 or token.pos == "PROPN")


def _continues_name(token: Token, head: Token) -> bool:
    is_within = token.head is not None and token.index < token.head.index <= head.index and token.dep in _NAME_PARTS
    opens_sentence = token.index == 0 and token.dep == "compound"
    return is_within and (_is_capitalised(token) or opens_sentence or token.text in WORDS["name_particles"])


def _is_number_of(token: Token, name: Token) -> bool:
    return token.dep == "nummod" and not is_time(name)


def _joined(place: int, step: int, tokens: list[Token]) -> int:
    """The farthest token that hyphens join to this one, in one direction."""
    while 0 <= place + 2 * step < len(tokens) and tokens[place + step].text == "-":
        left, hyphen, right = (tokens[index] for index in sorted((place, place + step, place + 2 * step)))
        if left.end != hyphen.start or hyphen.end != right.start:
            break
        place += 2 * step
    return place
