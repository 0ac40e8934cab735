"""The shape of an expression in the notation, before any word has a meaning."""

from __future__ import annotations

import re
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from hbrain.errors import InputError
from hbrain.language.script import fold
from hbrain.svo.signs import EMPTY

if TYPE_CHECKING:
    import lark

DEEPEST = 60
"""How deep expressions may nest, which keeps every walk over a term far from the recursion limit."""

_SHOWN = 20
_ESCAPE = re.compile(r"\\(.)", re.DOTALL)


class NotationError(InputError):
    """An expression is not in the notation. `column` counts characters from 1."""

    def __init__(self, problem: str, text: str, offset: int) -> None:
        self.column = offset + 1
        place = f"{text[max(0, offset - _SHOWN) : offset]}▶{text[offset : offset + _SHOWN]}"
        super().__init__(f"Cannot read the notation at column {self.column}: {problem}: {' '.join(place.split())}")


class Word(NamedTuple):
    text: str
    offset: int
    quoted: bool = False

    @property
    def reserved(self) -> str:
        """The form to look up among the gate words. A quoted word is never one."""
        return "" if self.quoted else fold(self.text)

    @property
    def is_empty(self) -> bool:
        return self.reserved == EMPTY


class Cluster(NamedTuple):
    """`attribute : attribute : core`"""

    attributes: tuple[Word | Force, ...]
    core: Word | Force
    offset: int


class Part(NamedTuple):
    """A cluster, and the asides in square brackets that follow it."""

    cluster: Cluster
    asides: tuple[tuple[Cluster, ...], ...]


class Force(NamedTuple):
    """`part > part > part`: a whole expression, or what a pair of parentheses holds."""

    parts: tuple[Part, ...]
    offset: int


def shape_of(text: str) -> Force:
    from lark import UnexpectedCharacters, UnexpectedToken

    try:
        [force] = _branches(_grammar().parse(text))
    except UnexpectedCharacters as error:
        raise NotationError("a quotation mark has no partner", text, error.pos_in_stream or 0) from None
    except UnexpectedToken as error:
        ended = error.token.type == "$END"
        offset = len(text.rstrip()) if ended else error.token.start_pos or 0
        raise NotationError(_expectation(set(error.accepts or error.expected)), text, offset) from None
    return _force(force, text, 0)


@cache
def _grammar() -> lark.Lark:
    from lark import Lark

    source = Path(__file__).with_name("notation.lark").read_text("utf-8")
    return Lark(source, parser="lalr", lexer="basic", propagate_positions=True)


def _expectation(terminals: set[str]) -> str:
    if "WORD" in terminals:
        return "expected a word, `?` or `(`"
    for terminal, sign in (("_CLOSE", ")"), ("_CLOSE_ASIDE", "]")):
        if terminal in terminals:
            return f"expected `{sign}`"
    return "expected `>`, `:` or the end (quote a word that holds a sign)"


def _force(tree: lark.Tree[lark.Token], text: str, depth: int) -> Force:
    parts = []
    for place, part in enumerate(_branches(tree)):
        inner = depth + 1 + max(0, place - 1) // 2  # a long chain nests to the right
        if inner > DEEPEST:
            raise NotationError(f"it nests more than {DEEPEST} deep", text, part.meta.start_pos)
        cluster, *asides = _branches(part)
        brackets = tuple(tuple(_cluster(one, text, inner) for one in _branches(aside)) for aside in asides)
        parts.append(Part(_cluster(cluster, text, inner), brackets))
    return Force(tuple(parts), tree.meta.start_pos)


def _cluster(tree: lark.Tree[lark.Token], text: str, depth: int) -> Cluster:
    *attributes, core = (_word(atom) if isinstance(atom, str) else _force(atom, text, depth) for atom in tree.children)
    return Cluster(tuple(attributes), core, tree.meta.start_pos)


def _branches(tree: lark.Tree[lark.Token]) -> list[lark.Tree[lark.Token]]:
    return [child for child in tree.children if not isinstance(child, str)]


def _word(token: lark.Token) -> Word:
    offset = token.start_pos or 0
    if token.type != "QUOTED":
        return Word("?" if token.type == "ASKED" else " ".join(token.split()), offset)
    return Word(_ESCAPE.sub(r"\1", token[1:-1]) if token[0] == '"' else token[1:-1], offset, quoted=True)
